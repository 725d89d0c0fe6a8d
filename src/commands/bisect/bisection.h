/* A bisect in progress: what the files of this folder share. All lives in the result's arena. */
#ifndef RT_COMMANDS_BISECT_BISECTION_H
#define RT_COMMANDS_BISECT_BISECTION_H

#include "commands/bisect/behaviour.h"
#include "git/checkout.h"
#include "git/history.h"

/* A commit, or a version, which has only an id. */
typedef struct {
    rt_commit commit;
    bool is_tried;
    const rt_behaviour *behaviour; /* NULL if it is untried or unusable */
    bool is_certain;               /* that was seen just now, on a clean build */
    rt_error *failure;             /* why it is unusable */
    const char *log_path;
} rt_revision;

/* Behaviour differs between two revisions, and one of the candidates did it. */
typedef struct {
    rt_revision *before, *after;
    rt_words candidates;
} rt_change;

/* One checkout serves the search, and two hold a change's sides at the same time. */
enum { RT_SEARCH_CHECKOUT = 2 };

typedef struct {
    const rt_bisect *request;
    rt_arena *arena;
    rt_error *err;
    bool has_git;
    rt_git git;
    const char *scratch;
    rt_checkout benches[3];
    const char *setting; /* the commands and the evidence, as text */
    bool forgets, builds_clean;

    const char *old;
    rt_table range; /* the commits that NEW has and OLD has not: no other is ever blamed */
    rt_table revisions;
    rt_change *changes;
    size_t change_count, pinned; /* the second also counts those that were found again */
    int64_t builds, left, began_us;
    const char *doubt; /* why the answer is inconclusive, or NULL */
    bool is_stale;     /* a clean build behaved otherwise than the search had seen */
} rt_bisection;

/* Every function here that returns false or NULL has set `err`, or else `doubt` or `is_stale`. */

/* bench.c: builds a revision, and sets `engine` to run it there. Returns true even if the build
 * fails, and then marks the revision unusable. */
bool rt_bisection_build(rt_bisection *self, rt_revision *revision, int bench, bool *clean,
                        rt_engine *engine);

/* Marks the revision unusable for the reason in `err`, and keeps the log. */
void rt_bisection_set_aside(rt_bisection *self, rt_revision *revision, rt_str log);

/* The folder for temporary files. */
const char *rt_bisection_scratch(rt_bisection *self);

/* trial.c */
rt_revision *rt_bisection_revision(rt_bisection *self, const char *id);
bool rt_bisection_describe(rt_bisection *self, rt_revision *revision);
void rt_bisection_announce(rt_bisection *self, const char *doing, const rt_revision *revision);

/* Finds the revision's behaviour, or that it is unusable, unless that is known. */
bool rt_bisection_try(rt_bisection *self, rt_revision *revision, bool clean);

/* Runs the chosen evidence again, and has doubts unless it gives `expected`. */
bool rt_bisection_repeat(rt_bisection *self, const rt_revision *revision, const rt_engine *engine,
                         const rt_behaviour *expected, const rt_buckets *chosen);

/* The store's memory, under the setting and some more text. With no git, there is none. */
bool rt_bisection_recall(rt_bisection *self, const char *subject, const rt_value **value);
bool rt_bisection_remember(rt_bisection *self, const char *subject, const rt_value *value);

/* search.c: adds the changes along a line whose ends have been tried. */
bool rt_bisection_search(rt_bisection *self, rt_words line);

/* confirm.c: proves a change on clean builds, and gives what changed: "groups" and more. */
const rt_value *rt_bisection_confirm(rt_bisection *self, const rt_change *change);

#endif
