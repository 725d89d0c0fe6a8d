/* Playing the games of one rule's corpus on one engine, and counting what they show of its
 * properties. */
#ifndef RT_JOBS_CHECK_GAMES_H
#define RT_JOBS_CHECK_GAMES_H

#include "jobs/check/state.h"
#include "run/budget.h"
#include "run/confirm.h"
#include "search/reload.h"

/* A game that shows something, and the entry that made it. */
typedef struct {
    rt_example example;
    const rt_entry *entry; /* NULL while there is none */
    bool is_explored;
    bool is_given; /* by --example */
    bool is_shrunk, is_out_of_budget;
    const char *gave_up;   /* NULL, or what ended shrinking before its budget did */
    rt_reload_cause cause; /* for RULE/save-and-load */
} rt_witness;

/* The games of one entry that crash at one place, or that time out. */
typedef struct {
    rt_str key;
    rt_witness witness;
} rt_game_fault;

typedef struct {
    rt_verdict *verdict;
    int64_t games, steps; /* that it is about, explored ones among them */
    int64_t held, missed; /* steps; or loads, for RULE/save-and-load */
    int64_t games_held, games_broken;
    bool is_in_error;    /* it could not be evaluated in some game */
    rt_words flaws;      /* of RULE/save-and-load */
    const char *unsaved; /* the same: why some of its games have no whole state, or NULL */
    size_t broken_at;    /* the step, in the witness */
    rt_witness witness;  /* the shortest game that breaks it; or else one where `sometimes` holds */
} rt_property_tally;

/* Set the first part and zero the rest. */
typedef struct {
    const rt_check *check;
    rt_runner build;
    rt_str rule;
    RT_ARRAY(rt_property_tally) tallies;

    rt_pool *loader; /* for RULE/save-and-load */
    rt_rule_coverage coverage;
    RT_ARRAY(rt_game_fault) faults;
    RT_ARRAY(rt_observation) observations; /* an even part of the games, to be played again */
} rt_games;

/* The steps that work beyond a property's games may take. */
static inline int64_t rt_tally_budget(const rt_games *games, const rt_property_tally *tally,
                                      double effort)
{
    return rt_extra_steps(tally->steps, tally->games, rt_runner_starts_often(&games->build),
                          effort);
}

/* Plays the entries that any of the properties is about, explores them if the check says so, and
 * tests saving and loading. */
RT_MUST_USE bool rt_games_play(rt_games *games, rt_error *err);
void rt_games_free(rt_games *games);

#endif
