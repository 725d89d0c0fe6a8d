"""What the tests of stores share: a varied run, looking into a store, and interrupting a record."""

import json

from puppet import corpus, puppet, wait_until

DB = ".ruletrace/traces.db"

# Twelve traces: 0 to 5 roll, 6 to 8 have cuts, 9 is rejected after a roll, and 11 ends early.
VARIED = (
    "id: dice, count: 6, given: {roll: {d: 1000}, say: {x: {$int: [1, 1000]}}}, steps: [{}, {}]",
    "id: cuts, count: 3, given: {chance: [85, 100]}",
    "id: refused, given: {roll: {d: 6}}, steps: [{}, {$each: [{reject: no such move}, {}]}]",
    "id: ends, steps: [{end: true}, {}]",
)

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


def runs(work, db=DB):
    """(status, traces, digest) by name, as the program lists them."""
    return {run["name"]: (run["status"], run["traces"], run["digest"])
            for run in work.json("runs", "--db", db)["runs"]}


def rows(work, name, db=DB):
    """All that is stored of a run's traces, even what no view shows."""
    return [row[1:] for row in work.sql(
        "SELECT t.* FROM trace_rows t JOIN run_rows r ON r.id = run_id"
        " WHERE name = ? AND role = 'live' ORDER BY number", name, db=db)]


def leftovers(work, db=DB):
    """How many rows hold runs, whether or not the views show them."""
    return sum(work.sql(f"SELECT count(*) FROM {table}_rows", db=db)[0][0]
               for table in ("run", "origin", "trace"))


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
