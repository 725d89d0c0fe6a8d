/* Moving runs into, out of and between stores, and making sure of them. A run that arrives is a
 * draft until all of it has been checked, so one that fails leaves nothing behind. */
#ifndef RT_ARCHIVE_ARCHIVE_H
#define RT_ARCHIVE_ARCHIVE_H

#include "core/words.h"
#include "os/files.h"
#include "store/store.h"

/* JSON Lines: a header, and then each trace. The path may be "-". */
RT_MUST_USE bool rt_export(rt_store *store, const rt_run *run, const char *path, rt_error *err);

typedef struct {
    rt_store *store;
    const char *name; /* or NULL, for the one that comes with the run */
    bool replace;
} rt_destination;

/* These two give the run that they stored, with text in the arena. */

/* An export, or traces from real play, from an open file. `path` is for messages. */
RT_MUST_USE bool rt_import(rt_input *input, const char *path, rt_destination to, rt_arena *arena,
                           rt_run *stored, rt_error *err);

typedef struct {
    rt_run run;
    int64_t shards;
} rt_merged;

/* Joins the shards in these stores. `from` is their name, or NULL if there is no doubt of it. */
RT_MUST_USE bool rt_merge(rt_words stores, const char *from, rt_destination to, rt_arena *arena,
                          rt_merged *merged, rt_error *err);

typedef struct {
    const char *message;
    const char *run; /* NULL if it is the file that is damaged */
    bool has_number; /* of the trace that is */
    int64_t number;
} rt_damage;

typedef struct {
    rt_run run;
    int64_t damaged; /* places, of which only the first few are listed */
} rt_verified_run;

typedef struct {
    RT_ARRAY(rt_verified_run) runs;
    RT_ARRAY(rt_damage) damage;
} rt_verification;

/* No names means all runs. Damage is a result, in the arena, and not an error. */
RT_MUST_USE bool rt_verify(rt_store *store, rt_words names, rt_arena *arena,
                           rt_verification *result, rt_error *err);

#endif
