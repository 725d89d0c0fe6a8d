-- Format 2: checksums of runs and origins, and the steps of long games as deltas.
-- src/store/migrate.c then fills in the checksums, and moves the long games.

ALTER TABLE run_rows ADD COLUMN checksum TEXT;
ALTER TABLE origin_rows ADD COLUMN checksum TEXT;

-- Runs are few, and a name is checked under the write lock, so this is not worth its page.
DROP INDEX run_names;

-- The steps of each trace whose `played` is ''. Its `steps` then has only those that did not run.
--
-- A step is the frame [input with choices, input if that differs, notes, played step]. The first
-- line of a block is a frame, and each other line is a delta that makes the next frame from the
-- two before it. A delta is a list of texts, which stand for themselves, and of numbers. The
-- number `length * size + offset` stands for bytes of the last frame, which has `size` in all, and
-- a negative one does the same for the frame before that.
--
-- This table has rowids, because SQLite then fills its pages with large rows.
CREATE TABLE block_rows (
    run_id     INTEGER NOT NULL,
    number     INTEGER NOT NULL,
    first_step INTEGER NOT NULL,
    checksum   INTEGER NOT NULL, -- of `lines`
    forced     TEXT,             -- in the first block: the scenario's forced draws
    notes      TEXT,             -- in the first block: the notes of steps that are not played
    lines      TEXT NOT NULL,
    PRIMARY KEY (run_id, number, first_step)
) STRICT;

DROP VIEW traces;
DROP VIEW steps;
DROP VIEW draws;

CREATE VIEW traces AS
SELECT r.name AS run, t.number, t.rule, t.entry, t.entry_index, t.seed, t.given, t.status,
       t.message, t.digest,
       (SELECT forced FROM block_rows
        WHERE run_id = t.run_id AND number = t.number AND first_step = 0) AS forced
FROM run_rows r CROSS JOIN trace_rows t ON t.run_id = r.id
WHERE r.role = 'live';

-- What `steps` and `draws` share; it is no part of the interface. The recursion is a subquery, so
-- that a query for one trace unpacks no other. It works on blobs, where substr() counts bytes.
CREATE VIEW step_rows AS
SELECT r.name AS run, t.number, coalesce(b.first_step, 0) + s.key AS step,
       b.first_step IS NOT NULL AS is_frame, s.value AS json, t.steps AS inputs
FROM run_rows r CROSS JOIN trace_rows t ON t.run_id = r.id
     LEFT JOIN block_rows b ON b.run_id = t.run_id AND b.number = t.number
     CROSS JOIN json_each(CASE WHEN b.first_step IS NULL THEN t.played ELSE (
         WITH RECURSIVE frames (older, frame, rest) AS (
             SELECT x'', substr(lines, 1, instr(lines, x'0a') - 1),
                    substr(lines, instr(lines, x'0a') + 1)
             FROM (SELECT CAST(b.lines AS BLOB) AS lines)
             UNION ALL
             SELECT frame,
                    (SELECT CAST(group_concat(CASE
                                WHEN type = 'text' THEN value
                                WHEN value > 0 THEN substr(frame, value % length(frame) + 1,
                                                           value / length(frame))
                                ELSE substr(older, -value % length(older) + 1,
                                            -value / length(older)) END, '') AS BLOB)
                     FROM json_each(CAST(substr(rest, 1, instr(rest, x'0a')) AS TEXT))),
                    substr(rest, instr(rest, x'0a') + 1)
             FROM frames WHERE instr(rest, x'0a'))
         SELECT '[' || group_concat(frame) || ']' FROM frames) END) s
WHERE r.role = 'live';

CREATE VIEW steps AS
SELECT run, number, step,
       CASE WHEN is_frame THEN json_extract(json, '$[0]')
            ELSE json_extract(inputs, '$[' || step || ']') END AS input,
       json_extract(json, CASE WHEN is_frame THEN '$[3].outcome' ELSE '$.outcome' END) AS outcome,
       CASE WHEN is_frame THEN nullif(json_extract(json, '$[2]'), '[]') END AS notes
FROM step_rows;

CREATE VIEW draws AS
SELECT run, number, step, label,
       row_number() OVER (PARTITION BY run, number, step, label ORDER BY position) - 1 AS n,
       lo, hi, value, position
FROM (SELECT s.run, s.number, s.step, d.key AS position,
             json_extract(d.value, '$[0]') AS label, json_extract(d.value, '$[1]') AS lo,
             json_extract(d.value, '$[2]') AS hi, json_extract(d.value, '$[3]') AS value
      FROM step_rows s
           CROSS JOIN json_each(s.json, CASE WHEN is_frame THEN '$[3].draws' ELSE '$.draws' END) d);
