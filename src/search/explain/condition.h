/* Conditions on a scenario's input, and the search for the shortest that picks out a group.
 *
 * An input is {"given", "steps"}. A feature is a path into it, where a list stands for any of its
 * items, so a feature may have any number of values in one input. All lives in an arena. */
#ifndef RT_SEARCH_EXPLAIN_CONDITION_H
#define RT_SEARCH_EXPLAIN_CONDITION_H

#include "core/lookup.h"

enum { RT_MAX_CLAUSES = 4, RT_MAX_CHOICES = 3, RT_MAX_FEATURE_DEPTH = 8 };

typedef struct {
    const char *name;                  /* "attacker.strength", "steps[].minute" */
    rt_str keys[RT_MAX_FEATURE_DEPTH]; /* one whose `at` is NULL is a list's items */
    size_t depth;
    bool is_length; /* it is the length of the list at that path */
    bool repeats;   /* some input has several values for it */
} rt_feature;

typedef enum {
    RT_IS,       /* some value is among the constants */
    RT_AT_LEAST, /* some value is */
    RT_AT_MOST,
    RT_IS_NOT, /* no value is the constant */
    RT_ABSENT,
    RT_EQUALS_OTHER, /* these three compare two features */
    RT_BELOW_OTHER,
    RT_AT_MOST_OTHER,
} rt_relation;

typedef struct {
    const rt_feature *feature, *other;
    rt_relation relation;
    rt_value constants[RT_MAX_CHOICES];
    size_t constant_count;
} rt_clause;

/* All its clauses must hold. */
typedef struct {
    rt_clause clauses[RT_MAX_CLAUSES];
    size_t count;
} rt_condition;

/* Writes up to `room` of the feature's values, and returns how many. */
size_t rt_feature_values(const rt_feature *feature, const rt_value *input, rt_value *values,
                         size_t room);

bool rt_clause_holds(const rt_clause *clause, const rt_value *input);
bool rt_condition_holds(const rt_condition *condition, const rt_value *input);

/* Moves the bound of an RT_AT_LEAST or RT_AT_MOST clause just far enough to admit the input. */
void rt_clause_widen(rt_clause *clause, const rt_value *input);

/* Whether shrinking may go from the input `best` to `candidate` and still be true to the condition.
 *
 * A learnt bound is only the furthest value that the sample had, and the true one lies beyond. So a
 * candidate may pass it, but only by about as much again as `best` has. It can then follow the
 * failure to its real edge, and cannot leap to another failure elsewhere. Steps may always go. */
bool rt_condition_allows(const rt_condition *condition, const rt_value *candidate,
                         const rt_value *best);

/* Makes it hold for the input, by widening its bounds and dropping its other clauses as far as is
 * needed. Returns whether it changed. */
bool rt_condition_admit(rt_condition *condition, const rt_value *input);

/* "difficulty = moderate and units >= 5" */
const char *rt_condition_text(rt_arena *arena, const rt_condition *condition);

/* A condition that holds for all of `members` and few of `others`, two lists of inputs. It has no
 * clause if chance alone could explain every one that was found. */
rt_condition rt_condition_learn(rt_arena *arena, const rt_value *members, const rt_value *others);

#endif
