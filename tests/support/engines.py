"""Small engines for tests. They speak the protocol directly and have their own port of the dice
function, so they share no code, and no mistake, with the program under test.

    command = engine(work, "mine", '''
        def play(game):
            hp = game.given.get("hp", 10)
            for step in game:
                if step.get("move") == "fly":
                    raise Rejected("no such move")
                if game.chance("hit", 85, 100):
                    hp -= game.roll("damage", 1, 6)
                yield {"hp": hp}
    ''')
    work.run("check", "cases.yaml", "-e", command)

`play` yields an outcome for each step, or returns the outcome of the only one. If it stops early,
the game is done. `Rejected` refuses the step in hand, and `Failed` replies with an error. The
source may use `os`, `sys`, `time`, `json` and all that this module defines. To misbehave, it may
define `send(message)`, which gets the greeting and each reply; the usual one is `write`.
"""

import _json
import posix
import sys

MASK = 2**64 - 1


class Reading:
    """The tests start tens of thousands of these engines, and importing `json` would take half of
    each one's time. So they call the C module that does its work."""
    strict, object_hook, object_pairs_hook = True, None, None
    parse_int, parse_float, parse_constant = int, float, float


scan = _json.make_scanner(Reading)
encode = _json.make_encoder(None, None, _json.encode_basestring_ascii, None, ":", ",",
                            False, False, True)


def engine(work, name, source, rules=("r",), **greeting):
    """Writes NAME.py into the workspace, and returns a command that runs it from any folder.
    Each of `rules` is RULE or RULE@EDITION. Other keywords, such as dice="own", join the greeting.
    """
    import re  # here, since every engine process imports this module
    import shlex
    import textwrap
    modules = ["sys", "time", *sorted(set(re.findall(r"\b(os|json)\.", source)))]
    listed = [dict(zip(("name", "edition"), rule.split("@"))) for rule in rules]
    greeting = {"protocol": 1, "name": name, "rules": listed, **greeting}
    path = work.write(f"{name}.py", "\n".join([
        "import " + ", ".join(modules),
        f"sys.path.insert(0, {__file__.rpartition('/')[0]!r})",
        "from engines import *",
        "send = write",
        textwrap.dedent(source),
        f"serve({greeting!r}, play, send)\n"]).encode())
    return shlex.join([sys.executable, "-B", "-S", str(path)])


def mix(z):
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9 & MASK
    z = (z ^ z >> 27) * 0x94d049bb133111eb & MASK
    return z ^ z >> 31


def die(seed, step, label, n, lo, hi):
    """The dice function."""
    name = 0xcbf29ce484222325
    for byte in label.encode():
        name = (name ^ byte) * 0x100000001b3 & MASK
    key = mix(mix(mix(seed + 0x9e3779b97f4a7c15 & MASK) ^ name) + (step << 32 | n) & MASK)
    return lo + (key * (hi - lo + 1) >> 64)


class Rejected(Exception):
    pass


class Failed(Exception):
    pass


class Game:
    """One scenario: `rule`, `given`, `seed`, `steps`, and `forced` by (step, label, n).
    Iterating gives the steps. `played` is the reply's steps so far, the one in hand last."""

    def __init__(self, request):
        self.rule, self.given, self.steps = request["rule"], request["given"], request["steps"]
        self.seed = int(request["seed"], 16)
        self.forced = {tuple(entry[:3]): entry[3] for entry in request.get("forced", [])}
        self.played = [{"draws": []}]
        self.counts = {}

    def __iter__(self):
        return iter(self.steps)

    def roll(self, label, lo, hi, cuts=None):
        step = len(self.played) - 1
        n = self.counts[step, label] = self.counts.get((step, label), -1) + 1
        value = self.forced.get((step, label, n))
        if value is None or not lo <= value <= hi:
            value = die(self.seed, step, label, n, lo, hi)
        self.played[-1]["draws"].append([label, lo, hi, value] + ([cuts] if cuts else []))
        return value

    def chance(self, label, n, d):
        return self.roll(label, 0, d - 1, [n] if 0 < n < d else None) < n


def answer(request, play):
    game = Game(request)
    reply = {"id": request["id"], "steps": game.played}
    try:
        outcomes = play(game)
        for outcome in [outcomes] if isinstance(outcomes, dict) else outcomes:
            game.played[-1]["outcome"] = outcome
            game.played.append({"draws": []})
        if len(game.played) <= len(game.steps):
            reply["done"] = True
    except Rejected as refusal:
        reply["rejected"] = str(refusal)
    except Failed as failure:
        return {"id": request["id"], "error": str(failure)}
    if not game.played[-1]["draws"]:
        game.played.pop()
    return reply


def frame(message):
    return b"\x1e" + "".join(encode(message, 0)).encode() + b"\n"


def write(message):
    """Sends a message, or bytes as they are."""
    sys.stdout.flush()
    sys.stdout.buffer.write(message if isinstance(message, bytes) else frame(message))
    sys.stdout.buffer.flush()


def serve(greeting, play, send):
    send(greeting)
    for line in sys.stdin.buffer:
        send(answer(scan(line.decode(), 0)[0], play))
    if send is write and "atexit" not in sys.modules:  # then Python's own clean-up only takes time
        sys.stdout.flush()
        posix._exit(0)


def dial(first_line=None):
    """A connection to ruletrace, on which the secret, or these bytes, have been sent."""
    import os
    import socket
    host, port = os.environ["RULETRACE_CONNECT"].split(":")
    link = socket.create_connection((host, int(port)))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.sendall(os.environb[b"RULETRACE_TOKEN"] + b"\n" if first_line is None else first_line)
    return link


def over(link):
    """For a `tcp:` engine, whose source says `send = over(dial())`."""
    sys.stdin = link.makefile()
    return lambda message: link.sendall(message if isinstance(message, bytes) else frame(message))
