"""Every build makes the same traces, and reads the stores of the others."""

import pytest

from harness import ROOT, Workspace
from targets import CROSS, Foreign

RULES = sorted(path.name for path in (ROOT / "corpus").iterdir())

# What no reference rule takes: floats, 64-bit integers and accents.
NUMBERS = """
rule: r
scenarios:
  - id: numbers
    count: 40
    given:
      small: {$float: [-1e-7, 1e-7]}
      large: {$float: [0, 1e300]}
      whole: {$int: [-9223372036854775808, 9223372036854775807]}
      fixed: [0.1, 5e-324, 1.7976931348623157e308, 123456789012345678901234567890.5, é]
"""


@pytest.fixture(params=["windows", "aarch64", "musl"])
def other(request, tmp_path):
    """The other build, and what makes an engine's command of a reference rule."""
    build = CROSS / request.param
    if request.param == "windows":
        return request.getfixturevalue("windows"), lambda rule: f"ref:{rule}"
    runner = ["qemu-aarch64-static"] if request.param == "aarch64" else []
    return (Foreign(tmp_path / "work", [*runner, build / "bin/ruletrace"]),
            lambda rule: " ".join([*runner, f"'{build}/libexec/ruletrace/{rule}'"]))


@pytest.mark.parametrize("rule", RULES)
def test_a_store_made_on_either_replays_on_the_other(other, rule):
    there, engine = other
    here = Workspace(there.folder)
    ours = here.json("record", f"ref:{rule}", "-e", f"ref:{rule}", "--count", 300, "--db", "a.db")
    theirs = there.json("record", f"ref:{rule}", "-e", engine(rule), "--count", 300, "--db", "b.db")
    assert ours["digest"] == theirs["digest"] and ours["traces"] >= 300
    assert there.json("replay", "-e", engine(rule), "--db", "a.db")["scenarios"] == ours["traces"]
    assert here.json("replay", "-e", f"ref:{rule}", "--db", "b.db")["scenarios"] == ours["traces"]
    there.run("verify", "--db", "a.db")
    there.run("check", f"ref:{rule}", "-e", engine(rule), "--count", 200, "--only", "*1*")


def test_generated_numbers_are_the_same(other):
    there, _ = other
    there.write("numbers.yaml", NUMBERS)
    echo = "exec:arguments {whole}" if "wine" in there.command else "exec:echo {whole}"
    ours = Workspace(there.folder).json("record", "numbers.yaml", "-e", "exec:echo {whole}",
                                        "--db", "a.db")
    assert there.json("record", "numbers.yaml", "-e", echo, "--db", "b.db")["digest"] == \
        ours["digest"]
