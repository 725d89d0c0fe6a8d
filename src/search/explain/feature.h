/* What a condition can look at.
 *
 * A *point* is one step of one game, at one item of the field that a group is about. It is a member
 * of the group if the builds differ there. A *feature* is a path into what an expression sees of
 * that step. A list on the field's own path means the point's item; any other list gives the
 * feature one value for each of its items, unless a *selector* picks one: a field such as `turn`.
 * All lives in an arena. */
#ifndef RT_SEARCH_EXPLAIN_FEATURE_H
#define RT_SEARCH_EXPLAIN_FEATURE_H

#include "core/array.h"
#include "core/limits.h"
#include "model/expression/expression.h"
#include "search/explain/players.h"

/* A field at the top of a source. */
typedef struct {
    rt_expr_source source;
    rt_str key;
} rt_selector;

/* What a whole number or text picks, as the index of an expression does; or NULL. */
const rt_value *rt_select_child(const rt_value *owner, const rt_value *index);

/* One part of a path. A map whose keys are numbers is taken as a list. */
typedef struct {
    enum { RT_BY_KEY, RT_BY_ITEM, RT_BY_MEMBER, RT_BY_SELECTOR } kind;
    bool is_bound; /* to the point's item */
    rt_str key;
    size_t index;
} rt_feature_part;

typedef struct {
    rt_feature_part at[RT_MAX_CONDITION_DEPTH];
    size_t count;
    rt_selector selector; /* its key is NULL unless one part is by selector */
} rt_feature_path;

/* What features have left unread, for the limits of a condition. */
typedef struct {
    bool fields, items;
} rt_unread;

/* What a group is about. */
typedef struct {
    rt_players players;
    rt_feature_path fields[RT_MAX_PLAYERS]; /* for each player; empty if it is about no field */
    bool reads[RT_EXPR_SOURCES], reads_step, reads_options;
    rt_words changed; /* fields of the outcome on which the builds do not agree */
    rt_words ignored; /* and those that the user disregards */
    rt_unread *unread;
} rt_focus;

/* Sets `fields` from the path of a field that changed for the first player. */
void rt_focus_aim(rt_focus *focus, rt_arena *arena, rt_str path);

rt_feature_path rt_feature_path_mirror(const rt_focus *focus, size_t player, rt_feature_path path,
                                       rt_arena *arena);

/* Whether the first `count` parts name the same field, whatever its items. */
bool rt_feature_paths_start_alike(const rt_feature_path *a, const rt_feature_path *b, size_t count);

typedef struct {
    rt_scope scope;
    size_t player;
    rt_feature_path field; /* with the point's items filled in */
    bool differs;
} rt_point;

typedef RT_ARRAY(rt_point) rt_points;

/* The point of a field that changed. False if that is not the focus's field, for any player. It
 * points into the path. */
bool rt_point_of_change(const rt_focus *focus, const rt_scope *scope, rt_str path, rt_point *point);

/* Adds every point of a step. Where the field has no item, that is one which is bound to nothing.
 */
void rt_points_add_step(rt_points *points, rt_arena *arena, const rt_focus *focus,
                        const rt_scope *scope);

typedef struct {
    rt_expr_source source;
    bool is_step, is_length;
    bool repeats;           /* it goes through a list that is not bound */
    rt_feature_path *paths; /* for each player */
    size_t order;           /* in which it was found */
    bool spans_step;        /* of an outcome: it has the value before the step too */
    const rt_value *offer;  /* or NULL. It tells whether the choice that its path names has this */
} rt_feature;

static inline bool rt_feature_is_bound(const rt_feature *feature)
{
    bool is_bound = false;
    for (size_t i = 0; feature->paths && i < feature->paths->count; i++)
        is_bound |= feature->paths->at[i].is_bound;
    return is_bound;
}

/* NULL if it has none. */
static inline const rt_selector *rt_feature_selector(const rt_feature *feature)
{
    return feature->paths && feature->paths->selector.key.at ? &feature->paths->selector : NULL;
}

/* Ways in which a selector picks nothing. */
typedef struct {
    bool is_absent, is_null, has_wrong_type;
} rt_selector_gaps;

typedef struct {
    rt_value at[RT_MAX_CONDITION_ITEMS]; /* in the first player's terms */
    size_t count;
    bool has_gap;        /* somewhere the field is absent */
    bool is_passed_over; /* as an expression would: its source, or the point's item, is not there */
    rt_selector_gaps selector; /* any of which passes it over */
} rt_feature_values;

/* In step 0, `given` stands in for `before` if `falls_back`. */
void rt_feature_read(const rt_focus *focus, const rt_feature *feature, const rt_point *point,
                     bool falls_back, rt_feature_values *values);

/* As an expression spells it: "before.p1.team[].hp", or "prior(p1.team[].hp)" if it falls back. */
const char *rt_feature_text(rt_arena *arena, const rt_feature *feature, bool falls_back,
                            size_t player);
const char *rt_selector_text(rt_arena *arena, rt_selector selector, bool falls_back);

#endif
