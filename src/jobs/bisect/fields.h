/* Behaviours field by field, for judging merges. They are too large for memory, so each is a file.
 *
 * A field is one part of one scenario, through all its steps: a path in its outcomes, with list
 * positions and numeric keys folded away; the draws with one label; the cuts of disregarded
 * draws; or its status. A golden case is
 * a single field. The first file is the baseline, and the others hold only the scenarios that
 * differ from it. */
#ifndef RT_JOBS_BISECT_FIELDS_H
#define RT_JOBS_BISECT_FIELDS_H

#include "model/compare.h"
#include "os/files.h"

/* A file is a series of rows in rising order, up to one numbered RT_LAST_ROW. Only the process that
 * wrote it reads it. A field is one word: a digest of its name above a digest of its value. */
enum { RT_FIELD_VALUE_BITS = 44, RT_LAST_ROW = RT_MAX_SCENARIOS };

typedef struct {
    uint32_t number, count;
    uint64_t fingerprint;
    uint64_t fields[]; /* rising */
} rt_field_row;

static inline uint64_t rt_field_name(uint64_t field)
{
    return field >> RT_FIELD_VALUE_BITS;
}

static inline size_t rt_field_row_size(const rt_field_row *row)
{
    return sizeof *row + row->count * sizeof *row->fields;
}

/* A digest of the chances and weights of the draws that the options disregard, or 0 if there are
 * none. They may decide what is compared, though no roll has shown it. How often each was drawn,
 * and in which order, plays no part. */
uint64_t rt_disregarded_cuts(const rt_compare_options *options, const rt_trace *trace);

/* Set the first three and zero the rest. */
typedef struct {
    rt_output *output;
    size_t total;             /* of scenarios */
    const uint64_t *baseline; /* the fingerprint of each there; NULL to write the baseline */
    size_t next;
    rt_arena scratch;
} rt_field_writer;

/* Numbers must rise. One that is left out has the fingerprint 0. `trace` is NULL for a case. */
RT_MUST_USE bool rt_field_writer_add(rt_field_writer *writer, size_t number, uint64_t fingerprint,
                                     const rt_compare_options *options, const rt_trace *trace,
                                     rt_error *err);

/* Each of these frees what the writer holds. Only the first leaves a file. */
RT_MUST_USE bool rt_field_writer_finish(rt_field_writer *writer, rt_error *err);
void rt_field_writer_discard(rt_field_writer *writer);

#endif
