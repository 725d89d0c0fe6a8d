/* Holding how often something happens to the chance that a golden case states. */
#ifndef RT_JOBS_CHECK_CHANCES_H
#define RT_JOBS_CHECK_CHANCES_H

#include "core/chance.h"
#include "input/golden.h"
#include "search/odds/enumerate.h"

#define RT_NOTHING_TO_JUDGE \
    "never put to the test: its list was empty, or the game had no step before"

typedef struct {
    const char *that;
    rt_chance chance; /* the text of a sampled one says so */
} rt_found_chance;

typedef struct {
    rt_enumerated enumerated;
    rt_words flaws;
    RT_ARRAY(rt_found_chance) found; /* for each entry of `chances`, or none */
} rt_chance_findings;

/* NULL, or why `chance`, which came from that enumeration, is not the one stated. */
const char *rt_chance_flaw(rt_arena *arena, const rt_stated_chance *stated,
                           const rt_fraction *chance, const rt_enumerated *enumerated);

/* As a result shows it. */
rt_chance rt_chance_found(rt_arena *arena, const rt_fraction *chance,
                          const rt_enumerated *enumerated);

/* Works out the case's `chances`. All that is found lives in the arena. */
RT_MUST_USE rt_work_end rt_chances_check(rt_runner *build, rt_enumeration_limits limits,
                                         const rt_case *golden, rt_arena *arena,
                                         rt_chance_findings *findings, rt_error *err);

#endif
