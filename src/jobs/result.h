/* What the results of all commands share.
 *
 * A result is a plain struct whose first member is an rt_result, and all that it points to lives in
 * one arena. Every report is drawn from it and from nothing else, so they all agree, and a result
 * that comes back from the store is reported like a fresh one. */
#ifndef RT_JOBS_RESULT_H
#define RT_JOBS_RESULT_H

#include "core/schema.h"

typedef struct {
    const char *command; /* NULL in a result that is part of another */
    bool ok;
    const char *message; /* or NULL */
    rt_words notes;
    const char *commit, *created; /* NULL unless it comes from the store */
} rt_result;

/* Something other than a case or a difference that fails a command. */
typedef struct {
    const char *message; /* its first line serves as a title */
    const char *file;    /* or NULL */
    int64_t line;
    bool has_log; /* an engine is to blame, though its log may be empty */
    rt_str log;
    rt_str case_name;    /* if it is a stale known failure */
    bool is_declaration; /* a declared change that matches nothing, with these three */
    rt_str rule, reason;
    int64_t matches;
} rt_problem;

typedef RT_ARRAY(rt_problem) rt_problems;

extern const rt_schema rt_result_schema, rt_problem_schema;

/* The first row of a result's table. */
#define RT_RESULT_HEAD(owner)                                  \
    {                                                          \
        RT_FIELD_OF(owner, head, rt_result), .flattened = true \
    }

/* Returns the new problem, for the caller to add its place. */
rt_problem *rt_problems_add(rt_arena *arena, rt_problems *problems, const char *format, ...)
    RT_PRINTF(3, 4);

/* Adds a copy of an engine's error, with its log. */
void rt_problems_add_error(rt_arena *arena, rt_problems *problems, const rt_error *err);

#endif
