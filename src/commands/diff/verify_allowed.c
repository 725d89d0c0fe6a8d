/* Each scenario takes a round for each declared draw that falls differently. */
#include "commands/diff/verify_allowed.h"

#include "core/dice.h"
#include "core/progress.h"

#include <inttypes.h>

enum { MOST_FORCED = 64, MOST_REPORTED = 8, MOST_PROBE_BYTES = 4 << 20, GIVEN_BYTES = 300 };

typedef struct {
    const rt_diff *diff;
    const rt_groups *groups;
    rt_problems *problems;
    rt_reader *readers[2]; /* for the sides that are runs */
    rt_table reported;     /* keys of groups */
    rt_buf key;

    rt_arena arena; /* for one scenario */
    rt_scenario scenario;
    rt_buf forced[2]; /* lists that are still open */
    rt_trace traces[2];
} verifier;

/* Every scenario has the same chance of being kept. */
void rt_excused_add(rt_excused *excused, int64_t number)
{
    uint64_t seen = (uint64_t)excused->count++;
    uint64_t slot = seen < RT_MOST_VERIFIED ? seen : rt_dice_scale(rt_dice_mix(seen), seen + 1);
    if (slot < RT_MOST_VERIFIED)
        excused->numbers[slot] = number;
}

void rt_excused_add_probe(rt_excused *excused, const rt_scenario *probe)
{
    if (excused->probes.count == RT_MOST_VERIFIED || excused->probe_bytes >= MOST_PROBE_BYTES)
        return;
    excused->probe_bytes += probe->given.len + probe->steps.len;
    *RT_PUSH(excused->arena, excused->probes.at, excused->probes.count) =
        rt_scenario_copy(excused->arena, probe);
}

RT_MUST_USE static rt_work_end fetch(verifier *self, int side, rt_error *err)
{
    rt_scenario scenario = self->scenario;
    const rt_trace *traces[2];
    const rt_stored *stored;
    if (self->forced[side].len)
        scenario.forced =
            rt_str_of(rt_format(&self->arena, "%s]", rt_buf_cstr(&self->forced[side])));
    if (self->readers[side]) {
        if (!rt_reader_find(self->readers[side], &scenario, &stored, err) ||
            !(stored || rt_bad_input(err, "a run was deleted while it was being read")))
            return RT_WORK_FAILED;
        self->traces[side] = rt_trace_copy(&self->arena, &stored->trace);
        return RT_WORK_DONE;
    }
    const rt_builds build = rt_diff_build(self->diff, side);
    rt_work_end end = rt_drive_one(&build, &scenario, traces, err);
    if (end == RT_WORK_DONE)
        self->traces[side] = rt_trace_copy(&self->arena, traces[0]);
    return end;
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
static int force_alike(verifier *self, const rt_draw_change *change)
{
    for (int side = RT_AFTER; side >= RT_BEFORE; side--) {
        const rt_pool *pool = self->diff->sides[side].pool;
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

static void report(verifier *self, const rt_declaration *declaration, const rt_difference *found)
{
    rt_difference_key(&self->key, (const rt_trace *[]){self->traces, self->traces + 1}, found);
    rt_str key = rt_buf_str(&self->key);
    if (self->reported.count == MOST_REPORTED || rt_table_get(&self->groups->by_key, key) ||
        rt_table_get(&self->reported, key))
        return;
    rt_table_put(&self->reported, key)->value = self;
    rt_problem *problem = rt_problems_add(
        self->reported.arena, self->problems,
        "more has changed than this draw accounts for\n%s (number %" PRId64
        ") was run again with the draw falling alike on both sides\ngiven %s\n%s\n"
        "if that is intended too, declare it",
        rt_scenario_name(&self->arena, &self->scenario), self->scenario.number,
        rt_yaml_brief(&self->arena, rt_json_parse(&self->arena, self->scenario.given), GIVEN_BYTES),
        rt_difference_describe(&self->arena, found));
    problem->file = declaration->node->file->path;
    problem->line = declaration->node->line;
}

RT_MUST_USE static rt_work_end verify(verifier *self, const rt_scenario *scenario, rt_error *err)
{
    const rt_difference_test test = rt_diff_test(self->diff);
    rt_arena_reset(&self->arena);
    self->forced[RT_BEFORE].len = self->forced[RT_AFTER].len = 0;
    self->scenario = rt_scenario_copy(&self->arena, scenario);
    if (self->scenario.forced.len) /* its dice are laid down already */
        return RT_WORK_DONE;

    const rt_declaration *excuse = NULL;
    rt_work_end end = fetch(self, RT_BEFORE, err);
    for (int forced = 0, side = RT_AFTER; end == RT_WORK_DONE && side >= 0 && forced <= MOST_FORCED;
         forced++) {
        rt_judgement rest;
        if ((end = fetch(self, side, err)) != RT_WORK_DONE)
            break;
        rt_difference_judge(&test, &self->arena,
                            (const rt_trace *[]){self->traces, self->traces + 1}, &rest);
        if (excuse && rest.difference.kind)
            report(self, excuse, &rest.difference);
        excuse = rest.excused_by_draw;
        side = excuse ? force_alike(self, &rest.difference.draw) : -1;
    }
    return end;
}

RT_MUST_USE static rt_work_end verify_all(verifier *self, const rt_excused *excused, rt_error *err)
{
    int64_t sampled = RT_MIN(excused->count, RT_MOST_VERIFIED),
            total = sampled + (int64_t)excused->probes.count;
    rt_work_end end = RT_WORK_DONE;
    for (int64_t i = 0; end == RT_WORK_DONE && i < total; i++) {
        rt_scenario scenario;
        if (i >= sampled)
            scenario = excused->probes.at[i - sampled];
        else if (!rt_diff_scenario(self->diff, excused->numbers[i], &scenario, err))
            return RT_WORK_FAILED;
        end = verify(self, &scenario, err);
        rt_progress("verifying what is allowed", i, total);
    }
    return end;
}

rt_work_end rt_verify_allowed(const rt_diff *diff, const rt_excused *excused,
                              const rt_groups *groups, rt_problems *problems, rt_error *err)
{
    const rt_side *sides = diff->sides;
    if (sides[RT_BEFORE].run && sides[RT_AFTER].run)
        return RT_WORK_DONE;
    verifier self = {
        .diff = diff, .groups = groups, .problems = problems, .reported.arena = excused->arena};
    for (int side = 0; side < 2; side++)
        if (sides[side].run)
            self.readers[side] = rt_reader_open(sides[side].store, sides[side].run);
    rt_work_end end = verify_all(&self, excused, err);
    for (int side = 0; side < 2; side++) {
        rt_reader_close(self.readers[side]);
        rt_buf_free(&self.forced[side]);
    }
    rt_buf_free(&self.key);
    rt_arena_free(&self.arena);
    return end;
}
