-- Format 1. The views are the stable interface; the tables may change in a later format.
-- Seeds and digests are 16 hex digits, since SQLite's integers are signed. JSON is canonical.

CREATE TABLE run_rows (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL,
    -- A draft takes its name only once it is whole. A discarded run waits to be swept away.
    role        TEXT NOT NULL CHECK (role IN ('live', 'draft', 'discarded')),
    status      TEXT NOT NULL CHECK (status IN ('incomplete', 'shard', 'complete')),
    engine      TEXT NOT NULL,
    created     TEXT NOT NULL,
    logged      INTEGER NOT NULL, -- from real play: replay forces its draws
    shard_index INTEGER NOT NULL,
    shard_count INTEGER NOT NULL,
    total       INTEGER NOT NULL, -- traces in the whole run, over all shards
    traces      INTEGER NOT NULL, -- traces here
    sum         TEXT NOT NULL,    -- of their digests
    digest      TEXT              -- NULL while incomplete
) STRICT;

CREATE UNIQUE INDEX run_names ON run_rows (name, role) WHERE role != 'discarded';

-- How a run was made. It stands apart because it is large, and a run's row is often rewritten.
CREATE TABLE origin_rows (
    run_id INTEGER PRIMARY KEY,
    origin TEXT NOT NULL
) STRICT;

CREATE TABLE trace_rows (
    run_id      INTEGER NOT NULL,
    number      INTEGER NOT NULL,
    rule        TEXT NOT NULL,
    entry       TEXT NOT NULL,
    entry_index INTEGER NOT NULL,
    seed        TEXT NOT NULL,
    given       TEXT NOT NULL,
    steps       TEXT NOT NULL,
    status      TEXT NOT NULL,
    played      TEXT NOT NULL, -- [{"draws": [[label, lo, hi, value]], "outcome": {...}}]
    digest      TEXT NOT NULL,
    cuts        TEXT,          -- for each draw in turn, its cuts or null
    message     TEXT,
    seal        INTEGER,       -- a checksum of the last two, which the digest leaves out
    PRIMARY KEY (run_id, number)
) STRICT, WITHOUT ROWID;

-- Results of commands, as --json prints them.
CREATE TABLE report_rows (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    command  TEXT NOT NULL,
    created  TEXT NOT NULL,
    document TEXT NOT NULL
) STRICT;

-- What bisect remembers. Any row may be deleted.
CREATE TABLE memo_rows (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE VIEW runs AS
SELECT name, status, engine, traces, digest, created,
       CASE WHEN shard_count > 1 THEN shard_index || '/' || shard_count END AS shard,
       (SELECT origin FROM origin_rows WHERE run_id = id) AS origin
FROM run_rows
WHERE role = 'live';

CREATE VIEW traces AS
SELECT r.name AS run, t.number, t.rule, t.entry, t.entry_index, t.seed, t.given, t.status,
       t.message, t.digest
FROM run_rows r CROSS JOIN trace_rows t ON t.run_id = r.id
WHERE r.role = 'live';

CREATE VIEW steps AS
SELECT r.name AS run, t.number, s.key AS step,
       json_extract(t.steps, '$[' || s.key || ']') AS input,
       json_extract(s.value, '$.outcome') AS outcome
FROM run_rows r CROSS JOIN trace_rows t ON t.run_id = r.id CROSS JOIN json_each(t.played) s
WHERE r.role = 'live';

CREATE VIEW draws AS
SELECT run, number, step, label,
       row_number() OVER (PARTITION BY run, number, step, label ORDER BY position) - 1 AS n,
       lo, hi, value, position
FROM (SELECT r.name AS run, t.number, s.key AS step, d.key AS position,
             json_extract(d.value, '$[0]') AS label, json_extract(d.value, '$[1]') AS lo,
             json_extract(d.value, '$[2]') AS hi, json_extract(d.value, '$[3]') AS value
      FROM run_rows r CROSS JOIN trace_rows t ON t.run_id = r.id
           CROSS JOIN json_each(t.played) s CROSS JOIN json_each(s.value, '$.draws') d
      WHERE r.role = 'live');

CREATE VIEW results AS
SELECT r.id AS check_id, json_extract(c.value, '$.engine') AS engine,
       json_extract(c.value, '$.case') AS case_name, json_extract(c.value, '$.status') AS status,
       json_extract(c.value, '$.basis') AS basis, json_extract(c.value, '$.message') AS message,
       r.created
FROM report_rows r CROSS JOIN json_each(r.document, '$.cases') c
WHERE r.command = 'check';
