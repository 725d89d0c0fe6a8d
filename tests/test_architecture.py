"""The layers of docs/architecture.md, as the #include lines show them."""

import graphlib
import re
from pathlib import Path

import pytest

from harness import ROOT

# The parts of src/, lowest first. Each may include those before it.
LAYERS = ["core", "os", "git", "model", "input", "code", "wording", "engine", "store", "archive",
          "run", "search", "jobs", "report", "cli", "commands", "main"]
# What runs in an engine's process stands outside the layers.
ENGINE_SIDE = {"rules": {"rules", "kit.h", "core"}, "kit": {"kit", "kit.h", "core"}, "kit.h": set()}

# Any other <header> is the system's. So is ISO C's signal.h, which is of no use without POSIX.
PORTABLE = """assert ctype errno float inttypes limits locale math stdalign stdarg stdatomic stdbool
    stddef stdint stdio stdlib stdnoreturn string time cstdlib
    csv gmp sqlite3 xxhash yaml""".split()

KIT_HEADER = Path("include/ruletrace/kit.h")
KIT_SYSTEM_FILES = [Path(f"kits/c/src/{name}.c") for name in ("wire", "fork", "elf", "probe")]
FILES = sorted(path.relative_to(ROOT) for folder in ("src", "kits/c/src", "include")
               for path in (ROOT / folder).rglob("*.[ch]"))


def includes():
    """Yields (file, header). A header of ours is a path from the root, and any other is text."""
    for file in FILES:
        text = (ROOT / file).read_text()
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE):
            ours = [ROOT / folder / name for folder in (file.parent, "src", "include")
                    if (ROOT / folder / name).is_file()]
            yield file, ours[0].resolve().relative_to(ROOT) if ours else name


OURS = [(file, header) for file, header in includes() if isinstance(header, Path)]


def part(path):
    if path == KIT_HEADER:
        return "kit.h"
    return "kit" if path.parts[0] == "kits" else Path(path.parts[1]).stem


def may_include(name):
    return ENGINE_SIDE[name] if name in ENGINE_SIDE else LAYERS[:LAYERS.index(name) + 1]


def module(path):
    return str(path.with_suffix(""))


def job(path):
    return path.parts[2] if part(path) == "jobs" and len(path.parts) > 3 else None


def test_every_part_has_its_place():
    assert {part(file) for file in FILES} == {*LAYERS, *ENGINE_SIDE}


def test_no_part_includes_one_above_it():
    assert [f"{file} includes {header}" for file, header in OURS
            if part(header) not in may_include(part(file))] == []


@pytest.mark.parametrize("unit", [module, job])
def test_nothing_is_included_in_a_circle(unit):
    graph = graphlib.TopologicalSorter()
    for file, header in OURS:
        if unit(file) and unit(header) and unit(file) != unit(header):
            graph.add(unit(file), unit(header))
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        pytest.fail(" includes ".join(reversed(error.args[1])), pytrace=False)


def test_no_command_includes_another():
    assert {header.name for _, header in OURS if part(header) == "commands"} == {"table.h"}


def test_only_os_includes_the_systems_headers():
    assert [f"{file} includes <{header}>" for file, header in includes()
            if isinstance(header, str) and header.removesuffix(".h") not in PORTABLE
            and part(file) != "os" and file not in KIT_SYSTEM_FILES] == []
