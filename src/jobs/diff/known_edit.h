/* What a diff knows of the edit from its old side to its new. A pair is indexed by RT_BEFORE and
 * RT_AFTER. */
#ifndef RT_JOBS_DIFF_KNOWN_EDIT_H
#define RT_JOBS_DIFF_KNOWN_EDIT_H

#include "code/edit.h"
#include "engine/engine.h"
#include "git/checkout.h"

/* How to make the new side anew, in a checkout of its own. */
typedef struct {
    const rt_git *git;
    rt_build_request build;
    rt_engine engine; /* whose command is yet to be moved there */
    int64_t *builds;  /* counts them, or NULL */
} rt_rebuild;

/* It lives in the arena of its rule files, and borrows the rest. */
typedef struct {
    rt_code_edit edit;
    const rt_rule_files *rule_files;
    const rt_git *git;         /* NULL if the edit comes from a patch */
    const rt_rebuild *rebuild; /* or NULL */
    rt_watch *watches[2];      /* NULL for a side that is no engine */
    bool must_be_reached;
} rt_known_edit;

/* Has a side's engine, which is yet to start, watch the changes. `checkout` is the folder that it
 * runs in, or NULL for the work tree. */
void rt_known_edit_watch(rt_known_edit *known, int side, const char *checkout, rt_engine *engine);

/* Whether a side has loaded the other's copy of a file, or the work tree's in place of its own. */
bool rt_known_edit_is_shared(const rt_known_edit *known, int side, size_t file);

/* Fails if that is so of a file that both sides should have, since any change to it would agree. */
RT_MUST_USE bool rt_known_edit_check(const rt_known_edit *known, const char *const labels[2],
                                     rt_error *err);

#endif
