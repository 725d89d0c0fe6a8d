"""Each limit of src/core/limits.h, on both sides of its edge, with memory and time capped.
test_limit_table.py proves that test_max_NAME reaches the limit of that name."""

import resource

import pytest

from builds import Builds, build
from engines import engine
from harness import SANITIZED, Workspace
from kits import python_engine
from puppet import corpus, golden, judge, puppet

pytestmark = pytest.mark.both_builds  # memory is capped only when plain

MIB = 1 << 20
PATIENT = ("--timeout", 250, "-j", 1)
sides = pytest.mark.parametrize("over", [0, 1], ids=["at", "past"])


def cap():
    """For each process, engines too. ASan reserves terabytes of addresses, and is slower."""
    seconds = 120 if SANITIZED else 30
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))


class CappedWorkspace(Workspace):
    def start(self, *arguments, **options):
        return super().start(*arguments, preexec_fn=cap, **options)


@pytest.fixture
def work(tmp_path):
    return CappedWorkspace(tmp_path)


def assert_loads(work, over, cause, *arguments, command="check"):
    """The engine has another rule, so nothing runs. A complaint of that shows the file was read."""
    message = work.refused(command, *arguments, "-e", "ref:gem-usage")
    assert (cause if over else 'the rule "r"') in message


def assert_replies(work, over, cause, source, **greeting):
    command = engine(work, "e", source, **greeting)
    entry = judge(work, "seed: 0, expect: {y: {$absent: true}}", *PATIENT, "--recheck", 1,
                  command=command, status=over)
    assert not over or (entry["status"] == "crashed" and cause in entry["message"])


def nested(depth):
    return "[" * depth + "]" * depth


@sides
def test_max_file_bytes(work, over):
    text = b"{rule: r, cases: [{id: a, dice: {}}]}\n#"
    work.write("g.yaml", text.ljust(32 * MIB + over, b"x"))
    assert_loads(work, over, "32 MiB", "g.yaml")


@sides
def test_max_depth(work, over):
    around = 4  # the file, its cases, the case and its given
    path = golden(work, f"id: a, dice: {{}}, given: {{x: {nested(64 - around + over)}}}")
    assert_loads(work, over, "limit of 64", path)
    assert_replies(work, over, "64 deep", f"def play(game): return {{'x': {nested(63 + over)}}}")


def test_max_json_depth(work):
    """It leaves room for the deepest values, so those are stored and read back."""
    command = engine(work, "e", f"def play(game): return {{'x': {nested(63)}}}")
    work.run("record", corpus(work, "id: a"), "-e", command, "--name", "a")
    work.run("replay", "a", "-e", command)
    assert len(work.json("show", "a", 0)["played"]) == 1
    assert work.json("odds", "r", "-e", command, "--given", f"x: {nested(63)}")["exact"]
    for depth in 80, 81, 100000:
        assert_replies(work, int(depth > 80), "deep", f"""
            news = b',"news":{nested(depth - 1)}}}\\n'
            def play(game): return {{}}
            def send(m): write(frame(m)[:-2] + news if "id" in m else m)
        """)


@sides
def test_max_alias_bytes(work, over):
    text = "x" * (MIB - 8 + over)  # each node counts as 8 bytes more than its text
    path = golden(work, f"id: a, dice: {{}}, note: &n {text}",
                  *(f"id: {n}, dice: {{}}, note: *n" for n in range(32)))
    assert_loads(work, over, "aliases expand", path)


def test_bombs_are_refused(work):
    laughs = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]" for n in range(30)]
    work.write("laughs.yaml", "\n".join(["a0: &a0 ha", *laughs]))
    assert_loads(work, 1, "aliases expand", "laughs.yaml")
    work.write("deep.yaml", nested(1000000))
    assert_loads(work, 1, "limit of 64", "deep.yaml")


@pytest.mark.slow
@sides
def test_max_scenario_bytes(work, over):
    given = "given: {x: %s}" % ("x" * (16 * MIB - len('{"x":""}[{}]') + over))
    assert_loads(work, over, "16 MiB", corpus(work, f"id: a, {given}"), command="record")
    assert_loads(work, over, "16 MiB", golden(work, f"id: a, dice: {{}}, {given}"))
    assert_loads(work, over, "16 MiB", golden(work, "id: a, dice: {}", head=given))


@pytest.mark.slow
@sides
def test_max_steps(work, over):
    steps = "steps: [%s]" % ", ".join(["{}"] * (100000 + over))
    assert_loads(work, over, "100000", corpus(work, f"id: a, {steps}"), command="record")
    path = golden(work, f"id: a, seed: 0, expect: {{y: {{$absent: true}}}}, {steps}")
    assert_loads(work, over, "100000", path)
    if not over:
        work.run("check", path, "-e", puppet(work), *PATIENT, "--recheck", 1)


@pytest.mark.slow
@pytest.mark.plain_build
@sides
def test_max_draws(work, over):
    assert_replies(work, over, "2000000 draws", f"""
        def play(game): return {{}}
        def send(message):
            draws = b",".join([b'["d",1,1,1]'] * {2000000 + over})
            write(frame(message).replace(b'"draws":[', b'"draws":[' + draws))
    """)


@sides
def test_max_label_bytes(work, over):
    assert_replies(work, over, "1024 bytes",
                   f"def play(game): return {{'x': game.roll('é' * 512 + 'x' * {over}, 1, 2)}}")


@sides
def test_max_output_bytes(work, over):
    work.write("output", b'{"a": 1}'.ljust(8 * MIB + over))
    work.write("g.yaml", "{rule: r, cases: [{id: a, seed: 1, expect: {a: 1}}]}")
    result = work.run("check", "g.yaml", "-e", "exec:cat output", *PATIENT, status=over)
    assert ("limit of 8 MiB" in result.stdout) == over


@pytest.mark.slow
@sides
def test_max_reply_bytes(work, over):
    assert_replies(work, over, "64 MiB", f"""
        def play(game): return {{}}
        def send(message):
            size = {1 + 64 * MIB + over} if "id" in message else 0
            write(frame(message)[:-1].ljust(size) + b"\\n")
    """)


@pytest.mark.slow
@sides
def test_max_line_bytes(work, over):
    line = '{"rule":"r","played":[{"outcome":{}}]}'
    result = work.run("import", "-", feed=f"{line}\n{line.ljust(128 * MIB + over)}\n",
                      status=2 * over)
    assert not over or "input:2: this line is longer than the limit of 128 MiB" in result.stderr
    assert work.sql("SELECT count(*) FROM traces") == [(0 if over else 2,)]


def test_a_line_without_end_is_refused(work):
    assert "128 MiB" in work.refused("import", "/dev/zero")


@pytest.mark.slow
@sides
@pytest.mark.parametrize("cause, members", [
    ("100000", lambda over: '"played":[%s]' % ",".join(['{"outcome":{}}'] * (100000 + over))),
    ("2000000", lambda over: '"played":[{"outcome":{},"draws":[%s]}]'
     % ",".join(['["d",1,1,1]'] * (2000000 + over))),
    ("1024", lambda over: '"played":[{"outcome":{},"draws":[["%s",1,1,1]]}]'
     % ("x" * (1024 + over))),
    ("64", lambda over: '"played":[{"outcome":{"x":%s}}]' % nested(63 + over)),
    ("16 MiB", lambda over: '"played":[{"outcome":{}}],"given":{"x":"%s"}'
     % ("x" * (16 * MIB - len('{"x":""}[{}]') + over))),
], ids=["steps", "draws", "label", "depth", "scenario"])
def test_an_import_is_held_to_the_same_limits(work, over, cause, members):
    result = work.run("import", "-", feed='{"rule":"r",%s}' % members(over), status=2 * over)
    assert not over or cause in result.stderr


@sides
def test_max_log_bytes(work, over):
    log = "<" + "x" * (4096 - 2 + over)
    entry = judge(work, f"given: {{log: {log}, crash: true}}, dice: {{}}",
                  command="exec " + puppet(work), status=1)
    assert entry["log"] == log[over:] + "\n"


@sides
def test_max_scenarios(work, over):
    for entries in ([f"id: a, count: {2000000000 + over}"],
                    ["id: a, count: 1999999999", f"id: b, count: {1 + over}"],
                    [f"id: a, count: {1000000000 + over}, given: {{x: {{$each: [1, 2]}}}}"]):
        assert_loads(work, over, "2000000000", corpus(work, *entries), command="record")


@sides
def test_max_list_items(work, over):
    size = 100000 + over
    path = corpus(work, f"id: a, given: {{x: {{$list: {{min: {size}, max: {size}, of: 1}}}}}}")
    result = work.run("record", path, "-e", puppet(work), *PATIENT, status=2 * over)
    if over:
        assert "100000" in result.stderr
    else:
        assert work.sql("SELECT json_array_length(given, '$.x') FROM traces") == [(size,)]


@sides
def test_max_jobs(work, over):
    work.run("check", golden(work, "id: a, dice: {}"), "-e", puppet(work), "-j", 256 + over,
             "--recheck", 1, status=2 * over)


# It hangs when told to. It is a shell script because it is started fifty times over.
SLEEPER = r"""
    printf '\036{"protocol":1,"name":"e","rules":[{"name":"r"}]}\n'
    while read -r line; do
        case $line in *hang*) exec sleep 600 ;; esac
        id=${line#*'"id":'}
        printf '\036{"id":%s,"steps":[{"outcome":{}}]}\n' "${id%%,*}"
    done
"""


def abandoned(work, fine, hanging):
    """How many cases were never run."""
    path = golden(work, *(f"id: {n}, dice: {{}}" + ", given: {hang: 1}" * (n >= fine)
                          for n in range(fine + hanging)))
    for seconds in (0.1, 0.5, 2):  # longer if a busy machine made a fine case time out
        result = work.json("check", path, "-e", SLEEPER, "-j", 1, "--timeout", seconds, status=1)
        messages = [entry["message"] for entry in result["cases"]]
        if not any("did not answer" in message for message in messages[:fine]):
            break
    return sum("given up" in message for message in messages[fine:])


def test_max_timeouts_at_first(work):
    assert abandoned(work, 0, 6 + 2) == 2


@pytest.mark.slow
def test_max_timeouts_in_a_row(work):
    assert abandoned(work, 3, 50 + 2) == 2


def odds_of(work, expression, *flags, status):
    return work.run("odds", "r", "-e", puppet(work), "--of", expression, *flags, status=status)


@sides
def test_max_expression_bytes(work, over):
    result = odds_of(work, "10" + "0" * over + "+1" * 2047, status=2 * over)
    assert "4096" in result.stderr if over else "mean 2057" in result.stdout


@sides
def test_max_expression_depth(work, over):
    result = odds_of(work, "(" * (32 + over) + "7" + ")" * (32 + over), status=2 * over)
    assert "32" in result.stderr if over else "mean 7" in result.stdout


@pytest.mark.slow
@pytest.mark.plain_build
@sides
def test_max_expression_items(work, over):
    given = f"say: {{a: {[0] * 2500}, b: {[0] * (3999 + over)}}}"  # each of `a` counts too
    result = odds_of(work, "a[] = b[]", "--given", given, status=2 * over)
    assert "limit of 10000000 items" in result.stderr if over else "true" in result.stdout


@pytest.mark.slow
@pytest.mark.plain_build
@sides
def test_max_sweep_points(work, over):
    result = work.run("odds", "unit-capture", "-e", "ref:unit-capture@surround", "--of", "captured",
                      "--by", "attacker.strength=1..200",
                      "--by", f"defender.strength=1..{200 + over}", status=2 * over)
    assert "limit of 40000" in result.stderr if over else result.stdout.count("%") == 40000


@pytest.mark.slow
@pytest.mark.plain_build
@sides
def test_max_coverage_bytes(work, over):
    command = python_engine(work, "e", f"""
        options = [chr(65 + i) * {MIB - 1000} for i in range({16 + over})]
        return {{"n": len(play.choose("word", options))}}""")
    work.write("c.yaml", "rule: r\nalways: [{id: a, holds: n > 0}]\nscenarios: [{id: e}]")
    text = work.run("check", "c.yaml", "-e", command, *PATIENT).stdout
    assert ("than could be counted" in text) is bool(over)


@sides
def test_max_message_bytes(work, over):
    message = "x" * (16384 + over)
    entry = judge(work, f"given: {{error: {message}}}, dice: {{}}", status=1)
    assert entry["message"] == message[:16384] + "... (cut at the limit of 16 KiB)" * over


@sides
def test_max_title_rows(work, over):
    work.write("r.csv", "a title\n" * (100 + over) + "id,rule,expect.x\na,r,1\n")
    assert_loads(work, over, "100 rows", "r.csv")


@sides
def test_max_chance_exponent(work, over):
    case = f"id: a, chances: [{{that: x, chance: '1e-{999 + over}'}}]"
    assert_loads(work, over, "chance", golden(work, case))


@sides
def test_max_name_bytes(work, over):
    result = work.run("record", corpus(work, "id: a"), "-e", puppet(work), "-j", 1,
                      "--name", "x" * (200 + over), status=2 * over)
    assert ("200 bytes" in result.stderr) == over


@sides
def test_max_seconds(work, over):
    assert_loads(work, over, "to 1000000", golden(work, "id: a, dice: {}"),
                 "--timeout", 1000000 + over)


@sides
def test_max_measure(work, over):
    size = "1.01e50" if over else "1e50"
    result = work.run(*Builds(work, f"out['x'] = -{size}", f"out['x'] = -{size}", "count: 1")
                      .arguments(["--measure", "x"], hunt=False), status=2 * over)
    assert ("limit of 1e50" in result.stderr) == over


@sides
def test_max_rechecks(work, over):
    result = work.json("check", golden(work, "id: a, dice: {}"), "-e", puppet(work), "-j", 1,
                       "--recheck", 1000 + over)
    assert ("limit of 1000 runs" in str(result.get("notes"))) == over


@sides
def test_max_updated_outcomes(work, over):
    path = golden(work, "id: a, basis: recorded, outcomes: [{expect: {x: 0}, chance: 1}]")
    command = build(work, "e", f"out['x'] = roll('d', 1, {64 + over})")
    result = work.run("check", path, "-e", command, "-j", 1, "--update", status=over)
    assert ("left r/a as it is" in result.stdout) == over


@sides
def test_max_shown_entries(work, over):
    work.run("record", corpus(work, *(f"id: e{n}" for n in range(1000 + over))),
             "-e", puppet(work), "-j", 1, "--name", "a")
    assert ("others)" in work.run("show", "a").stdout) == over


def cuts_of(work, new, entry, old="out['x'] = 0", flags=("--no-odds",)):
    """The groups of a diff, and why its phases were cut short."""
    result = Builds(work, old, new, entry).diff(*flags)
    return result["groups"], [cut["cause"] for cut in result.get("cut_short", [])]


def one_field_each(work, count, games=1):
    """The names of the fields have letters only, so that they are not taken for players."""
    name = "''.join(chr(97 + int(digit)) for digit in str(g['n']))"
    return cuts_of(work, f"out['x'] = 0\nif g['n'] >= 0: out[{name}] = 1",
                   f"given: {{n: {{$each: {list(range(-1, count))}}}}}, count: {games}")


@sides
def test_max_groups(work, over):
    groups, _ = one_field_each(work, 250 + 2 * over)
    assert [group["count"] for group in groups] == [2] * over + [1] * 250


@sides
def test_max_shrunk_groups(work, over):
    assert ("the limit of 40 groups" in one_field_each(work, 40 + over)[1]) == over


@sides
def test_max_explained_groups(work, over):
    groups, causes = one_field_each(work, 12 + over, games=30)
    assert sum("condition" in group for group in groups) == 12
    assert ("the limit of 12 groups" in causes) == over


@sides
def test_max_group_options(work, over):
    old, new = (python_engine(work, name, f"play.choose('m', range({count}))\nreturn {{}}")
                for name, count in (("old", 1), ("new", 1001 + over)))
    result = work.json("diff", old, new, corpus(work, "id: a, count: 1"), status=1)
    assert len(result["groups"][0]["options"]) == 1000
    assert ("listing options" in str(result.get("cut_short"))) == over


@pytest.mark.parametrize("count", [63, 65])
@pytest.mark.parametrize("each", ["out[name] = 1", "roll(name, 1, 6)"])
def test_max_group_fields(work, count, each):
    new = f"out['x'] = 0\nfor name in ('f' * n + 'x' for n in range(1, {count + 1})): {each}"
    [group], causes = cuts_of(work, new, "count: 1")
    assert len(group["fields"]) == min(count, 64)
    assert ("the limit of 64 in a group" in causes) == (count > 64)


@sides
@pytest.mark.parametrize("who", ["p == g['n']", "True"], ids=["in turn", "at once"])
def test_max_players(work, over, who):
    body = f"for p in range({8 + over}): out[f'p{{p}}'] = {{'hp': int(%s)}}"
    groups, causes = cuts_of(work, body % who, f"given: {{n: {{$each: {list(range(8 + over))}}}}}",
                             old=body % 0)
    assert len(groups) == (1 if who == "True" else 1 + over)
    assert ("the limit of 8 players" in causes) == over


@sides
def test_max_condition_depth(work, over):
    depth = 8 + over
    [group], causes = cuts_of(work, "out['x'] = int(g" + "['a']" * depth + " > 70)",
                              "count: 200, given: " + "{a: " * depth + "{$int: [0, 99]}"
                              + "}" * depth)
    assert ("condition" not in group) == ("the limit of 8 levels" in causes) == over


@sides
def test_max_condition_items(work, over):
    size = 64 + over
    _, causes = cuts_of(work, "out['x'] = int(7 in g['xs'])", "count: 200, given: {xs: "
                        f"{{$list: {{min: {size}, max: {size}, of: {{$int: [0, 300]}}}}}}}}")
    assert ("the limit of 64 items" in causes) == over


@pytest.mark.slow
def test_max_faults(work):
    """The engine is started once for each crash, and some tens of times for other work."""
    builds = Builds(work, "out['x'] = 0", "out['x'] = 0 if g['n'] else posix._exit(3)",
                    "count: 300, given: {n: {$int: [0, 1000000]}}")
    builds.new = f"echo >>starts; exec {builds.new}"
    cuts = builds.diff("--no-shrink", hunt=True)["cut_short"]
    assert {"phase": "the boundary search", "cause": "too many crashes"} in cuts
    assert 100 <= len((work.folder / "starts").read_text()) < 200
