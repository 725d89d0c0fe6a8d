-- Format 3: the deltas of a block take less room, and a block is cut into rows that fill pages.
-- src/store/migrate.c then writes each block again.
--
-- A step is the frame [input with choices, input if that differs, notes, played step]. The first
-- line of a block is a frame, and each other line is a delta that makes the next frame. A delta is
-- a list, which is read with a cursor. That starts at the first byte of the last frame, and the
-- frame before that follows it.
--
--     a text             stands for itself, and moves the cursor on by its length
--     a positive number  stands for so many bytes at the cursor, and moves it past them
--     -1, -2, -3, -4     move the cursor by -1, 1, -2, 2 and so on
--
-- In `lines`, control characters stand for the commonest punctuation:
--
--     1  ] newline [         11 to 20  a digit and ,"
--     2  ",-                 21 to 30  ", and a digit

-- In a block's first row, its number of steps; and 0 in the rows that go on with its lines.
ALTER TABLE block_rows ADD COLUMN step_count INTEGER;

DROP VIEW step_rows;

-- What `steps` and `draws` share; it is no part of the interface. The recursion is a subquery, so
-- that a query for one trace unpacks no other. It works on blobs, where substr() counts bytes.
CREATE VIEW step_rows AS
SELECT r.name AS run, t.number, coalesce(b.first_step, 0) + s.key AS step,
       b.first_step IS NOT NULL AS is_frame, s.value AS json, t.steps AS inputs
FROM run_rows r CROSS JOIN trace_rows t ON t.run_id = r.id
     LEFT JOIN block_rows b ON b.run_id = t.run_id AND b.number = t.number AND b.step_count > 0
     CROSS JOIN json_each(CASE WHEN b.first_step IS NULL THEN nullif(t.played, '') ELSE (
         WITH RECURSIVE expanded (digit, lines) AS (
             SELECT 0, replace(replace(group_concat(c.lines, ''), char(1), char(93, 10, 91)),
                               char(2), '",-')
             FROM block_rows c
             WHERE c.run_id = b.run_id AND c.number = b.number AND c.first_step >= b.first_step
                   AND c.first_step < b.first_step + b.step_count
             UNION ALL
             SELECT digit + 1, replace(replace(lines, char(11 + digit), digit || ',"'),
                                       char(21 + digit), '",' || digit)
             FROM expanded WHERE digit < 10),
         frames (frame, older, rest) AS (
             SELECT substr(lines, 1, instr(lines, x'0a') - 1), x'',
                    substr(lines, instr(lines, x'0a') + 1)
             FROM (SELECT CAST(lines AS BLOB) AS lines FROM expanded WHERE digit = 10)
             UNION ALL
             SELECT (SELECT CAST(group_concat(CASE
                                WHEN type = 'text' THEN piece
                                WHEN piece < 0 THEN ''
                                WHEN cursor <= length(frame) THEN substr(frame, cursor + 1, -piece)
                                ELSE substr(older, cursor - length(frame) + 1, -piece) END, '')
                                 AS BLOB)
                     FROM (SELECT type, value AS piece,
                                  sum(CASE WHEN type = 'text' THEN length(CAST(value AS BLOB))
                                           WHEN value > 0 THEN value
                                           WHEN value % 2 THEN (value - 1) / 2
                                           ELSE -value / 2 END)
                                      OVER (ROWS UNBOUNDED PRECEDING) AS cursor
                           FROM json_each(CAST(substr(rest, 1, instr(rest, x'0a')) AS TEXT)))),
                    frame, substr(rest, instr(rest, x'0a') + 1)
             FROM frames WHERE instr(rest, x'0a'))
         SELECT '[' || group_concat(frame) || ']' FROM frames) END) s
WHERE r.role = 'live';
