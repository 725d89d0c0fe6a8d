/* `show` on the terminal: names on the left, and values on the right. */
#include "report/results/show/report.h"

#include "core/lookup.h"
#include "model/changes.h"
#include "model/schemas.h"
#include "report/terminal/parts.h"
#include "wording/contrast.h"

#include <inttypes.h>

enum { VALUE_COLUMN = 12, CHANGE_WIDTH = 72 };

static void put_name(rt_text *text, const char *name)
{
    rt_text_put(text, RT_FAINT, "%s", name);
    rt_text_tab(text, VALUE_COLUMN);
}

static void put_lines(rt_text *text, const char *name, rt_str lines)
{
    put_name(text, name);
    rt_text_str(text, RT_PLAIN, rt_str_take_line(&lines));
    rt_text_end(text);
    rt_text_block(text, RT_PLAIN, rt_format(text->arena, "%*s", VALUE_COLUMN, ""), lines);
}

/* These two pass over NULL. */

static void put_string(rt_text *text, const char *name, const char *string)
{
    if (string)
        put_lines(text, name, rt_str_of(string));
}

static void put_value(rt_text *text, const char *name, const rt_value *value)
{
    if (!value)
        return;
    put_name(text, name);
    rt_text_value(text, value);
}

static void put_number(rt_text *text, const char *name, int64_t number)
{
    put_string(text, name, rt_format(text->arena, "%" PRId64, number));
}

static void put_hex(rt_text *text, const char *name, uint64_t number)
{
    put_string(text, name, rt_format(text->arena, "%016" PRIx64, number));
}

static void put_changes(rt_text *text, const rt_value *before, const rt_value *after)
{
    rt_field_changes changes = rt_value_changes(text->arena, before, after);
    RT_FOR_EACH (rt_field_change, change, changes) {
        rt_contrast sides = rt_contrast_values(text->arena, change->values[RT_BEFORE],
                                               change->values[RT_AFTER], CHANGE_WIDTH);
        put_name(text, change == changes.at ? "  changed" : "");
        rt_text_line(text, RT_PLAIN, "%s  %s -> %s",
                     rt_reveal(text->arena, rt_str_of(change->path)), sides.first, sides.second);
    }
    put_string(text, "  changed", changes.count ? NULL : "nothing");
}

static void put_step(rt_text *text, const rt_shown_game *game, size_t step, bool as_changes)
{
    const rt_value *input = rt_item(game->inputs, step), *outcome = rt_item(game->outcomes, step);
    bool ran = step < game->rolls.count, is_lost = game->status >= RT_CRASHED;
    rt_text_line(text, RT_BOLD, "step %zu%s", step, ran || is_lost ? "" : " has no outcome");
    put_value(text, "  input", input->count ? input : NULL);
    RT_EACH (note, rt_item(game->notes, step))
        put_lines(text, note_at ? "" : "  notes", rt_value_str(note));
    for (size_t i = 0; ran && i < game->rolls.at[step].count; i++)
        put_string(text, i ? "" : "  draws", game->rolls.at[step].at[i]);
    if (as_changes && outcome && step > 0)
        put_changes(text, game->outcomes->items[step - 1], outcome);
    else
        put_value(text, "  outcome", outcome);
}

/* All but the empty steps that were left when the game was over. */
static size_t steps_to_show(const rt_shown_game *game)
{
    size_t count = rt_length(game->inputs);
    size_t begun = rt_length(game->outcomes) + (game->status != RT_OK);
    while (count > begun && game->inputs->items[count - 1]->count == 0 &&
           rt_length(rt_item(game->notes, count - 1)) == 0)
        count--;
    return count;
}

void rt_show_put_game(rt_text *text, const rt_shown_game *game, bool as_changes)
{
    put_lines(text, "rule", game->rule);
    if (game->entry.len) {
        put_lines(text, "entry", game->entry);
        put_number(text, "index", game->index);
    }
    put_hex(text, "seed", game->seed);
    put_string(text, "status", rt_status_names[game->status]);
    if (game->message.len)
        put_lines(text, "message", game->explained_message);
    put_value(text, "given", game->given);
    for (size_t step = 0, count = steps_to_show(game); step < count; step++)
        put_step(text, game, step, as_changes);
    if (game->status == RT_OK && rt_length(game->outcomes) < rt_length(game->steps))
        rt_text_line(text, RT_BOLD, "the game is over");
}

static void put_trace(rt_text *text, const rt_shown_trace *trace)
{
    put_string(text, "run", trace->run);
    put_number(text, "number", trace->number);
    rt_show_put_game(text, &trace->game, false);
}

static void put_search(rt_text *text, const rt_shown_search *search)
{
    rt_arena *arena = text->arena;
    rt_words cells = {0};
    RT_ADD_ROW(arena, &cells, "number", "scenario", "first step", "steps");
    RT_FOR_EACH (rt_shown_match, match, search->matches)
        RT_ADD_ROW(arena, &cells, rt_format(arena, "%" PRId64, match->number), match->scenario,
                   rt_format(arena, "%" PRId64, match->step), rt_thousands(arena, match->times));
    if (search->matches.count)
        rt_text_table(text, "", "rlrr", cells);
    rt_text_line(
        text, RT_PLAIN, "it holds in %s of %s game%s%s", rt_thousands(arena, search->matched),
        rt_thousands(arena, search->searched), rt_plural(search->searched),
        search->matched > (int64_t)search->matches.count ? "; --verbose lists them all" : "");
}

static void put_origin(rt_text *text, const rt_origin *origin)
{
    put_value(text, "greeting", origin->greeting ? origin->greeting->value : NULL);
    put_string(text, "commit", origin->commit);
    if (!origin->corpus)
        return;
    put_hex(text, "seed", origin->corpus->seed);
    for (size_t i = 0; i < origin->corpus->files.count; i++)
        put_string(text, i ? "" : "corpus", origin->corpus->files.at[i].path);
}

static void put_entries(rt_text *text, const rt_shown_run *shown)
{
    rt_arena *arena = text->arena;
    rt_words cells = {0};
    RT_ADD_ROW(arena, &cells, "rule", "entry", "first", "traces", "rejected", "crashed");
    RT_FOR_EACH (rt_shown_entry, entry, shown->entries)
        RT_ADD_ROW(arena, &cells, rt_str_copy(arena, entry->rule).at,
                   rt_str_copy(arena, entry->id).at, rt_thousands(arena, entry->first),
                   rt_thousands(arena, entry->traces), rt_thousands(arena, entry->rejected),
                   rt_thousands(arena, entry->crashed));
    rt_text_table(text, "", "llrrrr", cells);
}

static void put_run(rt_text *text, const rt_shown_run *shown)
{
    const rt_run *run = &shown->run;
    put_string(text, "name", run->name);
    put_string(text, "status", rt_run_status_names[run->status]);
    put_string(text, "shard", rt_shard_text(text->arena, run->shard));
    put_number(text, "traces", run->sum.traces);
    if (run->status != RT_RUN_INCOMPLETE)
        put_hex(text, "digest", run->digest);
    put_string(text, "created", run->created);
    put_string(text, "engine", run->engine);
    put_origin(text, shown->origin);
    rt_text_end(text);
    put_entries(text, shown);
}

void rt_show_terminal(rt_text *text, const void *result)
{
    const rt_show_result *show = result;
    if (show->trace)
        put_trace(text, show->trace);
    else if (show->search)
        put_search(text, show->search);
    else
        put_run(text, show->run);
    rt_text_notes(text, RT_FAINT, &show->head);
}
