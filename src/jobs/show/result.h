/* The result of `show`: a run, one of its traces, or those that a search found. */
#ifndef RT_JOBS_SHOW_RESULT_H
#define RT_JOBS_SHOW_RESULT_H

#include "jobs/result.h"
#include "jobs/show/game.h"
#include "store/store.h"

/* The traces of one entry of the corpus. */
typedef struct {
    rt_str rule, id;
    int64_t first; /* the number of its first trace */
    int64_t traces, rejected, crashed;
} rt_shown_entry;

typedef struct {
    rt_run run;
    const rt_origin *origin;
    RT_ARRAY(rt_shown_entry) entries;
} rt_shown_run;

typedef struct {
    const char *run;
    int64_t number;
    uint64_t digest;
    rt_shown_game game;
} rt_shown_trace;

/* A game in which an expression holds. */
typedef struct {
    int64_t number;
    const char *scenario;
    int64_t step;  /* the first at which it holds */
    int64_t times; /* at how many */
} rt_shown_match;

typedef struct {
    const char *run, *where;
    int64_t searched, matched;        /* games */
    RT_ARRAY(rt_shown_match) matches; /* perhaps only the first few */
} rt_shown_search;

/* Only one of the three is there. */
typedef struct {
    rt_result head;
    const rt_shown_run *run;
    const rt_shown_trace *trace;
    const rt_shown_search *search;
} rt_show_result;

extern const rt_schema rt_show_result_schema;

#endif
