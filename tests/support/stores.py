"""What the tests of stores share: a varied run, looking into a store, and interrupting a record."""

import json
import sqlite3

from harness import ROOT
from puppet import corpus, puppet, wait_until

DB = ".ruletrace/traces.db"

# Twelve traces: 0 to 5 roll, 6 to 8 have cuts, 9 is rejected after a roll, and 11 ends early.
VARIED = (
    "id: dice, count: 6, given: {roll: {d: 1000}, say: {x: {$int: [1, 1000]}}}, steps: [{}, {}]",
    "id: cuts, count: 3, given: {chance: [85, 100]}",
    "id: refused, given: {roll: {d: 6}}, steps: [{}, {$each: [{reject: no such move}, {}]}]",
    "id: ends, steps: [{end: true}, {}]",
)

# The rule "r" as a long game: a dozen units, of which one changes in each step.
ARMY = """
    def play(game):
        units = [{"id": 2**63 - 1 - i, "hp": 50, "item": None, "a.b\\"[0]é": [i * 7919 % 1000] * 60}
                 for i in range(12)]
        for step in game:
            unit = units[game.roll("who", 0, 11)]
            unit["hp"] = game.roll("hp", 1, 200)
            unit["item"] = "berry" if game.chance("finds", 1, 9) else None
            yield json.loads(json.dumps({"units": units}))
"""

# As long as the file "slow" exists it takes its time, and says nothing of that in its greeting.
DAWDLES = """
    def play(game):
        if os.path.exists("slow"):
            time.sleep(0.2)
        return obey(game)
"""


def record(work, *flags, entries=VARIED, extra="", status=0):
    return work.json("record", corpus(work, *entries), "-e", puppet(work, extra=extra), "-j", 1,
                     *flags, status=status)


def record_games(work, count, steps, *flags):
    inputs = "{$list: {min: %d, max: %d, of: {m: {$int: [0, 999]}}}}" % (steps, steps)
    return record(work, *flags, entries=[f"id: games, count: {count}, steps: {inputs}"], extra=ARMY)


def exported(work, name, db=DB):
    """The header, and the list of traces."""
    header, *traces = map(json.loads, work.run("export", name, "--db", db).stdout.split("\n")[:-1])
    return header, traces


def canonical(value):
    return json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)


def copy_as_format_1(work, db):
    """Writes the runs of the store to another, as the release with format 1 would have."""
    old = sqlite3.connect(work.folder / db)
    old.executescript("PRAGMA application_id = 0x52545243; PRAGMA user_version = 1;"
                      + (ROOT / "db/migrations/001-initial.sql").read_text())
    old.execute("ATTACH ? AS new", [str(work.folder / DB)])
    with old:
        for table in ("run_rows", "origin_rows", "trace_rows"):
            columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
            old.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
        for run_id, name in work.sql(
                "SELECT id, name FROM run_rows WHERE id IN (SELECT run_id FROM block_rows)"):
            for trace in exported(work, name)[1]:
                old.execute("UPDATE main.trace_rows SET steps = ?, played = ?"
                            " WHERE run_id = ? AND digest = ?",
                            (canonical(trace["steps"]), canonical(trace["played"]), run_id,
                             trace["digest"]))
    old.close()


def runs(work, db=DB):
    """(status, traces, digest) by name, as the program lists them."""
    return {run["name"]: (run["status"], run["traces"], run["digest"])
            for run in work.json("runs", "--db", db)["runs"]}


def rows(work, name, db=DB):
    """All that is stored of a run's traces, even what no view shows."""
    return [row[1:] for table in ("trace_rows", "block_rows") for row in work.sql(
        f"SELECT t.* FROM {table} t JOIN run_rows r ON r.id = run_id"
        " WHERE name = ? AND role = 'live' ORDER BY 2, 3", name, db=db)]


def leftovers(work, db=DB):
    """How many rows hold runs, whether or not the views show them."""
    return sum(work.sql(f"SELECT count(*) FROM {table}_rows", db=db)[0][0]
               for table in ("run", "origin", "trace", "block"))


def json_lines(*items):
    return "".join(json.dumps(item) + "\n" for item in items)


def interrupt(work, *flags, db=DB, how="kill"):
    """Stops a record of corpus.yaml by DAWDLES once it has stored some traces, and counts them."""
    def stored():
        if not (work.folder / db).exists() or not work.sql("PRAGMA user_version", db=db)[0][0]:
            return 0
        return work.sql("SELECT total(traces) FROM run_rows WHERE status = 'incomplete'",
                        db=db)[0][0]

    slow = work.write("slow", "")
    with work.start("record", "corpus.yaml", "-e", puppet(work, extra=DAWDLES), "-j", 1,
                    "--timeout", 600, "--db", db, *flags) as process:
        try:
            wait_until(stored)
            getattr(process, how)()
            process.wait(120)
        finally:
            process.kill()
    slow.unlink()
    return int(stored())
