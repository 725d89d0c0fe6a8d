/* The end of each stream is kept, and searched again with the next part. */
#include "engine/log_search.h"

enum { CONTEXT_BYTES = 200 }; /* on each side of a match: enough for a file's name and a cause */

void rt_log_search_restart(rt_log_search *search)
{
    search->match = NULL;
    search->recent[RT_LOG_OUTPUT].len = search->recent[RT_LOG_ERRORS].len = 0;
}

/* Where the text first stands, or SIZE_MAX. */
static size_t find(rt_str bytes, rt_str text)
{
    for (const char *at = bytes.at, *end = at + bytes.len;
         (at = memchr(at, text.at[0], (size_t)(end - at))) && (size_t)(end - at) >= text.len; at++)
        if (memcmp(at, text.at, text.len) == 0)
            return (size_t)(at - bytes.at);
    return SIZE_MAX;
}

static void find_first(rt_log_search *search, rt_log_stream stream)
{
    rt_buf *recent = &search->recent[stream];
    size_t kept = CONTEXT_BYTES;
    search->stream = stream;
    search->match_at = SIZE_MAX;
    for (size_t i = 0; i < search->texts.count; i++) {
        rt_str text = rt_str_of(search->texts.at[i]);
        size_t at = find(rt_buf_str(recent), text);
        if (at < search->match_at) {
            search->match = text.at;
            search->match_at = at;
        }
        kept = RT_MAX(kept, CONTEXT_BYTES + text.len);
    }
    if (!search->match && recent->len > kept)
        rt_buf_consume(recent, recent->len - kept);
}

void rt_log_search_feed(rt_log_search *search, rt_log_stream stream, rt_str bytes)
{
    if (search->texts.count == 0 || bytes.len == 0 || (search->match && stream != search->stream))
        return;
    rt_buf *recent = &search->recent[stream];
    rt_buf_add(recent, bytes);
    if (!search->match)
        find_first(search, stream);
    if (search->match)
        recent->len = RT_MIN(recent->len, search->match_at + strlen(search->match) + CONTEXT_BYTES);
}

rt_str rt_log_search_line(const rt_log_search *search)
{
    const rt_buf *recent = &search->recent[search->stream];
    size_t start = search->match_at;
    while (start && search->match_at - start < CONTEXT_BYTES && recent->at[start - 1] != '\n')
        start--;
    rt_str before = {recent->at + start, search->match_at - start};
    if (rt_utf8_valid_length(before) < before.len)
        start = search->match_at;
    rt_str rest = {recent->at + start, recent->len - start}, line = rt_str_take_line(&rest);
    line.len -= line.len && line.at[line.len - 1] == '\r';
    return (rt_str){line.at, rt_utf8_valid_length(line)};
}

const char *rt_log_search_describe(const rt_log_search *search, rt_arena *arena)
{
    return rt_format(arena, "printed \"%s\" (--fail-on-log)\n%.*s", search->match,
                     RT_FMT(rt_log_search_line(search)));
}

void rt_log_search_free(rt_log_search *search)
{
    rt_buf_free(&search->recent[RT_LOG_OUTPUT]);
    rt_buf_free(&search->recent[RT_LOG_ERRORS]);
}
