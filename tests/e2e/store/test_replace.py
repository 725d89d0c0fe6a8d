"""A run that crashed throughout never takes the place of a good one."""

import pytest

from puppet import puppet
from stores import leftovers, record, runs

BROKEN = """
    def play(game):
        raise Failed("no such table")
        yield
"""
GOOD = ["id: a, count: 3"]
CRASHES = ["id: a, count: 3, given: {error: no such table}"]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["record", "accept", "import", "merge"])
def test_the_old_run_is_kept(work, way):
    record(work, "--db", "bad.db", entries=GOOD, extra=BROKEN, status=1)
    work.run("export", "baseline", "--db", "bad.db", "-o", "bad.jsonl")
    record(work, entries=GOOD)
    record(work, "--name", "source", entries=GOOD)
    before = runs(work), leftovers(work)
    broken = ("-e", puppet(work, extra=BROKEN))
    result = work.run(*{"record": ("record", "corpus.yaml", *broken),
                        "accept": ("replay", "source", "--accept", "baseline", *broken),
                        "import": ("import", "bad.jsonl"),
                        "merge": ("merge", "bad.db")}[way], "--replace", status=1)
    assert 'the old run "baseline" is kept' in result.stderr and "no such table" in result.stderr
    assert (runs(work), leftovers(work)) == before


def test_rejections_do_not_make_it_good(work):
    before = record(work, entries=GOOD)["digest"]
    record(work, "--replace", status=1,
           entries=["id: a, given: {$each: [{error: oops}, {reject: illegal}]}"])
    assert runs(work)["baseline"][2] == before


@pytest.mark.parametrize("old, new", [(GOOD, [*CRASHES, "id: b"]),
                                      (CRASHES, ["id: b, given: {error: other}"])])
def test_any_other_run_is_replaced(work, old, new):
    record(work, entries=old, status=int(old is CRASHES))
    digest = record(work, "--replace", entries=new, status=1)["digest"]
    assert runs(work)["baseline"][2] == digest
