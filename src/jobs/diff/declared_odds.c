/* A declared draw counts as if each of its branches were as likely as the others. So its chance may
 * change, and what follows from each branch may not. */
#include "jobs/diff/declared_odds.h"

#include "input/pattern.h"

#include <inttypes.h>

typedef struct {
    rt_declared_odds *all;
    const rt_declaration *declaration;
    rt_scope scope; /* with the way's own outcome */
    rt_arena *arena;
    rt_buf path;
} application;

/* `path` is that of a field, and may be empty. */
static bool holds(application *self, const rt_scope *scope, rt_str path)
{
    const rt_declaration *declaration = self->declaration;
    rt_declared_odds *all = self->all;
    bool is_true = !declaration->when || rt_pattern_matches(declaration->when, all->game->given);
    if (declaration->condition) {
        rt_expr_result result =
            rt_expr_judge_change(declaration->condition, scope, path, self->arena);
        if (result.status == RT_EXPR_ERROR && !all->error) {
            all->at_fault = declaration;
            all->error =
                rt_format(self->arena, "in step %" PRId64 ", %s", scope->step, result.message);
        }
        is_true = rt_expr_is_true(result);
    }
    all->is_used[declaration - all->allowance->at] |= is_true;
    return is_true;
}

static bool names_field(const rt_declaration *declaration, rt_str path)
{
    for (size_t i = 0; i < declaration->fields.count; i++)
        if (rt_field_covers(declaration->fields.at[i], path))
            return true;
    return false;
}

/* NULL if all of it is declared. A condition on the items of a list is judged for each. */
static const rt_value *undeclared_part(application *self, const rt_value *value)
{
    const rt_expr *condition = self->declaration->condition;
    const rt_str path = rt_buf_str(&self->path);
    bool is_named = path.len && names_field(self->declaration, path);
    bool binds_items =
        value->type == RT_LIST && condition &&
        rt_expr_is_bound_by(condition, rt_str_of(rt_format(self->arena, "%.*s[0]", RT_FMT(path))));
    if (is_named && !binds_items && holds(self, &self->scope, path))
        return NULL;
    if (value->type < RT_LIST)
        return value;
    rt_value *rest = rt_value_new(self->arena, value->type);
    for (size_t i = 0; i < value->count; i++) {
        bool is_map = value->type == RT_MAP;
        size_t len = is_map ? rt_path_push_key(&self->path, value->members[i].key)
                            : rt_path_push_index(&self->path, i);
        const rt_value *part =
            undeclared_part(self, is_map ? value->members[i].value : value->items[i]);
        self->path.len = len;
        if (!is_map)
            rt_list_add(self->arena, rest, part ? part : rt_value_new(self->arena, RT_NULL));
        else if (part)
            rt_map_append(self->arena, rest, value->members[i].key, part);
    }
    return rest;
}

static bool names_move(const rt_declaration *declaration, rt_str name)
{
    for (size_t i = 0; i < declaration->moves.count; i++)
        if (rt_glob_match(rt_str_of(declaration->moves.at[i]), name))
            return true;
    return false;
}

/* Returns whether the way was refused for a declared move that the side does not offer. */
static bool drop_options(application *self, rt_way *way)
{
    const rt_value *options = way->step.options;
    rt_value *rest = rt_value_new(self->arena, RT_MAP);
    bool lacks_move = false;
    for (size_t i = 0; options && i < options->count; i++) {
        const rt_member *it = &options->members[i];
        if (names_move(self->declaration, it->key) && holds(self, &self->scope, (rt_str){0}))
            lacks_move |= way->is_rejected && !rt_map_get(way->step.choices, it->key);
        else
            rt_map_append(self->arena, rest, it->key, it->value);
    }
    way->step.options = rest;
    return lacks_move;
}

static void even_out_draws(application *self, const rt_way *way, rt_fraction *chance)
{
    const rt_compare_options declared = {.ignored_draws = self->declaration->draws};
    for (size_t i = 0; i < way->step.draw_count && declared.ignored_draws.count; i++) {
        const rt_draw *draw = &way->step.draws[i];
        int64_t first, last;
        if (!rt_compare_ignores_draw(&declared, draw->label) ||
            !holds(self, &self->scope, (rt_str){0}))
            continue;
        rt_draw_branch_bounds(draw, rt_draw_branch_taken(draw), &first, &last);
        rt_fraction_scale(self->arena, chance, (uint64_t)(draw->hi - draw->lo + 1),
                          (uint64_t)(last - first + 1));
        rt_fraction_scale(self->arena, chance, 1, (uint64_t)rt_draw_branch_count(draw));
    }
}

/* An ending may be declared for the last step that both played, or for the one after. */
static bool declares_stop(application *self, const rt_way *way)
{
    size_t step = self->all->step;
    if (way->is_rejected)
        return self->declaration->rejections && holds(self, &self->scope, (rt_str){0});
    const rt_scope before = rt_game_scope(self->all->game, step - (step > 0));
    return self->declaration->endings &&
           (holds(self, &before, (rt_str){0}) || holds(self, &self->scope, (rt_str){0}));
}

void rt_declared_odds_view(void *context, int side, rt_way *way, rt_fraction *chance,
                           rt_arena *arena)
{
    rt_declared_odds *all = context;
    application self = {.all = all, .scope = rt_game_scope(all->game, all->step), .arena = arena};
    (void)side;
    if (way->step.outcome)
        self.scope.sources[RT_IN_OUTCOME] = way->step.outcome;
    RT_FOR_EACH (rt_declaration, declaration, *all->allowance) {
        if (!rt_str_equal(declaration->rule, all->game->trace->scenario.rule))
            continue;
        self.declaration = declaration;
        even_out_draws(&self, way, chance);
        if (drop_options(&self, way) || (!way->step.outcome && declares_stop(&self, way)))
            *chance = (rt_fraction){0};
        if (way->step.outcome && declaration->fields.count)
            way->step.outcome = undeclared_part(&self, way->step.outcome);
    }
    rt_buf_free(&self.path);
}

bool rt_declaration_shows_in(const rt_declaration *declaration, const rt_odds_contrast *contrast)
{
    bool shows = declaration->fields.count == 0 || contrast->fields.count == 0;
    for (size_t i = 0; i < contrast->fields.count; i++)
        shows |= names_field(declaration, rt_str_of(contrast->fields.at[i]));
    RT_FOR_EACH (rt_event_odds, it, contrast->events)
        shows |= names_field(declaration, rt_str_of(it->field));
    return shows || declaration->moves.count || declaration->rejections || declaration->endings;
}

bool rt_declared_odds_admit_state(const rt_declared_odds *self, rt_str state, const rt_filter *new,
                                  rt_arena *arena)
{
    rt_compare_options options = new->log->compared;
    options.fields = (rt_field_filter){0};
    for (size_t i = 0; i < self->allowance->count; i++)
        for (size_t k = 0; self->is_used[i] && k < self->allowance->at[i].fields.count; k++)
            rt_words_add(arena, &options.fields.ignored, self->allowance->at[i].fields.at[k]);
    const rt_value *old = rt_json_parse(arena, state);
    bool has_state = false;
    RT_FOR_EACH (rt_hidden_state, from, new->kept) {
        RT_FOR_EACH (rt_listed_way, it, from->listing->ways) {
            has_state |= it->way.step.outcome != NULL;
            if (it->way.state.len &&
                rt_outcomes_agree(&options, old, rt_json_parse(arena, it->way.state), arena))
                return true;
        }
    }
    /* A side that has lost the move has played no step, so it is the state before that must agree.
     */
    const rt_history *before = new->kept.at->history;
    return !has_state &&
           (!before || (self->state_before.len && before->state.len &&
                        rt_outcomes_agree(&options, rt_json_parse(arena, self->state_before),
                                          rt_json_parse(arena, before->state), arena)));
}
