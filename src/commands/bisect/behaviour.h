/* The behaviour of one build on the evidence, boiled down to a fixed number of digests.
 *
 * Each scenario or case falls into one bucket, so comparing two behaviours tells not only whether
 * they differ but roughly where. That is how the changes of a branch are told from its merge's. */
#ifndef RT_COMMANDS_BISECT_BEHAVIOUR_H
#define RT_COMMANDS_BISECT_BEHAVIOUR_H

#include "commands/bisect/bisect.h"

enum { RT_BUCKETS = 512 };

/* A set of buckets. */
typedef struct {
    bool has[RT_BUCKETS];
} rt_buckets;

typedef struct {
    uint64_t digests[RT_BUCKETS];
    bool has_substance; /* something was played, and not all was rejected or absent */
    bool timed_out;
    bool nondeterministic; /* the engine showed that it is not deterministic */
    const rt_check *check; /* the verdicts, if golden cases have just been judged */
} rt_behaviour;

rt_buckets rt_buckets_all(void);
size_t rt_buckets_count(const rt_buckets *buckets);

/* Those of `among` in which the two differ. */
rt_buckets rt_behaviour_changes(const rt_behaviour *a, const rt_behaviour *b,
                                const rt_buckets *among);

/* Runs the evidence in the chosen buckets on fresh processes. NULL on error. */
const rt_behaviour *rt_behaviour_observe(const rt_evidence *evidence, const rt_engine *engine,
                                         const rt_buckets *chosen, rt_arena *arena, rt_error *err);

/* For the store, and back. The second gives NULL for what is no behaviour. */
const rt_value *rt_behaviour_describe(rt_arena *arena, const rt_behaviour *behaviour);
const rt_behaviour *rt_behaviour_restore(rt_arena *arena, const rt_value *description);

/* A value that is equal for two pieces of evidence only if they judge alike. */
const rt_value *rt_evidence_identity(const rt_evidence *evidence, rt_arena *arena);

#endif
