/* Moving runs into, out of and between stores, and making sure of them. A run that arrives is a
 * draft until all of it has been checked, so one that fails leaves nothing behind. */
#ifndef RT_ARCHIVE_ARCHIVE_H
#define RT_ARCHIVE_ARCHIVE_H

#include "core/words.h"
#include "os/files.h"
#include "store/store.h"

enum { RT_EXPORT_FORMAT = 1 };

/* JSON Lines: a header, and then each trace. The path may be "-". */
bool rt_export(rt_store *store, const rt_run *run, const char *path, rt_error *err);

typedef struct {
    rt_store *store;
    const char *name; /* or NULL, for the one that comes with the run */
    bool replace;
} rt_destination;

/* These two add what rt_run_describe() does, and "run". */

/* An export, or traces from real play, from an open file. `path` is for messages. */
bool rt_import(rt_input *input, const char *path, rt_destination to, rt_doc result, rt_error *err);

/* Joins the shards in these stores. `from` is their name, or NULL if that is plain. */
bool rt_merge(rt_words stores, const char *from, rt_destination to, rt_doc result, rt_error *err);

/* Adds "ok", "runs", and "damage": [{"run", "number", "message"}]. No names means all runs. */
bool rt_verify(rt_store *store, rt_words names, rt_doc result, rt_error *err);

#endif
