-- Every die that was rolled: how often, and its mean beside that of a fair one.
SELECT run, label, lo, hi, count(*) AS rolls, round(avg(value), 2) AS mean, (lo + hi) / 2.0 AS fair
FROM draws
GROUP BY run, label, lo, hi
ORDER BY run, label, lo, hi;
