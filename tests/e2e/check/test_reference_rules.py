"""The reference engines on the shipped cases and corpora, and the steps of tools/demo."""

import shutil
import subprocess

import pytest

from harness import BUILD, ENVIRONMENT, ROOT, SANITIZED

pytestmark = pytest.mark.both_builds

ENGINES = ["attack-groups@aoc", "unit-capture@chance", "unit-capture@surround",
           "gem-usage@5.53", "gem-usage@5.54"]


def reference(engine):
    return "ref:" + engine.split("@")[0], "-e", "ref:" + engine


@pytest.mark.parametrize("engine", ENGINES)
def test_each_engine_passes_its_cases_exactly(work, engine):
    counts = work.json("check", *reference(engine), "--require-exact")["counts"]
    assert counts["passed"] > 21 and counts["failed"] == 0


@pytest.mark.parametrize("engine, other", [
    ("unit-capture@chance", "unit-capture@surround"),
    ("unit-capture@surround", "unit-capture@chance"),
    ("gem-usage@5.53", "gem-usage@5.54"),
    ("gem-usage@5.54", "gem-usage@5.53"),
])
def test_the_cases_tell_editions_apart(work, engine, other):
    work.run("check", *reference(engine), "--edition", other, status=1)


@pytest.mark.parametrize("engine", ENGINES)
def test_each_engine_replays_its_own_traces(work, engine):
    run = work.json("record", *reference(engine), "--name", "a", "--count", 20, "--recheck", "all")
    result = work.json("replay", "a", "-e", "ref:" + engine)
    assert (result["scenarios"], result["differing"]) == (run["traces"], 0)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rule", ["attack-groups", "unit-capture", "gem-usage"])
def test_a_count_of_one_leaves_every_entry_a_valid_scenario(work, rule, seed):
    work.run("record", *reference(rule), "--count", 1, "--seed", seed)
    assert work.sql("SELECT entry FROM traces GROUP BY entry HAVING NOT max(status = 'ok')") == []


def test_the_newest_edition_is_the_default(work):
    [engine] = work.json("check", *reference("gem-usage"))["engines"]
    assert engine["greeting"]["rules"] == [{"name": "gem-usage", "edition": "5.54"}]


@pytest.mark.slow
def test_demo(work):
    """The real script, in a copy of the project whose set-up and build are already done."""
    for name in ("setup", "build"):
        work.write(f"tools/{name}", "#!/bin/sh\n").chmod(0o755)
    shutil.copy(ROOT / "tools/demo", work.folder / "tools")
    for name in ("ruletrace.yaml", "golden", "corpus", "examples", "include"):
        (work.folder / name).symlink_to(ROOT / name)
    (work.folder / "build").mkdir()
    for name in ("bin", "libruletrace-kit.a"):
        (work.folder / "build" / name).symlink_to(BUILD / name)
    flags = "-fsanitize=address,undefined" if SANITIZED else ""
    demo = subprocess.run([work.folder / "tools/demo"], env={**ENVIRONMENT, "CFLAGS": flags},
                          capture_output=True, encoding="utf-8", timeout=900)
    assert demo.returncode == 0, demo.stdout + demo.stderr
    assert len(demo.stdout.splitlines()) <= 64
    for part in ("ok: 500 scenarios agree", "prior(attackers) >= 10",
                 "{attackers: 10, defenders: 1}",
                 "in 1 group", "43.2%  ####"):
        assert part in demo.stdout
    assert "<figure class=plot>" in (work.folder / "build/demo/odds.html").read_text()
    assert "shrunk from" in (work.folder / "build/demo/diff.html").read_text()
