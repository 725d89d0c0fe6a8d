"""A known failure is accepted only while it fails in just the way that was written down."""

from xml.etree import ElementTree

import pytest

from puppet import golden, puppet, statuses

FINE = "id: fine, given: {say: {x: 1}}, expect: {x: 1}"


def saying(x, name="a"):
    return f"id: {name}, given: {{say: {{x: {x}}}}}, expect: {{x: 1}}"


def gate(work, *flags, status=0, path="g", command=None):
    return work.json("check", path, "-e", command or puppet(work), "-j", 1,
                     "--known-failures", "known.yaml", *flags, status=status)


def cases(work, *texts):
    golden(work, FINE, *texts, name="g/cases.yaml")


def known(work):
    return (work.folder / "known.yaml").read_text()


@pytest.fixture
def accepted(work):
    cases(work, saying(2))
    gate(work, "--update-known-failures", "--reason", "we round: up")
    return work


def test_a_listed_failure_passes_the_gate(accepted):
    result = gate(accepted)
    assert result["ok"] and statuses(result) == {"r/fine": "passed", "r/a": "known"}
    assert (result["counts"]["known"], result["counts"]["failed"]) == (1, 0)
    assert result["cases"][1]["reason"] == "we round: up"
    assert "x: expected 1, got 2" in known(accepted)


@pytest.mark.slow
@pytest.mark.parametrize("now, complaint", [
    ([saying(1)], "r/a now passes"),
    ([], "r/a is gone"),
    ([saying(3)], "r/a now fails differently"),
    (["id: a, given: {crash: true}, expect: {x: 1}"], "r/a now fails differently"),
])
def test_a_stale_entry_fails_the_gate_until_it_is_updated(accepted, now, complaint):
    cases(accepted, *now)
    result = gate(accepted, "--junit", "j.xml", status=1)
    [problem] = result["problems"]
    assert not result["ok"] and complaint in problem["message"]
    assert ElementTree.parse(accepted.folder / "j.xml").findall(".//failure")
    gate(accepted, "--update-known-failures")
    gate(accepted)


def test_an_entry_is_gone_with_its_file(accepted):
    (accepted.folder / "g/cases.yaml").unlink()
    golden(accepted, FINE, name="g/other.yaml")
    assert "is gone" in gate(accepted, status=1)["problems"][0]["message"]


def test_a_new_failure_is_not_covered(accepted):
    cases(accepted, saying(2), saying(2, "b"))
    assert statuses(gate(accepted, status=1))["r/b"] == "failed"


def test_an_entry_covers_one_engine(accepted):
    assert statuses(gate(accepted, command=puppet(accepted, "other"), status=1))["r/a"] == "failed"


def test_one_more_failing_roll_is_another_failure(work):
    case = "id: a, given: {roll: {d: %d}}, expect: {d: 1}"
    cases(work, case % 8)
    gate(work, "--update-known-failures")
    gate(work, "-j", 2)
    cases(work, case % 9)
    gate(work, status=1)


@pytest.mark.parametrize("flags, path", [
    (["--only", "fine"], "g"), (["--shard", "1/2"], "g"), ([], "more.yaml")])
def test_entries_that_a_run_does_not_cover_are_left_alone(accepted, flags, path):
    before = known(accepted)
    cases(accepted, saying(1))
    golden(accepted, saying(1, "more"), name="more.yaml")
    gate(accepted, *flags, path=path)
    gate(accepted, *flags, "--update-known-failures", path=path)
    assert known(accepted) == before


def test_updating_keeps_reasons(accepted):
    cases(accepted, saying(3), saying(2, "b"))
    result = gate(accepted, "--update-known-failures", "--reason", "new")
    assert [entry.get("reason") for entry in result["cases"]] == [None, "we round: up", "new"]


@pytest.mark.slow
@pytest.mark.parametrize("message", ["a: b # c", "\"'\\", "é\t\x1b", "two\nlines", "nul\0", ""])
@pytest.mark.parametrize("how", ["reject", "error"])
def test_any_failure_survives_the_file(work, how, message):
    cases(work, {"id": "a", "given": {how: message}, "expect": {"x": 1}})
    gate(work, "--update-known-failures")
    assert statuses(gate(work))["r/a"] == "known"


def test_a_roll_with_another_range_can_be_accepted(work):
    cases(work, "id: a, given: {roll: {d: 99}}, force: {d: [100]}, expect: {d: 100}")
    gate(work, "--update-known-failures")
    assert statuses(gate(work))["r/a"] == "known"


def test_an_engine_that_is_not_deterministic_cannot_be_accepted(work):
    cases(work)
    command = puppet(work, extra="def play(game): return {'x': 1, 'y': os.urandom(8).hex()}")
    gate(work, "--update-known-failures", command=command, status=1)
    assert "r/fine" not in known(work)


def test_bad_files_are_refused_and_left_as_they_are(work):
    cases(work)
    check = ("check", "g", "-e", puppet(work), "--known-failures", "known.yaml")
    assert "known.yaml" in work.refused(*check)
    text = "known-failures:\n- {case: r/a, failure: x}\n"
    work.write("known.yaml", text)
    assert 'known.yaml:2:3: a known failure needs the key "reason"' in work.refused(
        *check, "--update-known-failures")
    assert known(work) == text
    assert "needs --known-failures" in work.refused(*check[:4], "--update-known-failures")
