/* The result of `replay --infer`, as JSON and in a line. */
#include "jobs/infer/result.h"

#include "wording/format.h"

const char *const rt_log_verdict_names[3] = {"possible", "impossible", "undecided"};

RT_ENUM_SCHEMA(rt_log_verdict, rt_log_verdict_names);

RT_STRUCT_SCHEMA(rt_deviation,
    {RT_FIELD(rt_deviation, path)},
    {RT_FIELD(rt_deviation, seen), .key = "logged", .optional = true},
    {RT_FIELD(rt_deviation, made), .key = "engine", .optional = true},
    {RT_FIELD(rt_deviation, hint), .optional = true});

RT_STRUCT_SCHEMA(rt_near_outcome,
    {RT_ARRAY_OF(rt_near_outcome, deviations, rt_deviation), .key = "differs"});

/* A possible game has a step of null. */
static const rt_value *write_step(const rt_schema *schema, const void *from, rt_arena *arena)
{
    const int64_t *step = from;
    (void)schema;
    return *step < 0 ? rt_value_new(arena, RT_NULL) : rt_value_int(arena, *step);
}

static bool read_step(const rt_schema *schema, const rt_value *value, void *to, rt_arena *arena)
{
    (void)schema;
    (void)arena;
    *(int64_t *)to = rt_value_is(value, RT_INT) ? value->integer : -1;
    return true;
}

static const rt_schema rt_step_number_schema = {
    .size = sizeof(rt_step_number), .write = write_step, .read = read_step};

RT_STRUCT_SCHEMA(rt_inferred_game,
    {RT_FIELD(rt_inferred_game, number)},
    {RT_FIELD(rt_inferred_game, scenario)},
    {RT_FIELD_OF(rt_inferred_game, verdict, rt_log_verdict)},
    {RT_FIELD_OF(rt_inferred_game, step, rt_step_number)},
    {RT_FIELD(rt_inferred_game, input), .optional = true},
    {RT_FIELD(rt_inferred_game, before), .optional = true},
    {RT_ARRAY_OF(rt_inferred_game, nearest, rt_near_outcome), .optional = true},
    {RT_FIELD(rt_inferred_game, advice), .optional = true},
    {RT_FIELD(rt_inferred_game, again), .optional = true});

RT_STRUCT_SCHEMA(rt_unlikely,
    {RT_FIELD(rt_unlikely, rule)},
    {RT_FIELD(rt_unlikely, draw), .optional = true},
    {RT_FIELD(rt_unlikely, field), .optional = true},
    {RT_FIELD(rt_unlikely, event)},
    {RT_FIELD(rt_unlikely, seen)},
    {RT_FIELD(rt_unlikely, of)},
    {RT_FIELD(rt_unlikely, expected)});

RT_STRUCT_SCHEMA(rt_inference,
    RT_RESULT_HEAD(rt_inference),
    {RT_FIELD(rt_inference, labels[RT_BEFORE]), .key = "run"},
    {RT_FIELD(rt_inference, labels[RT_AFTER]), .key = "engine"},
    {RT_FIELD(rt_inference, counts[RT_POSSIBLE]), .key = "possible"},
    {RT_FIELD(rt_inference, counts[RT_IMPOSSIBLE]), .key = "impossible"},
    {RT_FIELD(rt_inference, counts[RT_UNDECIDED]), .key = "undecided"},
    {RT_ARRAY_OF(rt_inference, games, rt_inferred_game)},
    {RT_ARRAY_OF(rt_inference, unlikely, rt_unlikely)},
    {RT_ARRAY_OF(rt_inference, problems, rt_problem)},
    {RT_FIELD(rt_inference, logged_steps)},
    {RT_FIELD(rt_inference, engine_steps)},
    {RT_FIELD(rt_inference, steps_with_odds)},
    {RT_FIELD(rt_inference, tested_steps)},
    {RT_POINTER_TO(rt_inference, accepted, rt_run)});

const char *rt_inference_summary(rt_arena *arena, const rt_inference *inference)
{
    const int64_t *counts = inference->counts, all = (int64_t)inference->games.count;
    rt_buf line = {0};
    rt_buf_printf(&line, "%s of %s game%s %s possible", rt_thousands(arena, counts[RT_POSSIBLE]),
                  rt_thousands(arena, all), rt_plural(all),
                  counts[RT_POSSIBLE] == 1 || all == 1 ? "is" : "are");
    for (rt_log_verdict verdict = RT_IMPOSSIBLE; verdict <= RT_UNDECIDED; verdict++)
        if (counts[verdict])
            rt_buf_printf(&line, ", %s %s", rt_thousands(arena, counts[verdict]),
                          rt_log_verdict_names[verdict]);
    if (inference->unlikely.count)
        rt_buf_puts(&line, "; together they are too unlikely");
    return rt_buf_finish(&line, arena).at;
}
