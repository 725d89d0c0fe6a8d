/* The search for dice that fit one step, after one history.
 *
 * An attempt is one run of the step. Its forks are the draws and choices that the log leaves free.
 * Each next attempt is an earlier one with another branch at one fork, and all other dice kept, so
 * that what already fits stays. Given time, that reaches every way; but only listing proves it. */
#ifndef RT_SEARCH_FOLLOW_ATTEMPTS_H
#define RT_SEARCH_FOLLOW_ATTEMPTS_H

#include "core/table.h"
#include "search/follow/history.h"

typedef struct rt_attempt rt_attempt;

/* What the steps of one game share. Set the first two, and give `labels` the arena. */
typedef struct {
    rt_arena *arena; /* for all attempts */
    const rt_log *log;
    rt_table labels; /* to what changing such a fork has done so far */
    size_t forks;    /* that are held */
} rt_attempt_memory;

/* More of the log counts from now on, so a fork that has had no effect may have one. */
void rt_attempt_memory_see_more(rt_attempt_memory *memory);

enum { RT_MISFIT_TIERS = 4 };

/* Start with `{.step = step}`. */
typedef struct {
    size_t step;
    RT_ARRAY(rt_attempt *) all;
    rt_table by_dice, by_result;
    double nearest;                   /* the least distance of any */
    int64_t changes[RT_MISFIT_TIERS]; /* made to attempts with so many deviations */
} rt_attempts;

/* An attempt to be: `base` with another branch at a fork. With no base, it is the first. */
typedef struct {
    rt_attempt *base;
    size_t fork;
    int64_t branch;
    double doubt; /* 0 if it is promising, and about 1 once all that promised has been tried */
} rt_proposal;

/* False if every change of every attempt has been tried. */
bool rt_attempts_propose(rt_attempts *self, rt_attempt_memory *memory, rt_proposal *proposal);

/* Has a step roll and choose as the attempt did, but for the change if that is not NULL. */
void rt_attempt_pin(const rt_attempt *attempt, const rt_proposal *change, rt_arena *arena,
                    rt_script_step *step);

const rt_attempt *rt_attempts_add(rt_attempts *self, rt_attempt_memory *memory,
                                  rt_proposal proposal, const rt_way *way, const rt_misfit *misfit);

/* Adds the names of its forks, while there are fewer than `most`. */
void rt_attempt_add_labels(const rt_attempt *attempt, rt_arena *arena, rt_words *labels,
                           size_t most);

/* The change that made an attempt fit in another way has made no difference to a later step. The
 * second tells how often that was so of changes to the same fork. */
void rt_attempt_note_idle(const rt_attempt *attempt);
double rt_attempt_idleness(const rt_attempt *attempt);

double rt_attempt_distance(const rt_attempt *attempt);
/* Whether two have the same forks and deviations, so that what came before made no difference. */
bool rt_attempts_look_alike(const rt_attempt *a, const rt_attempt *b);
/* How many ways the step would have if all forked as this one does. */
double rt_attempt_width(const rt_attempt *attempt);

#endif
