/* Greetings, requests and replies. An engine's output is input: nothing in it is trusted. A key
 * whose value is null counts as absent, since many JSON libraries write optional fields so. */
#include "engine/protocol.h"

#include "core/dice.h"
#include "core/limits.h"
#include "core/number.h"
#include "core/words.h"
#include "engine/reply_lists.h"

#include <inttypes.h>

enum { PROTOCOL = 1, EXCERPT_BYTES = 40 };

static const char *describe_problem(const rt_json *json)
{
    size_t len = (size_t)(json->end - json->start), at = RT_MIN(json->problem_offset, len);
    size_t from = at > EXCERPT_BYTES ? at - EXCERPT_BYTES : 0;
    rt_str excerpt = {json->start + from, RT_MIN(len - from, 2 * (size_t)EXCERPT_BYTES)};
    return rt_format(json->arena, "%s\nat byte %zu of the message, near: %.*s", json->problem,
                     at + 1, RT_FMT(excerpt));
}

static bool is_absent_or_text(const rt_value *value)
{
    return !value || value->type == RT_NULL || value->type == RT_TEXT;
}

static void put_text(rt_arena *arena, rt_value *map, const char *key, rt_str text)
{
    rt_map_put(arena, map, rt_str_of(key), rt_value_text(arena, text));
}

static const char *read_rules(rt_arena *arena, rt_value *known, const rt_value *rules,
                              rt_greeting *greeting)
{
    if (!rt_value_is(rules, RT_LIST))
        return "\"rules\" must be a list";
    rt_value *editions = rt_value_new(arena, RT_MAP);
    rt_value *known_rules = rt_value_new(arena, RT_LIST);
    rt_map_put(arena, known, RT_STR("rules"), known_rules);
    RT_EACH (rule, rules) {
        rt_str name = rt_get_str(rule, "name"), edition = rt_get_str(rule, "edition");
        if (name.len == 0 || !is_absent_or_text(rt_get(rule, "edition")))
            return "each rule must be {\"name\": TEXT}, with an optional \"edition\": TEXT";
        if (!rt_map_put(arena, editions, name, rt_value_text(arena, edition)))
            return rt_format(arena, "it lists the rule \"%.*s\" twice", RT_FMT(name));
        rt_value *known_rule = rt_value_new(arena, RT_MAP);
        rt_list_add(arena, known_rules, known_rule);
        put_text(arena, known_rule, "name", name);
        if (edition.len)
            put_text(arena, known_rule, "edition", edition);
    }
    greeting->editions = editions;
    return NULL;
}

static const char *read_greeting(rt_arena *arena, const rt_value *value, rt_greeting *greeting)
{
    if (rt_get_int(value, "protocol") != PROTOCOL)
        return "\"protocol\" must be 1, the version that this ruletrace speaks";
    if (!rt_value_is(rt_get(value, "name"), RT_TEXT))
        return "\"name\" must be text";
    if (!is_absent_or_text(rt_get(value, "version")))
        return "\"version\" must be text";

    rt_value *known = rt_value_new(arena, RT_MAP);
    *greeting = (rt_greeting){.name = rt_get_str(value, "name"),
                              .version = rt_get_str(value, "version"),
                              .own_dice = rt_str_is(rt_get_str(value, "dice"), "own"),
                              .takes_offset = rt_get_bool(value, "offset"),
                              .tells_lines = rt_get_bool(value, "lines"),
                              .value = known};
    rt_map_put(arena, known, RT_STR("protocol"), rt_value_int(arena, PROTOCOL));
    put_text(arena, known, "name", greeting->name);
    if (greeting->version.len)
        put_text(arena, known, "version", greeting->version);
    if (greeting->own_dice)
        put_text(arena, known, "dice", RT_STR("own"));
    return read_rules(arena, known, rt_get(value, "rules"), greeting);
}

const char *rt_greeting_read(rt_arena *arena, rt_str message, rt_greeting *greeting)
{
    rt_json json = rt_json_reader(arena, rt_str_copy(arena, message));
    const rt_value *value = rt_json_map(&json, "the greeting");
    if (!rt_json_finish(&json))
        return describe_problem(&json);
    return read_greeting(arena, value, greeting);
}

rt_greeting rt_greeting_of_plain_program(rt_arena *arena)
{
    const rt_value *value =
        rt_json_parse(arena, RT_STR("{\"dice\":\"own\",\"name\":\"a plain program\",\"plain\":true,"
                                    "\"protocol\":1,\"rules\":[]}"));
    rt_greeting greeting;
    rt_greeting_schema.read(&rt_greeting_schema, value, &greeting, arena);
    return greeting;
}

const rt_greeting *rt_greeting_copy(rt_arena *arena, const rt_greeting *greeting)
{
    rt_greeting *copy = RT_NEW(arena, rt_greeting, 1);
    *copy = (rt_greeting){.name = rt_str_copy(arena, greeting->name),
                          .version = rt_str_copy(arena, greeting->version),
                          .editions = rt_value_copy(arena, greeting->editions),
                          .own_dice = greeting->own_dice,
                          .is_plain = greeting->is_plain,
                          .tells_lines = greeting->tells_lines,
                          .value = rt_value_copy(arena, greeting->value)};
    return copy;
}

static const rt_value *write_kept_greeting(const rt_schema *schema, const void *from,
                                           rt_arena *arena)
{
    (void)schema;
    (void)arena;
    return ((const rt_greeting *)from)->value;
}

static bool read_kept_greeting(const rt_schema *schema, const rt_value *value, void *to,
                               rt_arena *arena)
{
    (void)schema;
    rt_greeting *greeting = to;
    if (read_greeting(arena, value, greeting)) /* another release may have kept it */
        *greeting = (rt_greeting){.editions = rt_value_new(arena, RT_MAP)};
    greeting->is_plain = rt_get_bool(value, "plain");
    greeting->value = value;
    return !value || value->type == RT_MAP;
}

const rt_schema rt_greeting_schema = {
    .size = sizeof(rt_greeting), .write = write_kept_greeting, .read = read_kept_greeting};

const char *rt_greeting_rules(rt_arena *arena, const rt_greeting *greeting)
{
    if (greeting->is_plain)
        return "any rule";
    rt_words names = {0};
    for (size_t i = 0; i < greeting->editions->count; i++)
        rt_words_add_once(arena, &names, greeting->editions->members[i].key);
    return names.count ? rt_words_join(arena, names, ", ") : "no rule";
}

void rt_request_write(rt_buf *out, int64_t id, const rt_scenario *scenario, bool asks_lines)
{
    rt_buf_puts(out, "{\"id\":");
    rt_number_write_int(out, id);
    rt_buf_puts(out, ",\"rule\":");
    rt_json_write_text(out, scenario->rule);
    rt_buf_puts(out, ",\"seed\":");
    rt_json_write_hex64(out, scenario->seed);
    rt_buf_puts(out, ",\"given\":");
    rt_buf_add(out, scenario->given);
    rt_buf_puts(out, ",\"steps\":");
    rt_buf_add(out, scenario->steps);
    if (scenario->forced.len > sizeof "[]") {
        rt_buf_puts(out, ",\"forced\":");
        rt_buf_add(out, scenario->forced);
    }
    if (scenario->preferred.len) {
        rt_buf_puts(out, ",\"preferred\":");
        rt_buf_add(out, scenario->preferred);
    }
    if (scenario->offset) {
        rt_buf_puts(out, ",\"offset\":");
        rt_number_write_int(out, scenario->offset);
    }
    if (scenario->choosing != RT_AS_RULE_SAYS)
        rt_buf_puts(out, ",\"even\":true");
    if (scenario->is_brief)
        rt_buf_puts(out, ",\"brief\":true");
    if (scenario->marks_pools)
        rt_buf_puts(out, ",\"pools\":true");
    if (asks_lines)
        rt_buf_puts(out, ",\"lines\":true");
    if (scenario->save.len) {
        rt_buf_puts(out, ",\"save\":");
        rt_buf_add(out, scenario->save);
    }
    rt_buf_puts(out, "}\n");
}

typedef struct {
    int64_t id;
    rt_steps steps;
    const rt_value *rejected, *error, *step, *site, *unsaved;
    rt_reply_lists lists;
    rt_line_hits lines;
    rt_pool_calls pools;
    bool has_id, has_steps, done;
} reply;

static void read_reply(rt_reply_reader *reader, rt_json *json, bool marks_pools, reply *out)
{
    rt_watch *watch = reader->watch;
    rt_json_open(json, '{');
    for (rt_str key; rt_json_next_key(json, &key);) {
        if (rt_json_skip_null(json))
            continue;
        if (rt_str_is(key, "id")) {
            out->id = rt_json_int(json);
            out->has_id = true;
        } else if (rt_str_is(key, "steps")) {
            if (out->has_steps)
                rt_json_fail(json, "the key \"steps\" occurs twice");
            rt_steps_read_to_pack(json, &out->steps, &reader->text);
            out->has_steps = true;
        } else if (marks_pools && rt_str_is(key, "pools")) {
            out->pools = rt_pool_calls_read(json, &reader->text);
        } else if (watch && rt_str_is(key, "lines")) {
            out->lines = rt_watch_read_lines(watch, json);
        } else if (watch && rt_str_is(key, "code")) {
            rt_watch_read_code(watch, json);
        } else if (!rt_reply_lists_read(json, key, &out->lists)) {
            const rt_value *value = rt_json_value(json);
            if (rt_str_is(key, "rejected"))
                out->rejected = value;
            else if (rt_str_is(key, "error"))
                out->error = value;
            else if (rt_str_is(key, "step"))
                out->step = value;
            else if (rt_str_is(key, "site"))
                out->site = value;
            else if (rt_str_is(key, "unsaved"))
                out->unsaved = value;
            else if (rt_str_is(key, "done"))
                out->done = rt_value_is(value, RT_BOOL) && value->flag;
        }
    }
    if (!is_absent_or_text(out->rejected) || !is_absent_or_text(out->error))
        rt_json_fail(json, "\"rejected\" and \"error\" must be text");
    if (!is_absent_or_text(out->unsaved))
        rt_json_fail(json, "\"unsaved\" must be text");
}

/* NULL, or a description of the first draw that is not what the dice give. */
static const char *find_wrong_draw(rt_arena *arena, const rt_scenario *scenario, rt_steps steps)
{
    rt_dice dice = {.arena = arena, .seed = scenario->seed, .offset = scenario->offset};
    if (scenario->forced.len) {
        rt_json json = rt_json_reader(arena, scenario->forced);
        rt_dice_read_forced(&dice, &json);
    }
    for (uint32_t step = 0; step < steps.count; step++) {
        rt_dice_enter_step(&dice, step);
        for (size_t i = 0; i < steps.at[step].draw_count; i++) {
            const rt_draw *draw = &steps.at[step].draws[i];
            int64_t due = rt_dice_roll(&dice, draw->label, draw->n, draw->lo, draw->hi);
            if (due == draw->value)
                continue;
            const rt_forced *forced = rt_dice_find_forced(&dice, draw->label, draw->n);
            return rt_format(
                arena,
                "%s\nin step %" PRIu32 " under seed %016" PRIx64 " it reports %s, where %" PRId64
                " is due\nan engine with a generator of its own must greet with \"dice\":\"own\"",
                forced && forced->value == due ? "the engine ignores forced draws"
                                               : "the engine's port of the dice function is wrong",
                step, scenario->seed, rt_draw_describe(arena, draw), due);
        }
    }
    return NULL;
}

static rt_str keep_message(rt_arena *keep, rt_str text)
{
    size_t whole = text.len;
    text.len = rt_utf8_valid_length((rt_str){text.at, RT_MIN(whole, RT_MAX_MESSAGE_BYTES)});
    if (whole <= RT_MAX_MESSAGE_BYTES)
        return rt_str_copy(keep, text);
    rt_buf cut = {0};
    rt_buf_add(&cut, text);
    rt_buf_printf(&cut, "... (cut at the limit of %d KiB)", RT_MAX_MESSAGE_BYTES >> 10);
    return rt_buf_finish(&cut, keep);
}

/* The step and the site only help to report a crash, so any that make no sense are passed over. */
static void take_error(rt_reply_reader *reader, const reply *got, rt_trace *trace, rt_arena *keep)
{
    size_t asked = trace->scenario.step_count;
    rt_str message = rt_value_str(got->error);
    trace->fault_cause = RT_ERROR_REPLY;
    trace->site = keep_message(keep, rt_value_str(got->site));
    if (rt_value_is(got->step, RT_INT) && (uint64_t)got->step->integer < asked)
        trace->steps_begun = (size_t)got->step->integer + 1;
    if (trace->steps_begun && asked > 1) {
        rt_str summary = rt_str_take_line(&message);
        message =
            rt_str_of(rt_format(&reader->arena, "%.*s\nin step %zu%s%.*s", RT_FMT(summary),
                                trace->steps_begun - 1, message.len ? "\n" : "", RT_FMT(message)));
    }
    trace->message = keep_message(keep, message);
}

const char *rt_reply_read(rt_reply_reader *reader, rt_str message, int64_t id, rt_trace *trace,
                          rt_arena *keep)
{
    rt_arena_reset(&reader->arena);
    rt_json json = rt_json_reader(&reader->arena, message);
    reply got = {0};
    read_reply(reader, &json, trace->scenario.marks_pools, &got);
    if (!rt_json_finish(&json))
        return describe_problem(&json);
    if (!got.has_id)
        return "it has no \"id\"";
    if (got.id != id)
        return rt_format(&reader->arena,
                         "it has the wrong \"id\"\n%" PRId64 " came where %" PRId64
                         " was due; each request gets one reply, in order",
                         got.id, id);

    *trace = (rt_trace){.scenario = trace->scenario, .status = RT_CRASHED, .played = RT_STR("[]")};
    trace->lines = rt_line_hits_copy(keep, got.lines, 0);
    if (got.error) {
        take_error(reader, &got, trace, keep);
        rt_reply_lists_keep(&got.lists, &reader->arena, trace, keep);
        return NULL;
    }
    rt_status status = got.rejected ? RT_REJECTED : RT_OK;
    const char *misfit = rt_steps_misfit(got.steps, trace->scenario.step_count, status);
    if (misfit)
        return misfit;
    if (status == RT_OK && got.steps.count < trace->scenario.step_count && !got.done)
        return "it has outcomes for fewer steps than the scenario has, and no \"done\":true";

    if ((misfit = rt_reply_lists_attach(&got.lists, &reader->arena, trace->scenario.step_count,
                                        status, &got.steps)) ||
        (misfit = rt_reply_fit_pools(got.pools, got.lists.moves, status, got.steps)))
        return misfit;
    const char *wrong =
        reader->own_dice ? NULL : find_wrong_draw(&reader->arena, &trace->scenario, got.steps);
    if (!wrong) {
        wrong =
            rt_reply_wrong_choice(&got.lists, &reader->arena, &trace->scenario, reader->own_dice);
        trace->chose_wrongly = wrong != NULL;
    }
    if (wrong) {
        trace->fault_cause = RT_WRONG_DICE;
        trace->message = keep_message(keep, rt_str_of(wrong));
        return NULL;
    }
    trace->status = status;
    trace->pools = rt_pool_calls_copy(keep, got.pools);
    trace->is_over = got.done && status == RT_OK;
    trace->steps_begun = rt_steps_finished(got.steps) + (status == RT_REJECTED);
    if (got.rejected)
        trace->message = keep_message(keep, rt_value_str(got.rejected));
    if (got.unsaved)
        trace->unsaved = keep_message(keep, rt_value_str(got.unsaved));
    rt_steps_pack(got.steps, trace, keep, &reader->text);
    rt_reply_lists_keep(&got.lists, &reader->arena, trace, keep);
    return NULL;
}

void rt_reply_reader_free(rt_reply_reader *reader)
{
    rt_arena_free(&reader->arena);
    rt_buf_free(&reader->text);
}
