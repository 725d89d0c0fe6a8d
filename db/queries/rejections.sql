-- Why scenarios were rejected or crashed, commonest first.
SELECT run, rule, entry, status, message, count(*) AS traces
FROM traces
WHERE status != 'ok'
GROUP BY run, rule, entry, status, message
ORDER BY traces DESC;
