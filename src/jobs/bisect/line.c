/* Halving a line. */
#include "jobs/bisect/line.h"

rt_need rt_known_require(rt_known known, size_t commit)
{
    int value = rt_known_value(known, commit);
    return (rt_need){commit, value == RT_UNTRIED || value == RT_UNCOMPARED};
}

rt_need rt_line_middle(rt_known known, rt_commits line, rt_span span)
{
    rt_need need = {0};
    size_t longest = 0;
    for (size_t i = span.lo + 1, start = i; i <= span.hi; i++) {
        if (known.behaviours[line.at[i]] == RT_UNTRIED)
            continue;
        if (i - start > longest) {
            longest = i - start;
            need.commit = line.at[start + (longest - 1) / 2];
        }
        need.among += i - start;
        start = i + 1;
    }
    return need;
}

rt_need rt_line_next_change(rt_known known, rt_commits line, rt_span *span)
{
    int old = rt_known_value(known, line.at[span->hi]);
    for (span->lo = span->hi++; span->hi < line.count; span->hi++) {
        int value = rt_known_value(known, line.at[span->hi]);
        if (value == RT_UNCOMPARED)
            return rt_known_require(known, line.at[span->hi]);
        if (value == old)
            span->lo = span->hi;
        else if (value >= 0)
            return rt_line_middle(known, line, *span);
    }
    return (rt_need){0};
}
