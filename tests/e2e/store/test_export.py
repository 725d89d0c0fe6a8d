"""export and import: a run goes to JSON Lines and back with nothing lost, or nothing is kept."""

import gzip
import json
import re
import subprocess

import pytest

from puppet import SHORT_TIMEOUT, puppet
from stores import DB, VARIED, json_lines, leftovers, record, rows, runs

AWKWARD = (
    r'id: text, given: {say: {é: "\u2028\0\n\"\\ 🎲", big: 9223372036854775807, real: 1.0e-7}}',
    "id: faults, given: {$each: [{crash: true}, {error: \"it threw\\nhere\"}, {}]}",
)


@pytest.fixture
def export(work):
    record(work, "--name", "a")
    return work.run("export", "a").stdout


def refusal(work, content, *flags):
    work.write("in.jsonl", content if isinstance(content, bytes) else content.encode())
    message = work.refused("import", "in.jsonl", "--db", "new.db", *flags)
    assert leftovers(work, "new.db") == 0
    return message


@pytest.mark.parametrize("shard", ["1/1", "2/2"])
def test_a_round_trip_loses_nothing(work, shard):
    made = record(work, "--name", "a", "--shard", shard, entries=VARIED + AWKWARD, status=1)
    work.run("export", "a", "-o", "a.jsonl")
    imported = work.json("import", "a.jsonl", "--db", "new.db")
    assert (imported["run"], imported["digest"]) == ("a", made["digest"])
    assert rows(work, "a", "new.db") == rows(work, "a")
    assert work.sql("SELECT * FROM runs", db="new.db") == work.sql("SELECT * FROM runs")
    work.run("export", "a", "-o", "again.jsonl", "--db", "new.db")
    data = (work.folder / "a.jsonl").read_bytes()
    assert (work.folder / "again.jsonl").read_bytes() == data
    traces = [json.loads(line) for line in data.splitlines()[1:]]
    assert {trace["status"] for trace in traces} == {"ok", "rejected", "crashed"}
    assert [[85]] in [trace.get("cuts") for trace in traces]
    assert "no such move" in [trace.get("message") for trace in traces]


def test_the_lines(work, export):
    header, *traces = map(json.loads, export.splitlines())
    [(created, digest, origin)] = work.sql("SELECT created, digest, origin FROM runs")
    assert re.fullmatch("[0-9a-f]{16}", header["checksum"])
    assert [n for n, trace in enumerate(traces) if "checksum" in trace] == [6, 7, 8, 9]
    assert header == {"ruletrace": 2, "name": "a", "status": "complete", "traces": 12, "total": 12,
                      "digest": digest, "created": created, "engine": puppet(work),
                      "logged": False, "origin": json.loads(origin),
                      "checksum": header["checksum"], "checksummed": 4}
    shown = work.json("show", "a", 9) | {"checksum": traces[9]["checksum"]}
    assert traces[9] == {key: shown[key] for key in "rule entry index seed given steps status "
                                                    "message played digest checksum".split()}
    assert export == "".join(json.dumps(line, separators=(",", ":"), sort_keys=True) + "\n"
                             for line in [header, *traces])


@pytest.mark.parametrize("db", ["new.db", DB])
def test_through_a_pipe_even_into_the_same_store(work, db):
    made = record(work, entries=["id: a, count: 600, given: {say: {hp: 1}, pad: %s}"
                                 % ("x" * 2000)])
    with work.start("export", "baseline") as source:
        result = work.json("import", "-", "--name", "b", "--db", db, stdin=source.stdout)
    assert (source.returncode, result["digest"]) == (0, made["digest"])
    assert rows(work, "b", db) == rows(work, "baseline")
    work.run("replay", "b", "-e", puppet(work), "--db", db)


def test_a_change_touches_only_its_own_lines(work, export):
    record(work, "--name", "a", "--replace", entries=("id: first, count: 2", *VARIED))
    assert work.run("export", "a").stdout.splitlines()[3:] == export.splitlines()[1:]


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no-last-newline": lambda text: text[:-1].encode(),
    "blank-lines": lambda text: ("\n" + text.replace("\n", "\n \t\n")).encode(),
    "respelt": lambda text: "".join(json.dumps(dict(reversed(json.loads(line).items()))) + "\n"
                                    for line in text.split("\n")[:-1]).encode(),
}


@pytest.mark.slow
@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_other_programs_save_it(work, form):
    """It is longer than one read, so that characters are split between two."""
    long = "id: long, count: 4, given: {x: %s}" % ("é🎲" * 25000)
    record(work, entries=[*VARIED, AWKWARD[0], long])
    text = work.run("export", "baseline").stdout
    work.write("in.jsonl", SAVED[form](text))
    work.run("import", "in.jsonl", "--db", "new.db")
    assert work.run("export", "baseline", "--db", "new.db").stdout == text


def test_a_truncated_export(work, export):
    lines = export.splitlines(keepends=True)
    for kept in (0, 1, 11):
        assert f"in.jsonl:{kept + 1}: it ends after {kept} of its 12 traces" in refusal(
            work, "".join(lines[:kept + 1]))
    for size in (100, len(lines[0]) - 2):
        assert "in.jsonl:1: the header is damaged or truncated" in refusal(work, export[:size])
    assert "in.jsonl:13:" in refusal(work, export[:-2])
    for size in range(1, len(export) - 1, 251):
        assert "in.jsonl:" in refusal(work, export[:size])
    assert "broken UTF-16" in refusal(work, export.encode("utf-16")[:-1])
    assert "no traces" in refusal(work, "")


@pytest.mark.slow
@pytest.mark.parametrize("old, new, cause", [
    ('"d":1000', '"d":1001', ":2:1: the trace does not match its digest"),
    ('"cuts":[[85]]', '"cuts":[[85],null]', ':8:1: "cuts" must have'),
    ('"ruletrace":2', '"ruletrace":3', ":1: this export is in a format"),
    ('"total":12', '"total":13', ":1: the header is damaged"),
    ('"total":12', '"total":12,"shard":"3/2"', ":1: the header is damaged"),
    ('"cuts":[[85]]', '"cuts":[[15]]', ":8:1: the trace does not match its checksum"),
    ('"cuts":[[85]],', '', ":8:1: the trace does not match its checksum"),
    ('"message":"no such', '"message":"No such', ":11:1: the trace does not match its checksum"),
    ('"index":1,', '"index":1,"notes":[["x"]],', ":3:1: the trace has lost its checksum"),
    ('"ruletrace":2', '"ruletrace":1', ":1: the header does not match its checksum"),
    ('"logged":false', '"logged":true', ":1: the header does not match its checksum"),
    ('"name":"a"', '"name":"b"', ":1: the header does not match its checksum"),
    ('"count":0', '"count":1', ":1: the header does not match its checksum"),
])
def test_an_edited_export(work, export, old, new, cause):
    assert old in export
    assert "in.jsonl" + cause in refusal(work, export.replace(old, new))


def without(export, *keys, first=0):
    """Takes keys out of every line from the `first` on."""
    lines = [json.loads(line) for line in export.splitlines()]
    return json_lines(*lines[:first], *({key: line[key] for key in line if key not in keys}
                                        for line in lines[first:]))


def test_an_export_stripped_of_its_checksums(work, export):
    assert ":1: the header does not match" in refusal(work, without(export, "checksum"))
    assert ":1: the header does not" in refusal(work, without(export, "checksum", "checksummed"))
    assert ":8:1: the trace has lost" in refusal(work, without(export, "checksum", first=1))
    assert ":1: fewer traces have a checksum" in refusal(
        work, without(export, "checksum", "cuts", "message", first=1))


@pytest.mark.parametrize("name", ['""', '"a\\nb"'])
def test_a_name_that_cannot_be_typed(work, export, name):
    old = without(export, "checksum", "checksummed").replace('"ruletrace": 2', '"ruletrace": 1')
    assert "it gives the run no usable name" in refusal(
        work, old.replace('"name": "a"', f'"name": {name}'))


LINE = '{"rule":"r","played":[{"outcome":{"a":"// , ]"}}]}'


@pytest.mark.parametrize("text, cause", [
    (f"# my log\n{LINE}", ":1:1: a comment"),
    (f"{LINE}\n  // more", ":2:3: a comment"),
    (f"{LINE} /* good */", ":1:52: a comment"),
    (f"```jsonl\n{LINE}\n```", ":1:1: a Markdown code fence"),
    (f"{LINE}\n~~~", ":2:1: a Markdown code fence"),
    (f"{LINE}, \r\n{LINE}", ":1:51: a trailing comma"),
    ('{"rule":"r","played":[], }', ":1:26: a trailing comma"),
    ('{"rule":"r","played":[{"outcome":{}},]}', ":1:38: a trailing comma"),
    ('{"rule":"r","played":[{"choices":1}]}', ":1:34: choices must be a map"),
    ('{"rule":"r","played":[{"options":{"m":1}}]}', ':1:41: the options of "m" must be a list'),
    ('{"rule":"r","played":[],"notes":["x"]}', ":1:38: notes must have a list of texts"),
    ('{"rule":"r","played":[],"notes":[[],[]]}', ':1:1: "notes" has more steps'),
    ('{"rule":"r","played":[],"forced":[[0,1]]}', ":1:41: forced must be a list of [step,"),
    ('{"rule":"r","played":[],"forced":[[0,"d",0,1]]}', ":1:1: a trace from real play has no"),
])
def test_a_mistake_is_named(work, text, cause):
    assert "in.jsonl" + cause in refusal(work, text)


def test_a_mistake_in_a_header_is_named(work, export):
    assert re.search(r":1:\d+: a trailing comma", refusal(work, export.replace("\n", ",\n")))
    assert re.search(r":1:\d+: a comment", refusal(work, export.replace("\n", " # a\n", 1)))


def test_lines_that_are_sound_but_do_not_make_the_run(work, export):
    lines = export.splitlines(keepends=True)
    assert ":14: more traces than the header says" in refusal(work, export + export)
    assert "traces 0 and 11" in refusal(work, "".join(lines[:-1] + lines[1:2]))
    record(work, "--name", "b", "--seed", 1)
    other = work.run("export", "b").stdout.splitlines(keepends=True)
    assert "do not add up" in refusal(work, "".join(lines[:-1] + other[-1:]))


def test_another_kind_of_file_is_named(work, export):
    assert "gzip -dc" in refusal(work, gzip.compress(export.encode()))
    assert "this is a store" in refusal(work, (work.folder / DB).read_bytes())
    assert "JSON list" in refusal(work, json.dumps([{"rule": "r", "played": []}], indent=1))
    assert "absent.jsonl" in work.refused("import", "absent.jsonl")
    assert "directory" in work.refused("import", ".")


def test_a_run_is_replaced_only_when_told_and_only_by_a_whole_one(work, export):
    record(work, "--name", "a", "--replace", "--seed", 1)
    before = runs(work), rows(work, "a")
    assert "--replace" in work.refused("import", "-", feed=export)
    assert "standard input:13" in work.refused("import", "-", "--replace", feed=export[:-9])
    assert (runs(work), rows(work, "a")) == before
    work.run("import", "-", "--replace", feed=export)
    assert work.run("export", "a").stdout == export
    assert leftovers(work) == 12 + 2


@pytest.mark.slow
def test_an_incomplete_run_is_not_exported(work):
    record(work, *SHORT_TIMEOUT, entries=["id: a, given: {hang: {$each: [0, 1]}}"], status=1)
    assert "--resume" in work.refused("export", "baseline")


def test_an_export_never_overwrites_its_store(work, export):
    (work.folder / "link").symlink_to(DB)
    for path in (DB, "link"):
        assert "would overwrite the store" in work.refused("export", "a", "-o", path)
    work.run("verify")


def test_output_that_cannot_be_written_is_exit_2(work, export):
    assert "cannot write" in work.refused("export", "a", "-o", "corpus.yaml/a.jsonl")
    assert "-o" in work.refused("export", "a", "--json")
    with subprocess.Popen(["true"], stdin=subprocess.PIPE) as gone:
        gone.wait()
        work.run("export", "a", stdout=gone.stdin, status=2)
