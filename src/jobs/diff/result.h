/* The result of `diff`, which `replay` and `bisect` build on. A pair is indexed by RT_BEFORE and
 * RT_AFTER. */
#ifndef RT_JOBS_DIFF_RESULT_H
#define RT_JOBS_DIFF_RESULT_H

#include "core/chance.h"
#include "jobs/result.h"
#include "model/parting.h"
#include "search/explore/explore.h"
#include "search/measure/measure.h"
#include "search/position.h"

/* How one side played an example. */
typedef struct {
    const rt_value *outcomes; /* a list, of the steps that finished */
    const rt_value *notes;    /* for each step, a list of texts; or NULL */
    rt_status status;
    rt_str message, log;   /* each may be empty */
    const rt_value *draws; /* for each step, a list of them in words; or NULL */
    const rt_value *steps; /* with its own moves, or NULL if they are the example's */
} rt_diff_play;

/* The draw that differs. */
typedef struct {
    int64_t step;
    const char *change;   /* in words */
    const char *rolls[2]; /* in words; NULL where it was not rolled */
} rt_diff_draw;

typedef struct {
    const char *scenario; /* the name of the one that it was made from */
    int64_t number;
    uint64_t seed;
    const rt_value *given, *steps; /* the choices that were made are among the steps' input */
    bool has_choices;
    const rt_value *forced; /* a list of [step, label, n, value]; NULL in an older stored result */
    bool shrunk;
    bool hunted;        /* the boundary search found it, near that scenario */
    bool explored;      /* exploring found it, in that scenario's entry */
    bool aimed;         /* aiming did */
    int64_t resumed_at; /* if not 0, `given` is the state that the scenario had before this step */
    int64_t step;       /* the first that differs */
    rt_diff_play sides[2];
    RT_ARRAY(rt_field_change) changes; /* the first few, in that step */
    rt_move_changes moves;             /* for the kind `moves` */
    const rt_diff_draw *draw;          /* or NULL */
    rt_field_filter fields;            /* that were compared */
    double tolerance;                  /* as rt_tolerances_general() */
    rt_words tolerances;               /* all of them, as they were given */
    const rt_parting *parted;          /* or NULL */
    const rt_value *key_steps;         /* as rt_key_steps(), if it is shrunk; or NULL */
    const rt_position *position;       /* or NULL */
    rt_scenario game;                  /* to play it again; a stored result lacks it */
    rt_scenario new_game;              /* by odds, the same with the new side's dice */
    bool has_bots; /* the old side has, so it matters whether they play that game */
} rt_diff_example;

typedef RT_ARRAY(rt_diff_example) rt_diff_examples;

/* What tells a group's scenarios from those on which the sides agree. */
typedef struct {
    const char *text;
    int64_t covers, of;                   /* scenarios of the group */
    int64_t covers_agreeing, of_agreeing; /* and those that agree */
    int64_t covers_steps, of_steps;       /* and steps, if it tells no games apart */
    bool is_partial;                      /* it misses some of the group */
} rt_diff_condition;

/* An option that the new side has gained or lost. */
typedef struct {
    rt_str choice;
    const rt_value *option;
    bool is_gained;
    int64_t count; /* scenarios of the sample that first differ in a step where it is */
} rt_diff_option;

typedef RT_ARRAY(rt_diff_option) rt_diff_options;

/* One value of one field, and its chance on each side. */
typedef struct {
    const char *field;
    const rt_value *value;
    rt_chance chances[2];
    bool is_at_most; /* they are the chances of that value or a lower one */
    int64_t samples; /* that they are shares of; 0 if they are exact */
} rt_diff_odds_row;

typedef RT_ARRAY(rt_diff_odds_row) rt_diff_odds_rows;

/* Lines are the new side's, and files are named from the top of the repository. */
typedef struct {
    const char *file;
    int64_t line;
} rt_diff_line;

typedef struct {
    int64_t line, last_line;
} rt_diff_lines;

/* Where a change is. A deletion has the line after it. */
typedef struct {
    const char *file;
    int64_t line, last_line;
    const char *within; /* its function or entry, or NULL */
} rt_diff_place;

typedef struct {
    rt_diff_place place;
    rt_words lines[2]; /* as text, of which a long one is cut */
} rt_diff_cause;

typedef enum { RT_DIFFERS, RT_AGREES, RT_NEVER_RUN, RT_UNKNOWN_STATUS } rt_change_status;

typedef struct {
    rt_diff_place place;
    rt_change_status status;
    int64_t games;                 /* that ran it */
    RT_ARRAY(rt_diff_lines) unrun; /* those of its lines that never ran, if it has any with code */
    const char *reason;            /* why it is unknown, or NULL */
} rt_diff_change;

typedef RT_ARRAY(rt_diff_change) rt_diff_changes;

/* Scenarios that differ in the same way. */
typedef struct {
    rt_str rule;
    rt_difference_kind kind;
    const char *title;
    rt_words fields;
    rt_diff_options options; /* for the kind `moves`, the commonest first */
    int64_t count;           /* of the sample; 0 if only the boundary search found it */
    double share;            /* of the sample */
    int64_t hunted;          /* how many more the boundary search found */
    int64_t explored;        /* and how many more exploring did */
    int64_t aimed_games;     /* and aiming */
    bool is_aimed;           /* it was found by aiming, and the sample has none of it */
    bool is_tolerated;       /* by --within, so it does not fail the diff */
    bool counts_cuts;        /* a changed chance, of which no effect was shown or ruled out */
    rt_diff_example example;
    const char *file; /* where the example's entry stands in the corpus, or NULL */
    int64_t line;
    const rt_diff_condition *condition; /* or NULL */

    bool knows_edit;
    RT_ARRAY(rt_diff_line) code;    /* the changes that it is put down to */
    RT_ARRAY(rt_diff_cause) causes; /* the same, in full */
    rt_words undone;                /* the places of changes that were undone for it to show */

    bool has_odds;        /* they were looked for, though there may be no rows */
    bool same_odds;       /* outcomes differ seed by seed, but not their odds */
    int64_t same_odds_in; /* in so many scenarios */
    rt_diff_odds_rows odds;

    bool tried_saving;    /* for --save-cases */
    const char *saved_as; /* RULE/ID, or NULL if no case can express it */
    const char *again;    /* the command that repeats it, or NULL */
} rt_diff_group;

typedef RT_ARRAY(rt_diff_group) rt_diff_groups;

/* Of scenarios. */
typedef struct {
    int64_t compared, differing;
    int64_t only[2]; /* that one side alone has */
    int64_t open;    /* that --by-odds could not follow to a verdict */
} rt_diff_counts;

/* What the boundary search did. */
typedef struct {
    int64_t edges, probes, differing;
} rt_diff_boundaries;

/* What aiming did. Steps count on each side. */
typedef struct {
    int64_t games, steps;
} rt_diff_aiming;

/* The steps whose odds --by-odds compared. */
typedef struct {
    int64_t steps;
    int64_t sampled; /* of those, the ones that had too many ways to list */
    int64_t
        partial; /* and those that were listed, but not for every hidden state or endless roll */
} rt_diff_followed;

/* An entry of the --allow file. One that should have matched and did not is a problem instead. */
typedef struct {
    const char *file;
    int64_t line;
    rt_str rule, reason;
    int64_t matches;
} rt_diff_declaration;

typedef struct {
    int64_t declared; /* scenarios that differ only as declared */
    int64_t knock_on; /* those of them that were excused by a declared draw */
    int64_t unjudged; /* those whose rest could not be compared */
    RT_ARRAY(rt_diff_declaration) declarations;
} rt_diff_allowed;

/* Work that ended before it was done. */
typedef struct {
    const char *phase, *cause;
    bool is_of_search; /* so a difference may have been missed; a stored result lacks it */
} rt_diff_cut;

extern const char rt_shrinking_phase[];

typedef struct {
    rt_result head;
    const char *labels[2];
    rt_shard shard;
    rt_diff_counts counts;
    int64_t rejected;             /* by both sides */
    int64_t within_tolerance;     /* that agree, but not exactly */
    rt_diff_groups groups;        /* largest first, but the tolerated last */
    rt_diff_groups shared_faults; /* crashes and time-outs that both sides have */
    rt_measured_list measures;
    rt_problems problems;
    RT_ARRAY(rt_diff_cut) cut_short;
    bool is_partial;                      /* the sample is among them */
    bool has_untried_cuts;                /* so is trying changed chances */
    const rt_diff_boundaries *boundaries; /* NULL if there was no such search */
    const rt_explored *explored;          /* the same */
    const rt_diff_allowed *allowed;       /* NULL without --allow */
    const rt_diff_aiming *aiming;         /* NULL if nothing was aimed */
    const rt_diff_followed *followed;     /* NULL without --by-odds */
    bool knows_edit;
    rt_diff_changes changes;
} rt_diff_result;

extern const rt_schema rt_diff_group_schema, rt_diff_counts_schema, rt_diff_change_schema,
    rt_diff_cut_schema, rt_diff_result_schema;

/* "old" and "new" */
extern const char *const rt_diff_side_names[2];

/* Whether any group, shared faults included, is not tolerated. */
bool rt_diff_has_failing_group(const rt_diff_result *result);

/* The verdict of one that is not ok: "DIFFERENT", "CHANGED" or "FAILED". */
const char *rt_diff_failure_word(const rt_diff_result *result);

/* One line: "12 of 300 scenarios differ (4.0%), in 1 group". */
const char *rt_diff_summary(rt_arena *arena, const rt_diff_result *result);

size_t rt_diff_count_changes(rt_diff_changes changes, rt_change_status status);

/* "1 change never ran, and 2 are unknown"; or NULL if there is none of either. */
const char *rt_diff_unreached(rt_arena *arena, rt_diff_changes changes);

/* "12 scenarios (4.0%)" */
const char *rt_diff_group_size(rt_arena *arena, const rt_diff_group *group);

/* What goes before the name of its scenario: "shrunk from ", "near " and so on, or nothing. */
const char *rt_diff_example_origin(const rt_diff_example *example);

/* Whether its steps are more than the one empty step that a scenario has by default. */
bool rt_diff_example_has_steps(const rt_diff_example *example);

/* A side's outcome in the step that differs, or NULL if it did not finish that step. */
const rt_value *rt_diff_example_outcome(const rt_diff_example *example, int side);

/* What the field that changed held before a step: in the old side's outcome of the step before, or
 * in `given`. NULL if it is not there. */
const rt_value *rt_diff_example_earlier(const rt_diff_example *example,
                                        const rt_field_change *change, size_t step);

#endif
