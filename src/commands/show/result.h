/* The result of `show`: a run, or one of its traces. */
#ifndef RT_COMMANDS_SHOW_RESULT_H
#define RT_COMMANDS_SHOW_RESULT_H

#include "report/result.h"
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
    rt_str rule, entry;
    int64_t index;
    uint64_t seed;
    const rt_value *given, *steps;
    rt_status status;
    rt_str message;           /* may be empty */
    const rt_value *played;   /* draws and outcomes, as the digest covers them */
    RT_ARRAY(rt_words) rolls; /* for each step that ran, its draws in words */
    const rt_value *outcomes; /* of those that finished; the JSON has them in `played` alone */
    const rt_value *notes, *forced; /* NULL if it has none */
} rt_shown_trace;

/* One of the two is NULL. */
typedef struct {
    rt_result head;
    const rt_shown_run *run;
    const rt_shown_trace *trace;
} rt_show_result;

extern const rt_schema rt_show_result_schema;

#endif
