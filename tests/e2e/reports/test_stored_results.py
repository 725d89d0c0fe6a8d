"""`report` on results that the store has kept: old ones may lack keys, and any may be damaged."""

import json

import pytest

SIDES = ("ref:unit-capture@chance", "ref:unit-capture@surround")


@pytest.fixture
def stored(work):
    store = ("--db", ".ruletrace/traces.db")
    work.run("check", "ref:unit-capture", "-e", SIDES[0], *store)
    work.run("diff", *SIDES, "ref:unit-capture", "--count", 5, "--hunt", 0, *store, status=1)
    return work


def page(work):
    return work.run("report", "-o", "-").stdout


@pytest.mark.parametrize("document", ["'{'", "'[]'", "json_set(document, '$.groups', 7)",
                                      "json_set(document, '$.groups[0].kind', 'other')"])
def test_a_damaged_result_does_not_hide_the_sound_ones(stored, document):
    assert "<h2>Differences" in page(stored)
    stored.sql(f"UPDATE report_rows SET document = {document} WHERE command = 'diff'")
    assert "<h2>Differences" not in page(stored)
    assert "<h2>Golden cases" in page(stored)


def hollow(value, depth):
    """The value with no keys left in the maps that lie at this depth."""
    if isinstance(value, list):
        return [hollow(item, depth) for item in value]
    if isinstance(value, dict):
        return {key: hollow(item, depth - 1) for key, item in value.items() if depth}
    return value


@pytest.mark.parametrize("depth", range(4))
def test_missing_keys_are_tolerated(stored, depth):
    for number, document in stored.sql("SELECT id, document FROM report_rows"):
        stored.sql("UPDATE report_rows SET document = ? WHERE id = ?",
                   json.dumps(hollow(json.loads(document), depth)), number)
    html = page(stored)
    assert "<h2>Differences" in html and "<h2>Golden cases" in html
