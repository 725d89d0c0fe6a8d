/* The document of `show`: names on the left, and values on the right. */
#include "report/results/documents.h"

#include "core/lookup.h"
#include "model/changes.h"
#include "model/schemas.h"
#include "wording/contrast.h"

#include <inttypes.h>

enum { VALUE_COLUMN = 12, CHANGE_WIDTH = 72, SHOWN_OPTIONS = 40 };

/* The values of a step line up with those above it. */
static rt_block *add_row(rt_block *parent, const char *name)
{
    return rt_doc_row(parent, VALUE_COLUMN - parent->indent, name);
}

static void add_lines(rt_block *parent, const char *name, rt_str lines)
{
    rt_doc_lines(add_row(parent, name), RT_PLAIN, lines);
}

/* These two pass over NULL. */

static void add_string(rt_block *parent, const char *name, const char *string)
{
    if (string)
        add_lines(parent, name, rt_str_of(string));
}

static void add_value(rt_block *parent, const char *name, const rt_value *value)
{
    if (value)
        rt_doc_value(add_row(parent, name), value);
}

static void add_number(rt_block *parent, const char *name, int64_t number)
{
    rt_doc_line(add_row(parent, name), RT_PLAIN, "%" PRId64, number);
}

static void add_hex(rt_block *parent, const char *name, uint64_t number)
{
    rt_doc_line(add_row(parent, name), RT_PLAIN, "%016" PRIx64, number);
}

static void add_changes(rt_block *row, const rt_value *before, const rt_value *after)
{
    rt_arena *arena = row->doc->arena;
    rt_field_changes changes = rt_value_changes(arena, before, after);
    RT_FOR_EACH (rt_field_change, change, changes) {
        rt_contrast sides = rt_contrast_values(arena, change->values[RT_BEFORE],
                                               change->values[RT_AFTER], CHANGE_WIDTH);
        rt_doc_line(row, RT_PLAIN, "%s  %s -> %s", rt_reveal(arena, rt_str_of(change->path)),
                    sides.first, sides.second);
    }
    if (changes.count == 0)
        rt_doc_line(row, RT_PLAIN, "nothing");
}

/* A choice's options, in the order in which the trace has them. */
static void add_options(rt_block *section, const rt_value *options)
{
    const rt_doc *doc = section->doc;
    for (size_t i = 0; rt_value_is(options, RT_MAP) && i < options->count; i++) {
        const rt_value *list = options->members[i].value;
        size_t shown = rt_doc_fit(doc, rt_length(list), SHOWN_OPTIONS, SIZE_MAX);
        rt_words words = {0};
        for (size_t k = 0; k < shown; k++)
            rt_words_add(doc->arena, &words,
                         rt_reveal_value(doc->arena, list->items[k], CHANGE_WIDTH));
        if (shown < rt_length(list))
            rt_words_add(doc->arena, &words,
                         rt_format(doc->arena, "and %zu more", rt_length(list) - shown));
        rt_doc_wrapped(add_row(section, i ? "" : "options"),
                       rt_format(doc->arena, "%s: %s",
                                 rt_reveal(doc->arena, options->members[i].key),
                                 rt_words_join(doc->arena, words, ", ")));
    }
}

static void add_step(rt_block *parent, const rt_shown_game *game, size_t step, bool as_changes)
{
    const rt_value *input = rt_item(game->inputs, step), *outcome = rt_item(game->outcomes, step);
    bool ran = step < game->rolls.count, is_lost = game->status >= RT_CRASHED;
    rt_block *section =
        rt_doc_line(parent, RT_BOLD, "step %zu%s", step, ran || is_lost ? "" : " has no outcome");
    add_value(section, "input", input->count ? input : NULL);
    add_options(section, rt_get(rt_item(game->played, step), "options"));
    RT_EACH (note, rt_item(game->notes, step))
        add_lines(section, note_at ? "" : "notes", rt_value_str(note));
    for (size_t i = 0; ran && i < game->rolls.at[step].count; i++)
        add_string(section, i ? "" : "draws", game->rolls.at[step].at[i]);
    if (as_changes && outcome && step > 0)
        add_changes(add_row(section, "changed"), game->outcomes->items[step - 1], outcome);
    else
        add_value(section, "outcome", outcome);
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

void rt_shown_game_document(rt_doc *doc, const rt_shown_game *game, bool as_changes)
{
    rt_block *body = doc->body;
    add_lines(body, "rule", game->rule);
    if (game->entry.len) {
        add_lines(body, "entry", game->entry);
        add_number(body, "index", game->index);
    }
    add_hex(body, "seed", game->seed);
    add_string(body, "status", rt_status_names[game->status]);
    if (game->message.len)
        add_lines(body, "message", game->explained_message);
    add_value(body, "given", game->given);
    for (size_t step = 0, count = steps_to_show(game); step < count; step++)
        add_step(body, game, step, as_changes);
    if (game->status == RT_OK && rt_length(game->outcomes) < rt_length(game->steps))
        rt_doc_line(body, RT_BOLD, "the game is over");
}

static void add_trace(rt_block *body, const rt_shown_trace *trace)
{
    add_string(body, "run", trace->run);
    add_number(body, "number", trace->number);
    rt_shown_game_document(body->doc, &trace->game, false);
}

static void add_search(rt_block *body, const rt_shown_search *search)
{
    rt_arena *arena = body->doc->arena;
    rt_block *table = rt_doc_table(body, (rt_table_layout){.alignment = "rlrr"});
    if (search->matches.count)
        RT_DOC_CELLS(table, "number", "scenario", "first step", "steps");
    RT_FOR_EACH (rt_shown_match, match, search->matches)
        RT_DOC_CELLS(table, rt_format(arena, "%" PRId64, match->number), match->scenario,
                     rt_format(arena, "%" PRId64, match->step), rt_thousands(arena, match->times));
    rt_doc_line(
        body, RT_PLAIN, "it holds in %s of %s game%s%s", rt_thousands(arena, search->matched),
        rt_thousands(arena, search->searched), rt_plural(search->searched),
        search->matched > (int64_t)search->matches.count ? "; --verbose lists them all" : "");
}

static void add_origin(rt_block *body, const rt_origin *origin)
{
    add_value(body, "greeting", origin->greeting ? origin->greeting->value : NULL);
    add_string(body, "commit", origin->commit);
    if (!origin->corpus)
        return;
    add_hex(body, "seed", origin->corpus->seed);
    for (size_t i = 0; i < origin->corpus->files.count; i++)
        add_string(body, i ? "" : "corpus", origin->corpus->files.at[i].path);
}

static void add_entries(rt_block *body, const rt_shown_run *shown)
{
    rt_arena *arena = body->doc->arena;
    rt_block *table = rt_doc_table(body, (rt_table_layout){.alignment = "llrrrr"});
    RT_DOC_CELLS(table, "rule", "entry", "first", "traces", "rejected", "crashed");
    RT_FOR_EACH (rt_shown_entry, entry, shown->entries)
        RT_DOC_CELLS(table, rt_str_copy(arena, entry->rule).at, rt_str_copy(arena, entry->id).at,
                     rt_thousands(arena, entry->first), rt_thousands(arena, entry->traces),
                     rt_thousands(arena, entry->rejected), rt_thousands(arena, entry->crashed));
}

static void add_run(rt_block *body, const rt_shown_run *shown)
{
    const rt_run *run = &shown->run;
    add_string(body, "name", run->name);
    add_string(body, "status", rt_run_status_names[run->status]);
    add_string(body, "shard", rt_shard_text(body->doc->arena, run->shard));
    add_number(body, "traces", run->sum.traces);
    if (run->status != RT_RUN_INCOMPLETE)
        add_hex(body, "digest", run->digest);
    add_string(body, "created", run->created);
    add_string(body, "engine", run->engine);
    add_origin(body, shown->origin);
    rt_doc_gap(body);
    add_entries(body, shown);
}

void rt_show_document(rt_doc *doc, const void *result)
{
    const rt_show_result *show = result;
    if (show->trace)
        add_trace(doc->body, show->trace);
    else if (show->search)
        add_search(doc->body, show->search);
    else
        add_run(doc->body, show->run);
    rt_doc_notes(doc, show->head.notes);
}
