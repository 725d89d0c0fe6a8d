/* When a declared draw falls differently, all that follows may differ, and an undeclared change
 * could hide there. So such scenarios are run again, with the draw forced on one side to fall as it
 * did on the other. What still differs then is no effect of that draw. */
#include "commands/diff/comparison.h"

#include "core/dice.h"

#include <inttypes.h>

enum { MOST_FORCED = 64, MOST_REPORTED = 8, GIVEN_BYTES = 300 };

typedef struct {
    rt_comparison *comparison;
    rt_reader *readers[2]; /* for the sides that are runs */
    rt_arena arena;        /* for one scenario */
    rt_scenario scenario;
    rt_buf forced[2]; /* lists that are still open */
    rt_trace traces[2];
    rt_table reported; /* keys of groups */
    rt_buf key;
} auditor;

static bool fetch(auditor *self, int side, rt_error *err)
{
    rt_pool *pool = self->comparison->request->sides[side].pool;
    rt_scenario scenario = self->scenario;
    const rt_trace *trace = NULL;
    const rt_stored *stored;
    if (self->forced[side].len)
        scenario.forced =
            rt_str_of(rt_format(&self->arena, "%s]", rt_buf_cstr(&self->forced[side])));
    if (pool)
        trace = rt_pool_run(pool, &scenario, err);
    else if (!rt_reader_find(self->readers[side], &scenario, &stored, err))
        return false;
    else if (!stored)
        return rt_bad_input(err, "a run was deleted while it was being read");
    else
        trace = &stored->trace;
    if (trace)
        self->traces[side] = rt_trace_copy(&self->arena, trace);
    return trace != NULL;
}

/* A value that gives `draw` the result that `model` had, if there is one. */
static bool find_like_value(const rt_draw *draw, const rt_draw *model, int64_t *value)
{
    *value = model->value;
    if (!draw->cuts || !model->cuts)
        return draw->lo <= *value && *value <= draw->hi;
    int64_t last;
    if (draw->cut_count == model->cut_count)
        rt_draw_branch_bounds(draw, rt_draw_branch_taken(model), value, &last);
    return draw->cut_count == model->cut_count;
}

/* Returns the side on which the draw is now forced, or -1 if it can be on neither. */
static int force_alike(auditor *self, const rt_draw_change *change)
{
    for (int side = RT_AFTER; side >= RT_BEFORE; side--) {
        const rt_pool *pool = self->comparison->request->sides[side].pool;
        const rt_draw *draw = change->draws[side];
        int64_t value;
        if (!pool || rt_pool_greeting(pool)->own_dice ||
            !find_like_value(draw, change->draws[!side], &value))
            continue;
        rt_buf_puts(&self->forced[side], self->forced[side].len ? "" : "[");
        rt_forced_write(&self->forced[side],
                        (rt_forced){(uint32_t)change->step, draw->n, draw->label, value});
        return side;
    }
    return -1;
}

static void report(auditor *self, const rt_declaration *declaration, const rt_difference *found)
{
    rt_comparison *comparison = self->comparison;
    rt_group_key(&self->key, self->scenario.rule, found);
    rt_str key = rt_buf_str(&self->key);
    if (self->reported.count == MOST_REPORTED || rt_table_get(&comparison->groups.by_key, key) ||
        rt_table_get(&self->reported, key))
        return;
    rt_table_put(&self->reported, key)->value = self;
    rt_doc problem = rt_doc_map(comparison->problems, NULL);
    rt_doc_text(problem, "file", declaration->node->file->path);
    rt_doc_int(problem, "line", declaration->node->line);
    rt_doc_printf(
        problem, "message",
        "more has changed than this draw accounts for\n%s (number %" PRId64
        ") was run again with the draw falling alike on both sides\ngiven %s\n%s\n"
        "if that is intended too, declare it",
        rt_scenario_name(&self->arena, &self->scenario), self->scenario.number,
        rt_yaml_brief(&self->arena, rt_json_parse(&self->arena, self->scenario.given), GIVEN_BYTES),
        rt_difference_describe(&self->arena, found));
}

static bool audit(auditor *self, const rt_scenario *scenario, rt_error *err)
{
    const rt_diff *request = self->comparison->request;
    rt_arena_reset(&self->arena);
    self->forced[RT_BEFORE].len = self->forced[RT_AFTER].len = 0;
    self->scenario = rt_scenario_copy(&self->arena, scenario);
    if (self->scenario.forced.len) /* its dice are laid down already */
        return true;
    const rt_trace *old = &self->traces[RT_BEFORE], *new = &self->traces[RT_AFTER];
    const rt_declaration *trusted = NULL;
    bool ok = fetch(self, RT_BEFORE, err) && fetch(self, RT_AFTER, err);
    for (int forced = 0; ok && forced <= MOST_FORCED; forced++) {
        rt_difference rest;
        rt_compare(&self->arena, &request->compare_options, old, new, &rest);
        const rt_declaration *declaration = rt_allowance_apply(
            request->allowance, &self->arena, &request->compare_options, old, new, &rest);
        if (!declaration && trusted && rest.kind)
            report(self, trusted, &rest);
        int side = declaration ? force_alike(self, &rest.draw) : -1;
        if (side < 0)
            break;
        trusted = declaration;
        ok = fetch(self, side, err);
    }
    return ok;
}

bool rt_comparison_audit(rt_comparison *comparison, rt_error *err)
{
    const rt_side *sides = comparison->request->sides;
    if (sides[RT_BEFORE].run && sides[RT_AFTER].run)
        return true;
    auditor self = {.comparison = comparison, .reported.arena = comparison->arena};
    for (int side = 0; side < 2; side++)
        if (sides[side].run)
            self.readers[side] = rt_reader_open(sides[side].store, sides[side].run);
    bool ok = true;
    int64_t count = RT_MIN(comparison->trusted, RT_MOST_AUDITED);
    rt_scenario scenario;
    for (int64_t i = 0; ok && i < count; i++)
        ok = rt_source_get(comparison->request->source, comparison->audited[i], &scenario, err) &&
             audit(&self, &scenario, err);
    for (size_t i = 0; ok && i < comparison->trusted_edge_count; i++)
        ok = audit(&self, &comparison->trusted_edges[i], err);
    for (int side = 0; side < 2; side++) {
        rt_reader_close(self.readers[side]);
        rt_buf_free(&self.forced[side]);
    }
    rt_buf_free(&self.key);
    rt_arena_free(&self.arena);
    return ok;
}
