/* Building the revisions of a history, and keeping the logs of those that are unusable. */
#ifndef RT_JOBS_BISECT_BUILDER_H
#define RT_JOBS_BISECT_BUILDER_H

#include "git/checkout.h"
#include "git/history.h"
#include "jobs/bisect/request.h"

/* A commit, or a version, which has only an id. */
typedef struct {
    rt_commit commit;
    int behaviour;           /* its number, RT_UNTRIED or RT_UNUSABLE */
    bool is_certain;         /* that was seen just now, on a clean build */
    const rt_error *failure; /* why it is unusable */
    const char *log_path;
} rt_revision;

/* Two checkouts, RT_BEFORE and RT_AFTER, hold a change's sides at the same time. Two more keep the
 * start of a stretch and the new end, so that aiming can use builds that were made anyway. */
enum { RT_SEARCH_CHECKOUT = 2, RT_START_CHECKOUT, RT_END_CHECKOUT, RT_CHECKOUTS };

typedef struct {
    bool is_clean;
    rt_engine engine;   /* which runs that build */
    const char *folder; /* of its checkout, or NULL */
} rt_built;

typedef struct {
    rt_checkout checkout;
    const char *id; /* of the revision whose clean build it holds, or NULL */
    rt_built built;
} rt_build_place;

/* Set the first four and zero the rest. */
typedef struct {
    const rt_bisect *request;
    const rt_git *git; /* NULL for versions */
    rt_arena *arena;
    int64_t began_us;
    int64_t builds;
    rt_build_place places[RT_CHECKOUTS];
    const char *scratch;
} rt_builder;

/* Tells the user what is about to be done. */
void rt_builder_announce(const rt_builder *builder, const char *doing, const rt_revision *revision,
                         size_t left);

/* "0a1b2c3d4e (its subject)", or a version. */
const char *rt_builder_name(const rt_builder *builder, const rt_revision *revision);

/* A failed build is no error: it sets the revision's `failure`, which a good one clears. */
RT_MUST_USE bool rt_builder_build(rt_builder *builder, rt_revision *revision, int checkout,
                                  bool clean, rt_built *built, rt_error *err);

/* Whether a clean build of the revision stands in that checkout. */
bool rt_builder_holds(const rt_builder *builder, const rt_revision *revision, int checkout);

/* Gives that build, or else makes one. */
RT_MUST_USE bool rt_builder_provide(rt_builder *builder, rt_revision *revision, int checkout,
                                    rt_built *built, rt_error *err);

/* Two checkouts exchange their numbers, and nothing moves on the disk. */
void rt_builder_swap(rt_builder *builder, int checkout, int other);

/* Sets the revision's `failure`, and keeps the log. */
void rt_builder_set_aside(rt_builder *builder, rt_revision *revision, const rt_error *failure,
                          rt_str log);

/* The path of a temporary file with this name. */
RT_MUST_USE const char *rt_builder_scratch_file(rt_builder *builder, const char *name,
                                                rt_error *err);

#endif
