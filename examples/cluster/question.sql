-- Which requests did one host send that no other host stored, and what did that host say last?
SELECT host, missing, first_missing, last_words
FROM (
    SELECT destination AS host, count() AS missing, min(request) AS first_missing
    FROM (
        SELECT toUInt64OrZero(extract(msg, '[0-9]+')) AS request,
               max(extract(msg, 'sent to (.*)')) AS destination
        FROM events
        WHERE format LIKE 'request %'
        GROUP BY request
        HAVING countIf(func = 'run_store') = 0
    )
    GROUP BY destination
)
ANY LEFT JOIN (
    SELECT host, argMax(msg, ns) AS last_words FROM events WHERE kind = 'log' GROUP BY host
) USING host
ORDER BY host
