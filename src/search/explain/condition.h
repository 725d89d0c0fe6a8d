/* A condition that picks out the points of a group: up to three terms joined by `or`, each of up to
 * four clauses joined by `and`. It means what its text means as an expression. */
#ifndef RT_SEARCH_EXPLAIN_CONDITION_H
#define RT_SEARCH_EXPLAIN_CONDITION_H

#include "search/explain/feature.h"

enum { RT_MAX_TERMS = 3, RT_MAX_CLAUSES = 4, RT_MAX_CONSTANTS = 3 };

typedef enum {
    RT_IS,       /* some value is among the constants */
    RT_AT_LEAST, /* some value is */
    RT_AT_MOST,
    RT_IS_NOT,       /* no value is the constant */
    RT_ABSENT,       /* or empty, if it is a length */
    RT_STARTS_WITH,  /* some value does, with the constant's text */
    RT_EQUALS_OTHER, /* these three compare two features */
    RT_BELOW_OTHER,
    RT_AT_MOST_OTHER,
} rt_relation;

typedef struct {
    rt_feature feature, other;
    rt_relation relation;
    rt_value constants[RT_MAX_CONSTANTS];
    size_t constant_count;
    bool falls_back; /* in step 0 it reads `given` in place of `before` */

    /* What it has met, and so must guard against in its text. */
    bool met_gap, met_null;
    rt_selector_gaps met_selectors[2]; /* of the feature, and of the other */
    bool met_wrong_type;               /* where the builds differ. No guard helps against that */
} rt_clause;

typedef struct {
    rt_clause clauses[RT_MAX_CLAUSES];
    size_t count;
} rt_term;

/* It points into the arena that it was learnt in, and into the points that it was learnt from. */
typedef struct {
    const rt_focus *focus;
    rt_term terms[RT_MAX_TERMS];
    size_t count; /* 0 if there is no condition */
} rt_condition;

static inline bool rt_clause_is_bound(const rt_clause *clause)
{
    return clause->relation == RT_AT_LEAST || clause->relation == RT_AT_MOST;
}

/* For a clause of one feature, whose values have been read. */
bool rt_clause_accepts(const rt_clause *clause, const rt_feature_values *values);

/* The same for a clause of two numbers. */
bool rt_clause_accepts_pair(const rt_clause *clause, const rt_value *value, const rt_value *other);

/* Forgets what it has met, and no longer falls back. */
void rt_clause_forget(rt_clause *clause);

/* These stop early, as the expression does, and note what each clause meets. */
bool rt_clause_holds(const rt_focus *focus, rt_clause *clause, const rt_point *point);
bool rt_term_holds(const rt_focus *focus, rt_term *term, const rt_point *point);
bool rt_condition_holds(rt_condition *condition, const rt_point *point);

/* Changes the clause just enough to hold at the point, if moving a bound or falling back does. */
void rt_clause_widen(const rt_focus *focus, rt_clause *clause, const rt_point *point);

/* The same for the term that needs the least. Returns whether the condition then holds. */
bool rt_condition_widen(rt_condition *condition, const rt_point *point);

/* Makes it hold, by also dropping clauses as far as is needed. It may be left with no term. */
void rt_condition_admit(rt_condition *condition, const rt_point *point);

/* Whether shrinking may go from `best` to `candidate` and still be true to the condition.
 *
 * A learnt bound is only the furthest value that the sample had, and the true one lies beyond. So a
 * candidate may pass it, but only by about as much again as `best` has. It can then follow the
 * failure to its real edge, and cannot leap to another failure elsewhere. Steps may always go. */
bool rt_condition_allows(const rt_condition *condition, const rt_point *candidate,
                         const rt_point *best);

/* `given.level = "hard" and do.move = "drink"`, for each player in turn. NULL if no expression can
 * say it. */
const char *rt_condition_text(rt_arena *arena, const rt_condition *condition);

#endif
