/* What behaviour is judged by: golden cases, or the scenarios of a source. Its files are read once.
 */
#ifndef RT_JOBS_BISECT_EVIDENCE_H
#define RT_JOBS_BISECT_EVIDENCE_H

#include "jobs/bisect/trial.h"
#include "jobs/check/check.h"
#include "jobs/diff/result.h"
#include "model/compare.h"
#include "search/measure/measure.h"
#include "search/source.h"

typedef struct {
    const rt_check *check; /* its suite and selection; or NULL */
    rt_trials *trials;     /* that go with those cases; they grow from one search to the next */
    rt_source *source;
    rt_diff_examples
        *examples;   /* games beyond a corpus, which grow likewise; the source ends with them */
    int64_t explore; /* steps, or 0 */
    const rt_corpus *ranges; /* for shrinking, or NULL */
    rt_compare_options compare_options;
    bool by_odds; /* a change counts only if a diff by odds shows it */
    double effort;
    rt_measures measures; /* if there are any, only they count; they have limits */
} rt_evidence;

/* The corpus alone, since only its games count for a share. It is zeroed if there is none. The
 * caller frees it. */
static inline rt_source rt_evidence_corpus(const rt_evidence *evidence)
{
    const rt_corpus *corpus = evidence->check ? NULL : evidence->source->corpus;
    rt_source source = corpus ? rt_source_of_corpus(corpus) : (rt_source){0};
    source.pins = corpus ? evidence->source->pins : NULL;
    return source;
}

/* How many scenarios or cases it has. */
static inline size_t rt_evidence_size(const rt_evidence *evidence)
{
    return evidence->check ? evidence->check->suite->count : (size_t)evidence->source->total;
}

#endif
