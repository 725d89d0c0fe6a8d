/* The engine's side of the protocol.
 *
 * Replies gather in a buffer, which goes out before we wait for input, and sooner if it is large or
 * old. It goes out whole, so nothing that the game prints can land inside a message. */
#include "play.h"

#include "core/choice.h"

#include "core/number.h"
#include "wire.h"

#include <time.h>

enum { READ_BYTES = 1 << 16, FLUSH_BYTES = 1 << 16, FLUSH_AFTER_MS = 5 };

typedef struct {
    const rt_rule *rules;
    size_t rule_count;
    rt_arena arena;
    rt_buf requests, replies;
    int64_t flushed_at_ms;
} server;

static bool forks_each_scenario;

static int64_t wall_clock_ms(void)
{
#ifdef _WIN32
    return (int64_t)clock() * 1000 / CLOCKS_PER_SEC;
#else
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
#endif
}

static bool flush_replies(server *self)
{
    rt_str bytes = rt_buf_str(&self->replies);
    self->replies.len = 0;
    self->flushed_at_ms = wall_clock_ms();
    return rt_wire_write(bytes);
}

static void write_member(rt_buf *out, const char *prefix, const char *text)
{
    if (text) {
        rt_buf_puts(out, prefix);
        rt_json_write_text(out, rt_str_of(text));
    }
}

static void greet(server *self, const char *name, const char *version, const char *dice)
{
    rt_buf *out = &self->replies;
    rt_buf_puts(out, "\x1e{\"protocol\":1");
    write_member(out, ",\"name\":", name);
    write_member(out, ",\"version\":", version);
    write_member(out, ",\"dice\":", dice);
    rt_buf_puts(out, ",\"rules\":[");
    for (size_t i = 0; i < self->rule_count; i++) {
        write_member(out, i ? ",{\"name\":" : "{\"name\":", self->rules[i].name);
        write_member(out, ",\"edition\":", self->rules[i].edition);
        rt_buf_putc(out, '}');
    }
    rt_buf_puts(out, "],\"offset\":true");
    rt_buf_puts(out, rt_lines_start() ? ",\"lines\":true}\n" : "}\n");
}

static const rt_rule *find_rule(const server *self, rt_str name)
{
    for (size_t i = 0; i < self->rule_count; i++)
        if (rt_str_is(name, self->rules[i].name))
            return &self->rules[i];
    return NULL;
}

static bool read_flag(rt_json *json)
{
    const rt_value *value = rt_json_value(json);
    return rt_value_is(value, RT_BOOL) && value->flag;
}

/* Fills in `play`, and returns the rule that is asked for, or NULL after noting a problem. */
static const rt_rule *read_request(const server *self, rt_json *json, rt_play *play, int64_t *id)
{
    const rt_value *given = rt_value_new(play->arena, RT_MAP);
    rt_value *one_empty_step = rt_value_new(play->arena, RT_LIST);
    rt_list_add(play->arena, one_empty_step, given);
    play->steps = one_empty_step;

    rt_str key, rule_name = {0};
    rt_json_open(json, '{');
    while (rt_json_next_key(json, &key)) {
        if (rt_json_skip_null(json))
            continue; /* which stands for an absent key */
        json->keeps_order = rt_str_is(key, "given");
        if (rt_str_is(key, "id"))
            *id = rt_json_int(json);
        else if (rt_str_is(key, "rule"))
            rule_name = rt_json_text(json);
        else if (rt_str_is(key, "given"))
            given = rt_json_map(json, "given");
        else if (rt_str_is(key, "steps"))
            play->steps = rt_json_value(json);
        else if (rt_str_is(key, "forced"))
            rt_dice_read_forced(&play->dice, json);
        else if (rt_str_is(key, "preferred"))
            play->preferred = rt_preferred_index(play->arena, rt_json_value(json));
        else if (rt_str_is(key, "brief"))
            play->is_brief = read_flag(json);
        else if (rt_str_is(key, "even"))
            play->is_even = read_flag(json);
        else if (rt_str_is(key, "lines"))
            play->wants_lines = read_flag(json);
        else if (rt_str_is(key, "pools"))
            play->wants_pools = read_flag(json);
        else if (rt_str_is(key, "offset"))
            play->dice.offset = (uint32_t)rt_json_int(json);
        else if (rt_str_is(key, "save"))
            play->save = rt_json_value(json);
        else if (!rt_str_is(key, "seed"))
            rt_json_value(json);
        else if (!rt_number_read_hex64(rt_json_text(json), &play->dice.seed))
            rt_json_fail(json, "the seed must be 16 hex digits");
    }
    const rt_rule *rule = find_rule(self, rule_name);
    if (!rule)
        rt_json_fail(json, "this engine has no rule \"%.*s\"", RT_FMT(rule_name));
    if (!rt_value_is(play->steps, RT_LIST))
        rt_json_fail(json, "steps must be a list");
    play->given = rt_in_root(play, given);
    return rt_json_finish(json) ? rule : NULL;
}

static void answer(server *self, rt_str request)
{
    rt_arena_reset(&self->arena);
    rt_play play = {.arena = &self->arena, .dice.arena = &self->arena, .reply = &self->replies};
    rt_json json = rt_json_reader(&self->arena, request);
    int64_t id = 0;
    const rt_rule *rule = read_request(self, &json, &play, &id);

    rt_buf_puts(play.reply, "\x1e{\"id\":");
    rt_number_write_int(play.reply, id);
    if (play.wants_lines)
        rt_lines_begin_request();
    const char *error = NULL;
    if (!rule)
        error = rt_format(&self->arena, "bad request: %s", json.problem);
    else if (forks_each_scenario)
        error = rt_play_run_in_child(&play, rule);
    else
        rt_play_run(&play, rule);
    write_member(play.reply, ",\"error\":", error);
    if (error)
        rt_lines_end_game(play.reply);
    rt_lines_end_request(play.reply);
    rt_buf_puts(play.reply, "}\n");
}

/* Answers every whole line. The first `searched` bytes are known to hold no newline. */
static bool answer_all(server *self, size_t searched)
{
    rt_buf *requests = &self->requests;
    size_t start = 0;
    for (char *end; (end = memchr(requests->at + searched, '\n', requests->len - searched));) {
        rt_str line = {requests->at + start, (size_t)(end - requests->at) - start};
        searched = start += line.len + 1;
        if (line.len > 1)
            answer(self, line);
        bool due = self->replies.len >= FLUSH_BYTES ||
                   wall_clock_ms() - self->flushed_at_ms >= FLUSH_AFTER_MS;
        if (due && !flush_replies(self))
            return false;
    }
    rt_buf_consume(requests, start);
    return flush_replies(self);
}

static int serve(const char *name, const char *version, const char *dice, const rt_rule *rules,
                 size_t rule_count)
{
    server self = {.rules = rules, .rule_count = rule_count};
    if (!rt_wire_open())
        return 1;
    greet(&self, name, version, dice);
    bool ok = flush_replies(&self);
    for (bool more = true; ok && more;) {
        size_t searched = self.requests.len;
        long got = rt_wire_read(rt_buf_room(&self.requests, READ_BYTES), READ_BYTES);
        more = got > 0;
        if (more)
            self.requests.len += (size_t)got;
        else
            rt_buf_putc(&self.requests, '\n'); /* the last line may lack one */
        ok = got >= 0 && answer_all(&self, searched);
    }
    rt_arena_free(&self.arena);
    rt_buf_free(&self.requests);
    rt_buf_free(&self.replies);
    return ok ? 0 : 1;
}

bool rt_fork_each_scenario(void)
{
    return forks_each_scenario = rt_play_can_fork();
}

int rt_serve(const char *name, const char *version, const rt_rule *rules, size_t rule_count)
{
    return serve(name, version, NULL, rules, rule_count);
}

int rt_serve_with_own_dice(const char *name, const char *version, const rt_rule *rules,
                           size_t rule_count)
{
    return serve(name, version, "own", rules, rule_count);
}
