-- Each check in which a case's status changed from the time before, on the same engine.
SELECT check_id, created, engine, case_name, was, status
FROM (SELECT *, lag(status) OVER (PARTITION BY engine, case_name ORDER BY check_id) AS was
      FROM results)
WHERE was != status
ORDER BY check_id, case_name;
