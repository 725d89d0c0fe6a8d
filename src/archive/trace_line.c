/* A line that a game logged needs only "rule" and "played". Whatever else it has must make sense,
 * and an unknown key is an error, since ignoring it would lose what it holds. */
#include "archive/trace_line.h"

#include "core/digest.h"
#include "core/limits.h"
#include "core/nearest.h"
#include "core/number.h"
#include "model/steps.h"

/* clang-format off */
enum { RULE, PLAYED, GIVEN, STEPS, SEED, ENTRY, INDEX, STATUS, MESSAGE, CUTS, NOTES, FORCED, DIGEST,
       CHECKSUM, KEYS };
/* clang-format on */
static const char *const keys[KEYS] = {"rule",  "played", "given",  "steps",   "seed",
                                       "entry", "index",  "status", "message", "cuts",
                                       "notes", "forced", "digest", "checksum"};

typedef struct {
    bool has[KEYS];
    rt_steps played;
    const rt_value *given, *notes, *forced;
    rt_value *steps;
    uint64_t digest, checksum;
} parts;

static void write_member(rt_buf *out, const char *key, rt_str json)
{
    if (json.len == 0)
        return;
    rt_json_write_text(out, rt_str_of(key));
    rt_buf_putc(out, ':');
    rt_buf_add(out, json);
    rt_buf_putc(out, ',');
}

/* The digest of the map of the line's cuts, digest, forced, message and notes. It works at the end
 * of `scratch`, and leaves that as it was. */
static uint64_t checksum_of(const rt_trace *trace, uint64_t digest, rt_buf *scratch)
{
    size_t start = scratch->len;
    rt_buf_putc(scratch, '{');
    write_member(scratch, keys[CUTS], trace->cuts);
    rt_buf_puts(scratch, "\"digest\":");
    rt_json_write_hex64(scratch, digest);
    rt_buf_putc(scratch, ',');
    write_member(scratch, keys[FORCED], trace->scenario.forced);
    if (trace->message.len) {
        rt_buf_puts(scratch, "\"message\":");
        rt_json_write_text(scratch, trace->message);
        rt_buf_putc(scratch, ',');
    }
    write_member(scratch, keys[NOTES], trace->notes);
    scratch->at[scratch->len - 1] = '}';
    uint64_t checksum = rt_digest((rt_str){scratch->at + start, scratch->len - start});
    scratch->len = start;
    return checksum;
}

void rt_trace_line_write(rt_buf *out, const rt_trace *trace, uint64_t digest)
{
    rt_buf_putc(out, '{');
    if (rt_trace_has_extras(trace)) {
        rt_buf_puts(out, "\"checksum\":");
        rt_json_write_hex64(out, checksum_of(trace, digest, out));
        rt_buf_putc(out, ',');
    }
    write_member(out, keys[CUTS], trace->cuts);
    rt_buf_puts(out, "\"digest\":");
    rt_json_write_hex64(out, digest);
    rt_buf_putc(out, ',');
    rt_trace_write_members(out, trace, true);
    rt_buf_puts(out, "}\n");
}

static rt_str read_name(rt_json *json, const char *what)
{
    rt_str name = rt_json_text(json);
    bool plain = name.len > 0;
    for (size_t i = 0; i < name.len; i++)
        plain &= (unsigned char)name.at[i] >= ' ';
    if (!plain)
        rt_json_fail(json, "%s is empty, or holds a control character", what);
    return name;
}

static void read_hex(rt_json *json, const char *what, uint64_t *number)
{
    if (!rt_number_read_hex64(rt_value_str(rt_json_value(json)), number))
        rt_json_fail(json, "%s must be 16 hex digits, in quotes", what);
}

static rt_status read_status(rt_json *json)
{
    rt_str name = rt_json_text(json);
    for (rt_status status = RT_OK; status <= RT_CRASHED; status++)
        if (rt_str_is(name, rt_status_names[status]))
            return status;
    rt_json_fail(json, "status must be ok, rejected or crashed");
    return RT_OK;
}

static void read_inputs(rt_json *json, rt_value *steps)
{
    const rt_value *step;
    rt_json_open(json, '[');
    while (rt_json_next_item(json) && (step = rt_json_map(json, "a step")))
        rt_list_add(json->arena, steps, step);
    if (steps->count == 0 || steps->count > RT_MAX_STEPS)
        rt_json_fail(json, "steps must be a list of 1 to %d maps", RT_MAX_STEPS);
}

static bool is_list_of(const rt_value *list, rt_type type)
{
    bool all = rt_value_is(list, RT_LIST);
    for (size_t i = 0; all && i < list->count; i++)
        all = list->items[i]->type == type;
    return all;
}

static const rt_value *read_notes(rt_json *json)
{
    const rt_value *notes = rt_json_value(json);
    bool fits = is_list_of(notes, RT_LIST);
    for (size_t i = 0; fits && i < notes->count; i++)
        fits = is_list_of(notes->items[i], RT_TEXT);
    if (!fits)
        rt_json_fail(json, "notes must have a list of texts for each step");
    return notes;
}

static bool is_index(const rt_value *value, int64_t bound)
{
    return value->type == RT_INT && value->integer >= 0 && value->integer < bound;
}

static const rt_value *read_forced(rt_json *json)
{
    const rt_value *forced = rt_json_value(json);
    bool fits = is_list_of(forced, RT_LIST);
    for (size_t i = 0; fits && i < forced->count; i++) {
        const rt_value **draw = forced->items[i]->items;
        fits = forced->items[i]->count == 4 && is_index(draw[0], RT_MAX_STEPS) &&
               draw[1]->type == RT_TEXT && is_index(draw[2], RT_MAX_DRAWS) &&
               draw[3]->type == RT_INT;
    }
    if (!fits)
        rt_json_fail(json, "forced must be a list of [step, label, n, value]");
    return forced;
}

static void read_member(rt_json *json, size_t key, rt_trace *trace, parts *got)
{
    rt_scenario *scenario = &trace->scenario;
    const rt_value *cuts;
    if (key == RULE || key == ENTRY)
        *(key == RULE ? &scenario->rule : &scenario->entry) = read_name(json, keys[key]);
    else if (key == SEED || key == DIGEST)
        read_hex(json, keys[key], key == SEED ? &scenario->seed : &got->digest);
    else if (key == CHECKSUM)
        read_hex(json, keys[key], &got->checksum);
    else if (key == NOTES)
        got->notes = read_notes(json);
    else if (key == FORCED)
        got->forced = read_forced(json);
    else if (key == PLAYED)
        rt_steps_read_strictly(json, &got->played);
    else if (key == GIVEN)
        got->given = rt_json_map(json, "given");
    else if (key == STEPS)
        read_inputs(json, got->steps);
    else if (key == STATUS)
        trace->status = read_status(json);
    else if (key == MESSAGE)
        trace->message = rt_json_text(json);
    else if (key == INDEX && (scenario->index = rt_json_int(json)) < 0)
        rt_json_fail(json, "index must not be negative");
    else if (key == CUTS && (cuts = rt_json_value(json)))
        trace->cuts = rt_value_json(json->arena, cuts);
}

static size_t find_key(rt_json *json, rt_str name, parts *got)
{
    for (size_t key = 0; key < KEYS; key++) {
        if (!rt_str_is(name, keys[key]))
            continue;
        if (got->has[key])
            rt_json_fail(json, "the key \"%s\" occurs twice", keys[key]);
        return key;
    }
    rt_nearest nearest = {.wrong = name};
    for (size_t key = 0; key < KEYS; key++)
        rt_nearest_offer(&nearest, rt_str_of(keys[key]));
    rt_json_fail(json, "unknown key \"%.*s\"%s", RT_FMT(name),
                 rt_nearest_hint(&nearest, json->arena));
    return KEYS;
}

static rt_str canonical(rt_arena *arena, const rt_value *value, rt_buf *scratch)
{
    scratch->len = 0;
    rt_json_write(scratch, value);
    return rt_str_copy(arena, rt_buf_str(scratch));
}

/* Real play may leave out the outcome of any step. In a rejected game, a last step with none is the
 * one that was refused. */
static void fill_gaps(rt_arena *arena, rt_steps *steps, rt_status status)
{
    for (size_t i = 0; i + (status != RT_OK) < steps->count; i++)
        if (!steps->at[i].outcome)
            steps->at[i].outcome = rt_value_new(arena, RT_MAP);
}

/* NULL, or why the parts make no trace. */
static const char *assemble(rt_arena *arena, parts *got, rt_trace *trace, rt_buf *scratch)
{
    rt_scenario *scenario = &trace->scenario;
    if (!got->has[RULE] || !got->has[PLAYED])
        return "a trace needs \"rule\" and \"played\"";
    size_t implied =
        trace->status == RT_OK ? got->played.count : rt_steps_finished(got->played) + 1;
    while (!got->has[STEPS] && got->steps->count < RT_MAX(implied, 1))
        rt_list_add(arena, got->steps, rt_value_new(arena, RT_MAP));
    scenario->given = canonical(arena, got->given, scratch);
    scenario->steps = canonical(arena, got->steps, scratch);
    scenario->step_count = got->steps->count;
    if (scenario->given.len + scenario->steps.len > RT_MAX_SCENARIO_BYTES)
        return rt_format(arena, "its input is larger than the limit of %d MiB",
                         RT_MAX_SCENARIO_BYTES >> 20);
    const char *misfit = trace->status == RT_CRASHED && got->played.count
                             ? "a crashed trace has no steps"
                             : rt_steps_misfit(got->played, scenario->step_count, trace->status);
    if (misfit)
        return rt_format(arena, "\"played\" does not fit: %s", misfit);

    rt_str cuts = trace->cuts;
    rt_steps_pack(got->played, trace, arena, scratch);
    if (got->has[CUTS]) {
        bool has_both = trace->cuts.len > 0;
        trace->cuts = cuts;
        if (has_both || !rt_steps_unpack(arena, trace, &got->played))
            return "\"cuts\" must have a list or null for each draw, and the draws none of their "
                   "own";
        rt_steps_pack(got->played, trace, arena, scratch);
    }
    if (got->notes && got->notes->count > scenario->step_count)
        return "\"notes\" has more steps than the scenario";
    if (got->notes)
        trace->notes = canonical(arena, got->notes, scratch);
    if (got->forced)
        scenario->forced = canonical(arena, got->forced, scratch);
    return NULL;
}

/* NULL, or why the trace is not to be trusted. */
static const char *check(const parts *got, rt_line_rules rules, const rt_trace *trace,
                         rt_buf *scratch)
{
    if (got->forced && rules.logged)
        return "a trace from real play has no \"forced\", since all its draws are";
    if (rules.with_checksums && rt_trace_has_extras(trace) && !got->has[CHECKSUM])
        return "the trace has lost its checksum: it has been changed or damaged";
    uint64_t digest = got->has[DIGEST] || got->has[CHECKSUM] ? rt_trace_digest(trace, scratch) : 0;
    if (got->has[DIGEST] && digest != got->digest)
        return "the trace does not match its digest: it has been changed or damaged";
    if (got->has[CHECKSUM] && checksum_of(trace, digest, scratch) != got->checksum)
        return "the trace does not match its checksum: its cuts, message, notes or forced draws "
               "have been changed or damaged";
    return NULL;
}

void rt_trace_line_read(rt_json *json, rt_line_rules rules, rt_trace *trace, rt_buf *scratch)
{
    rt_arena *arena = json->arena;
    int64_t number = trace->scenario.number;
    *trace = (rt_trace){.scenario = {.entry = RT_STR("play"), .index = number, .number = number}};
    parts got = {.given = rt_value_new(arena, RT_MAP), .steps = rt_value_new(arena, RT_LIST)};
    rt_json_open(json, '{');
    for (rt_str name; rt_json_next_key(json, &name);) {
        size_t key = find_key(json, name, &got);
        if (key == KEYS || rt_json_skip_null(json))
            continue;
        got.has[key] = true;
        read_member(json, key, trace, &got);
    }
    if (!rt_json_finish(json))
        return;
    if (rules.logged)
        fill_gaps(arena, &got.played, trace->status);
    rt_steps_drop_empty_refusal(&got.played);
    const char *problem = assemble(arena, &got, trace, scratch);
    problem = problem ? problem : check(&got, rules, trace, scratch);
    if (problem) {
        json->at = json->start;
        rt_json_fail(json, "%s", problem);
    }
}
