"""The manual lists the limits of src/core/limits.h, and some test reaches each of them."""

import functools
import json
import re
import shlex
import subprocess
import sys

import pytest

from harness import BUILD, ENVIRONMENT, ROOT

pytestmark = pytest.mark.plain_build

HEADER = (ROOT / "src/core/limits.h").read_text()
DEFINITION = r"(RT_MAX_%s (?:= )?)([\de]+)(?: << (\d+))?"
LIMITS = {name: int(float(number)) << int(shift or 0)
          for _, name, number, shift in re.findall(DEFINITION % r"(\w+)", HEADER)}
LIBRARIES = ["-lsqlite3", "-lyaml", "-lgmp", "-lcsv", "-lm", "-pthread"]


def test_the_manual_has_every_limit():
    def number(digits, unit):
        value = float(digits.replace(",", "").replace("10^", "1e"))
        return int(value) << {"": 0, " KiB": 10, " MiB": 20}[unit]

    rows = re.findall(r"^\| `(\w+)` \| ([\d,^]+)(.*?) \|", (ROOT / "docs/limits.md").read_text(),
                      re.MULTILINE)
    assert {name: number(digits, unit) for name, digits, unit in rows} == LIMITS
    assert len(LIMITS) == len(re.findall(r"^(?: +|#define )RT_MAX_", HEADER, re.MULTILINE))


@functools.cache
def sources():
    return {path: re.sub(r"(?s)/\*.*?\*/", "", path.read_text())
            for path in (ROOT / "src").rglob("*.[ch]") if path.name != "limits.h"}


def users_of(name):
    """The files that name the limit, or include a header that depends on it."""
    users = {path for path, text in sources().items() if re.search(rf"\bRT_MAX_{name}\b", text)}
    while True:
        headers = [f'"{path.relative_to(ROOT / "src")}"' for path in users if path.suffix == ".h"]
        more = {path for path, text in sources().items() if any(h in text for h in headers)}
        if more <= users:
            return users
        users |= more


def build_with(work, name, value):
    """Compiles only what the limit changes, and takes the rest from the build's library."""
    work.write("core/limits.h", re.sub(DEFINITION % name, rf"\g<1>{value}", HEADER).encode())
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    [main] = [shlex.split(c["command"]) for c in commands if c["file"].endswith("src/main.c")]
    files = {path for path in users_of(name) | {ROOT / "src/main.c"}
             if path.suffix == ".c" and "windows" not in path.parts[-2:]}
    (work.folder / "bin").mkdir()
    subprocess.run(["cc", "-std=c11", "-w", f"-I{work.folder}", '-DRT_LANGUAGES=""',
                    *(flag for flag in main if flag.startswith(("-D", "-I"))), *files,
                    BUILD / "libharness.a", *LIBRARIES, "-Wl,--allow-multiple-definition",
                    "-o", work.folder / "bin/ruletrace"], check=True)
    for shared in "libexec", "share":
        (work.folder / shared).symlink_to(BUILD / shared)
    subprocess.run([work.folder / "bin/ruletrace", "check", "ref:gem-usage", "-e", "ref:gem-usage"],
                   cwd=work.folder, stdout=subprocess.DEVNULL, check=True)


def run_its_test(work, name):
    test = f"test_max_{name.lower()}"
    [path] = [path for path in ROOT.glob("tests/e2e/*/test_*.py")
              if f"def {test}(" in path.read_text()]
    node = f"{path.relative_to(ROOT)}::{test}"
    return subprocess.run([sys.executable, "-B", "-m", "pytest", "-qx", "--tb=line", node,
                           "--deselect", f"{node}[at]", "--basetemp", work.folder / "tmp"],
                          cwd=ROOT, env={**ENVIRONMENT, "RULETRACE_BUILD": str(work.folder)},
                          capture_output=True, text=True).stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", LIMITS)
def test_a_test_fails_if_the_limit_is_raised(work, name):
    raised = 4 * LIMITS[name]
    build_with(work, name, float(raised) if raised > 2**64 else min(raised, 2**31 - 1))
    assert "\n1 failed" in run_its_test(work, name)


@pytest.mark.slow
def test_it_passes_on_such_a_build_if_the_limit_is_not_raised(work):
    build_with(work, "NAME_BYTES", LIMITS["NAME_BYTES"])
    assert "\n1 passed" in run_its_test(work, "NAME_BYTES")
