"""An engine for the rule "r" that does what its input says, and short ways to write its files."""

import json
import textwrap
import time

from engines import engine

# Each step takes its orders from `given` and from its own input, in the order below.
SOURCE = """
def obey(game):
    for step in game:
        order = {**game.given, **step}
        if "log" in order:
            print(order["log"], file=sys.stderr, flush=True)
        if order.get("crash"):
            posix._exit(3)
        if order.get("hang"):
            time.sleep(3600)
        if "error" in order:
            raise Failed(order["error"])
        outcome = dict(order.get("say", {}))
        for label, sides in order.get("roll", {}).items():
            outcome[label] = game.roll(label, 1, sides)
        if "sum" in order:
            outcome["sum"] = sum(game.roll("d", 1, sides) for sides in order["sum"])
        if "chance" in order:
            outcome["hit"] = game.chance("hit", *order["chance"])
        if "reject" in order:
            raise Rejected(order["reject"])
        yield outcome
        if order.get("end"):
            return

play = obey
"""

# For runs in which something must time out, and the rest must not, even on a busy machine.
SHORT_TIMEOUT = ("--timeout", "2")


def puppet(work, name="puppet", extra="", **options):
    """`extra` is more source. It may define a `play` around `obey`, or a `send`."""
    return engine(work, name, SOURCE + textwrap.dedent(extra), **options)


def listing(key, items, head):
    """Items are YAML text for the inside of a flow map, or dicts. Item N is on line N + 3."""
    lines = [json.dumps(item) if isinstance(item, dict) else f"{{{item}}}" for item in items]
    return ("\n".join(["rule: r", f"{key}:", *(f"- {line}" for line in lines), head])).encode()


def golden(work, *cases, name="cases.yaml", head=""):
    work.write(name, listing("cases", cases, head))
    return name


def corpus(work, *entries, name="corpus.yaml"):
    work.write(name, listing("scenarios", entries, ""))
    return name


def judge(work, case, *flags, status=0, command=None):
    """Checks one case, and returns its entry in the JSON report."""
    result = work.json("check", golden(work, "id: a, " + case), "-e", command or puppet(work),
                       "-j", 1, *flags, status=status)
    assert result["ok"] is (status == 0)
    [entry] = result["cases"]
    return entry


def statuses(result):
    return {entry["case"]: entry["status"] for entry in result["cases"]}


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("it never happened")
