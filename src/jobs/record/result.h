/* The result of `record`. */
#ifndef RT_JOBS_RECORD_RESULT_H
#define RT_JOBS_RECORD_RESULT_H

#include "jobs/result.h"
#include "search/explore/explore.h"
#include "store/store.h"

typedef struct {
    int64_t rejected, crashed, timed_out;
} rt_record_counts;

/* What became of the scenarios of one entry of the corpus. */
typedef struct {
    rt_str rule, id;
    int64_t traces;
    rt_record_counts counts;
    bool has_rejection;
    rt_str rejection; /* the message of the first */
} rt_record_entry;

/* A crash or a time-out. */
typedef struct {
    const char *scenario;
    int64_t number;
    rt_status status;
    rt_str message, log;
} rt_record_fault;

typedef struct {
    rt_result head;
    rt_run run; /* it is incomplete if any scenario timed out */
    rt_record_counts counts;
    int64_t rechecked;
    const rt_explored *explored; /* or NULL */
    RT_ARRAY(rt_record_entry) entries;
    RT_ARRAY(rt_record_fault) faults; /* the first few */
} rt_record_result;

extern const rt_schema rt_record_result_schema;

#endif
