/* A case expects what was logged and no more, since the rest is only one way in which the game
 * could have gone. The run has whole games, with all their draws forced. */
#include "jobs/infer/keep.h"

#include "core/digest.h"
#include "input/edit.h"
#include "input/yaml.h"
#include "os/clock.h"

#include <inttypes.h>

static const rt_value *pins_of(rt_arena *arena, const rt_step *step)
{
    rt_value *pins = rt_value_new(arena, RT_MAP);
    for (const rt_draw *draw = step->draws; draw < step->draws + step->draw_count; draw++) {
        if (draw->n == 0)
            rt_map_put(arena, pins, draw->label, rt_value_new(arena, RT_LIST));
        rt_list_add(arena, (rt_value *)rt_map_get(pins, draw->label),
                    rt_value_int(arena, draw->value));
    }
    return pins;
}

static void write_key(rt_buf *out, const char *key, const rt_value *pattern)
{
    rt_buf_printf(out, "        %s: ", key);
    rt_yaml_write_pattern(out, pattern);
    rt_buf_putc(out, '\n');
}

static const rt_value *offers_of(rt_arena *arena, const rt_value *options)
{
    rt_value *offers = rt_value_new(arena, RT_MAP);
    for (size_t i = 0; i < options->count; i++)
        rt_map_append(arena, offers, options->members[i].key,
                      rt_pattern_of(arena, options->members[i].value));
    return offers;
}

/* Returns whether it claims anything. */
static bool write_step(rt_buf *out, rt_arena *arena, const rt_log *log, const rt_step *seen,
                       const rt_step *played)
{
    if (played->draw_count)
        write_key(out, "force", pins_of(arena, played));
    if (seen->options)
        write_key(out, "offers", offers_of(arena, seen->options));
    if (!seen->outcome)
        rt_buf_puts(out, "        rejected: true\n");
    else if (seen->outcome->count)
        write_key(out, "expect",
                  log->has_patterns ? seen->outcome : rt_pattern_of(arena, seen->outcome));
    return seen->options || !seen->outcome || seen->outcome->count;
}

/* A digest of the log, so that saving it twice makes one case. */
static const char *id_of(rt_arena *arena, const rt_log *log)
{
    rt_trace seen;
    rt_buf scratch = {0};
    rt_steps_pack(log->seen, &seen, arena, &scratch);
    rt_buf_free(&scratch);
    uint64_t digest =
        rt_digest(log->start.given) + 3 * rt_digest(log->start.steps) + 5 * rt_digest(seen.played);
    return rt_format(arena, "log-%012" PRIx64, digest >> 16);
}

static void add_case(rt_keeper *self, const rt_followed_log *it, rt_arena *arena)
{
    const rt_log *log = &it->log;
    rt_casebook *book = self->request->casebook;
    const char *id = id_of(arena, log);
    const rt_str name = rt_str_of(rt_format(arena, "%.*s/%s", RT_FMT(log->start.rule), id));
    if (rt_table_get(&book->existing.by_name, name) || rt_table_get(&self->names, name))
        return;
    rt_table_entry *entry = rt_table_put(&self->cases, log->start.rule);
    rt_buf *out = entry->value = entry->value ? entry->value : RT_NEW(self->arena, rt_buf, 1);
    size_t start = out->len;
    rt_buf_printf(out, "  - id: %s\n    basis: derived\n    note: ", id);
    rt_yaml_write_text(
        out, rt_str_of(rt_format(arena, "Game %" PRId64 " of the run %s, with dice that fit it.",
                                 log->start.number, self->request->run->name)));
    rt_buf_puts(out, "\n    given: ");
    rt_yaml_write(out, rt_json_parse(arena, log->start.given));
    rt_buf_puts(out, "\n    steps:\n");
    const rt_steps played = rt_trace_steps(arena, it->game);
    bool has_claim = false;
    RT_EACH (input, rt_json_parse(arena, it->game->scenario.steps)) {
        const rt_step step = rt_steps_at(played, input_at);
        rt_buf_puts(out, "      - do: ");
        rt_yaml_write(out, input);
        rt_buf_putc(out, '\n');
        has_claim |= write_step(out, arena, log, &log->seen.at[input_at], &step);
    }
    out->len = has_claim ? out->len : start;
    if (has_claim)
        rt_table_put(&self->names, name)->value = self;
}

RT_MUST_USE static bool add_trace(rt_keeper *self, const rt_trace *game, rt_error *err)
{
    const rt_infer *request = self->request;
    if (!self->writer) {
        const rt_run plan = {.name = request->accepted,
                             .engine = rt_pool_engine(request->pool)->label,
                             .created = rt_clock_date(self->arena),
                             .is_draft = true};
        const rt_origin origin = {.command = rt_pool_engine(request->pool)->definition,
                                  .greeting = rt_pool_greeting(request->pool)};
        if (!(self->writer =
                  rt_writer_begin(request->store, &plan, &origin, request->replaces, err)))
            return false;
    }
    rt_trace trace = *game;
    trace.scenario.number = rt_writer_run(self->writer)->sum.traces;
    return rt_writer_add(self->writer, &trace, err);
}

bool rt_keeper_add(rt_keeper *self, const rt_followed_log *it, rt_error *err)
{
    self->cases.arena = self->names.arena = self->arena;
    if (self->request->casebook) {
        rt_arena scratch = {0};
        add_case(self, it, &scratch);
        rt_arena_free(&scratch);
    }
    return !self->request->accepted || add_trace(self, it->game, err);
}

bool rt_keeper_conclude(rt_keeper *self, bool ok, rt_inference *result, rt_error *err)
{
    rt_arena *arena = self->arena;
    rt_casebook *book = self->request->casebook;
    for (size_t i = 0; i < self->cases.count; i++) {
        const rt_str text = rt_buf_finish(self->cases.entries[i].value, arena);
        if (text.len)
            rt_table_put(&book->added, self->cases.entries[i].key)->value = (void *)text.at;
    }
    ok = ok && (!book || rt_casebook_write(book, err));
    if (ok && book)
        rt_words_add(arena, &result->head.notes,
                     rt_format(arena, "saved %zu case%s to %s", self->names.count,
                               rt_plural((int64_t)self->names.count), book->path));
    if (!self->request->accepted)
        return ok;
    rt_run *run = RT_NEW(arena, rt_run, 1);
    result->accepted = self->writer ? run : NULL;
    rt_words_add(arena, &result->head.notes,
                 self->writer ? rt_format(arena, "the possible games are stored as the run \"%s\"",
                                          self->request->accepted)
                              : "no game is possible, so no run was stored");
    return self->writer ? rt_writer_conclude(self->writer, ok, run, err) : ok;
}
