/* Looking for the texts of --fail-on-log in all that one process prints, as it comes in parts. */
#ifndef RT_ENGINE_LOG_SEARCH_H
#define RT_ENGINE_LOG_SEARCH_H

#include "core/words.h"

/* They are searched apart, so that neither can split a match in the other. */
typedef enum { RT_LOG_OUTPUT, RT_LOG_ERRORS, RT_LOG_STREAMS } rt_log_stream;

/* A zeroed one looks for nothing. */
typedef struct {
    rt_words texts;    /* borrowed; none is empty */
    const char *match; /* the first of them to be printed, or NULL */
    rt_log_stream stream;
    size_t match_at;               /* in the recent bytes of that stream */
    rt_buf recent[RT_LOG_STREAMS]; /* after a match, the bytes around it */
} rt_log_search;

/* For a new process. */
void rt_log_search_restart(rt_log_search *search);
void rt_log_search_feed(rt_log_search *search, rt_log_stream stream, rt_str bytes);
/* The line with the match, or that part of a long one, as far as it is UTF-8. It lasts until the
 * search is next used. */
rt_str rt_log_search_line(const rt_log_search *search);
/* What completes "the engine ...", for a search that has a match. */
const char *rt_log_search_describe(const rt_log_search *search, rt_arena *arena);
void rt_log_search_free(rt_log_search *search);

#endif
