/* The details of a group of differences. Old and new are always told apart, however alike. */
#include "report/results/parts.h"

#include "wording/contrast.h"

#include <inttypes.h>

/* Two cells and a name fit across a screen; a page wraps them. */
enum { CELL_WIDTH = 44, CELL_WIDTH_ON_PAGE = 400 };

enum { DRAWS_BESIDE_NOTES = 6 }; /* more would crowd out the game */
enum { STEPS_IN_A_LINE = 8 };    /* more are listed, even with no moves or notes */
enum { STEPS_WITH_DICE = 24, STEPS_WITH_DICE_ON_PAGE = 100 };
enum { SHOWN_OPTIONS = 40, OPTIONS_ON_PAGE = 400 };

static rt_block *add_row(rt_block *section, const char *label)
{
    return rt_doc_row(section, RT_LABEL_WIDTH, label);
}

static size_t cell_width(const rt_doc *doc)
{
    return doc->medium == RT_PAGE ? CELL_WIDTH_ON_PAGE : CELL_WIDTH;
}

static size_t shared_length(const char *a, const char *b)
{
    size_t len = 0;
    while (a[len] && a[len] == b[len])
        len++;
    return len;
}

/* The path, told apart from that of a field which only the other side has. */
static const char *change_name(rt_arena *arena, const rt_diff_example *example,
                               const rt_field_change *change)
{
    const char *path = change->path, *rival = NULL;
    RT_FOR_EACH (rt_field_change, other, example->changes) {
        bool is_opposite = (!change->values[RT_BEFORE] && !other->values[RT_AFTER]) ||
                           (!change->values[RT_AFTER] && !other->values[RT_BEFORE]);
        if (is_opposite &&
            (!rival || shared_length(path, other->path) > shared_length(path, rival)))
            rival = other->path;
    }
    return rt_contrast_texts(arena, rt_str_of(path), rt_str_of(rival ? rival : path), SIZE_MAX)
        .first;
}

static rt_words changed_paths(rt_arena *arena, const rt_diff_example *example)
{
    rt_words paths = {0};
    RT_FOR_EACH (rt_field_change, change, example->changes)
        rt_words_add(arena, &paths, change->path);
    return paths;
}

static rt_contrast change_cells(const rt_doc *doc, const rt_field_change *change)
{
    return rt_contrast_values(doc->arena, change->values[RT_BEFORE], change->values[RT_AFTER],
                              cell_width(doc));
}

static const char *ending_of(const rt_diff_play *play)
{
    return play->status == RT_OK ? "the game is over" : rt_status_names[play->status];
}

static const char *result_of(const rt_doc *doc, const rt_diff_example *example, int side)
{
    const rt_value *outcome = rt_diff_example_outcome(example, side);
    return outcome ? rt_reveal_value(doc->arena, outcome, cell_width(doc))
                   : ending_of(&example->sides[side]);
}

static void add_sides(rt_block *table, const char *name, rt_contrast sides)
{
    rt_doc_str(table, RT_CODE, rt_str_of(name));
    rt_doc_str(table, RT_OLD_CODE, rt_str_of(sides.first));
    rt_doc_str(table, RT_NEW_CODE, rt_str_of(sides.second));
}

static void add_draw(rt_block *table, const rt_diff_draw *draw, int64_t step)
{
    rt_arena *arena = table->doc->arena;
    const char *old = draw->rolls[RT_BEFORE], *new = draw->rolls[RT_AFTER];
    add_sides(table,
              draw->step == step ? "draw" : rt_format(arena, "draw in step %" PRId64, draw->step),
              rt_contrast_texts(arena, rt_str_of(old ? old : "not rolled"),
                                rt_str_of(new ? new : "not rolled"), SIZE_MAX));
}

static void add_side_by_side(rt_block *section, const rt_diff_group *group)
{
    const rt_doc *doc = section->doc;
    const rt_diff_example *example = &group->example;
    bool is_fault = group->kind == RT_CRASH || group->kind == RT_TIMEOUT;
    bool has_results =
        example->changes.count == 0 && group->kind != RT_DRAWS && group->kind != RT_MOVES;
    if (!example->draw && example->changes.count == 0 && !has_results)
        return;
    rt_block *table =
        rt_doc_table(add_row(section, ""), (rt_table_layout){.name = "sides", .alignment = "lll"});
    RT_DOC_CELLS(table, is_fault ? "" : rt_format(doc->arena, "step %" PRId64, example->step),
                 "old", "new");
    if (example->draw)
        add_draw(table, example->draw, example->step);
    RT_FOR_EACH (rt_field_change, change, example->changes)
        add_sides(table, change_name(doc->arena, example, change), change_cells(doc, change));
    if (has_results)
        add_sides(
            table, "result",
            (rt_contrast){result_of(doc, example, RT_BEFORE), result_of(doc, example, RT_AFTER)});
}

static void add_earlier_state(rt_block *section, const rt_diff_example *example)
{
    rt_arena *arena = section->doc->arena;
    rt_words fields = {0};
    RT_FOR_EACH (rt_field_change, change, example->changes) {
        const rt_value *value = rt_diff_example_earlier(example, change, (size_t)example->step);
        if (value && example->step > 0)
            rt_words_add(arena, &fields,
                         rt_format(arena, "%s = %s", change_name(arena, example, change),
                                   rt_reveal_value(arena, value, cell_width(section->doc))));
    }
    if (fields.count)
        rt_doc_wrapped(add_row(section, "before"), rt_words_join(arena, fields, ", "));
}

static bool is_narrated(const rt_diff_example *example)
{
    return example->has_choices || example->sides[RT_BEFORE].notes ||
           example->sides[RT_AFTER].notes;
}

static bool is_listed(const rt_diff_example *example)
{
    return is_narrated(example) || rt_length(example->steps) > STEPS_IN_A_LINE;
}

/* Then only those that matter stand beside their steps. */
static bool has_many_draws(const rt_doc *doc, const rt_diff_example *example)
{
    size_t draws = rt_length(example->forced);
    return is_listed(example) && rt_doc_fit(doc, draws, DRAWS_BESIDE_NOTES, SIZE_MAX) < draws;
}

/* Text has only input and notes to show of a game. A page also charts any that has several steps,
 * and draws the board or the item of a list that differs. */
static bool is_game(const rt_doc *doc, const rt_diff_example *example)
{
    bool is_long = example->step > 0 || rt_length(example->sides[RT_BEFORE].outcomes) > 1 ||
                   rt_length(example->sides[RT_AFTER].outcomes) > 1;
    bool is_in_list = example->changes.count && strchr(example->changes.at->path, '[');
    return is_listed(example) || (doc->medium == RT_PAGE && (is_long || is_in_list));
}

static const char *describe_moves(rt_arena *arena, const rt_diff_example *example)
{
    rt_words changes = {0};
    RT_FOR_EACH (rt_move_change, move, example->moves)
        rt_words_add(arena, &changes,
                     rt_reveal(arena, rt_str_of(rt_move_change_describe(arena, move))));
    return rt_words_join(arena, changes, "; ");
}

/* How the first field that differs got there, and then the difference. */
static const char *change_in(const rt_doc *doc, const rt_diff_example *example, size_t step)
{
    rt_arena *arena = doc->arena;
    const rt_field_change *change = example->changes.at;
    if (step == (size_t)example->step && example->moves.count)
        return describe_moves(arena, example);
    if (example->changes.count == 0 || step > (size_t)example->step)
        return NULL;
    const char *name = change_name(arena, example, change);
    if (step == (size_t)example->step) {
        rt_contrast sides = change_cells(doc, change);
        return rt_format(arena, "%s  old %s, new %s", name, sides.first, sides.second);
    }
    const rt_value *value = rt_diff_example_earlier(example, change, step + 1);
    return !value || (step && rt_value_equal(value, rt_diff_example_earlier(example, change, step)))
               ? NULL
               : rt_format(arena, "%s  %s", name, rt_reveal_value(arena, value, CELL_WIDTH));
}

/* A result of an earlier release has only the number. */
static rt_tolerances tolerances_of(rt_arena *arena, const rt_diff_example *example)
{
    rt_tolerances all = {0};
    *RT_PUSH(arena, all.at, all.count) = (rt_tolerance){.field = "", .amount = example->tolerance};
    for (size_t i = 0; i < example->tolerances.count; i++)
        if (!rt_tolerances_add(arena, &all, example->tolerances.at[i]))
            break;
    return all;
}

static const rt_game_picture *add_game(rt_block *section, const rt_diff_example *example,
                                       rt_game_dice dice)
{
    rt_arena *arena = section->doc->arena;
    size_t count = rt_length(example->steps);
    rt_game_picture *game = RT_NEW(arena, rt_game_picture, 1);
    *game = (rt_game_picture){
        .inputs = example->steps,
        .has_choices = example->has_choices,
        .side_count = 2,
        .step = (size_t)example->step,
        .remark = example->parted ? "past the tolerance" : "first difference",
        .compared = {.fields = example->fields, .tolerances = tolerances_of(arena, example)},
        .changes = RT_NEW(arena, const char *, count)};
    for (int side = 0; side < 2; side++) {
        const rt_diff_play *play = &example->sides[side];
        game->sides[side] =
            (rt_game_side){play->outcomes, play->notes, ending_of(play), play->draws, play->steps};
    }
    game->is_key = rt_game_key_steps(arena, example->key_steps, count);
    game->draws = has_many_draws(section->doc, example) ? RT_NEW(arena, const char *, count) : NULL;
    for (size_t step = 0; step < count; step++) {
        game->changes[step] = change_in(section->doc, example, step);
        if (game->draws && (game->is_key[step] || step == game->step))
            game->draws[step] = dice.by_step[step];
    }
    rt_doc_add(add_row(section, ""), RT_GAME, 0)->game = game;
    return game;
}

/* The notes of the step that differs, where they are not the old side's. */
static void add_new_notes(rt_block *section, const rt_diff_example *example)
{
    const rt_value *old = example->sides[RT_BEFORE].notes;
    size_t step = (size_t)example->step;
    const rt_value *notes = old ? rt_item(example->sides[RT_AFTER].notes, step) : NULL;
    rt_arena *arena = section->doc->arena;
    const rt_alignment alignment =
        rt_align(arena, rt_texts_of(arena, rt_item(old, step)), rt_texts_of(arena, notes));
    rt_block *row = NULL;
    RT_EACH (note, notes) {
        if (alignment.is_shared[RT_AFTER][note_at])
            continue;
        row = row ? row : add_row(section, "new says");
        rt_doc_str(rt_doc_add(row, RT_SECTION, 0), RT_FAINT, rt_value_str(note));
    }
}

static void add_line_diffs(rt_block *section, const rt_diff_example *example)
{
    RT_FOR_EACH (rt_field_change, change, example->changes) {
        rt_words lines = rt_contrast_lines(section->doc->arena, change->values[RT_BEFORE],
                                           change->values[RT_AFTER]);
        if (lines.count == 0)
            continue;
        rt_block *row = add_row(section, "");
        rt_doc_line(row, RT_FAINT, "%s, by line:", change->path);
        for (size_t i = 0; i < lines.count; i++)
            rt_doc_line(row, lines.at[i][0] == ' ' ? RT_FAINT_CODE : RT_CODE, "%s", lines.at[i]);
    }
}

/* "step 0: hit = 0, damage = 6; step 1: hit = 0" */
static void add_dice(rt_block *section, size_t step_count, rt_game_dice dice)
{
    rt_arena *arena = section->doc->arena;
    rt_words steps = {0};
    for (size_t step = 0; step < step_count; step++)
        if (dice.by_step[step])
            rt_words_add(arena, &steps,
                         step_count == 1
                             ? dice.by_step[step]
                             : rt_format(arena, "step %zu: %s", step, dice.by_step[step]));
    size_t shown = rt_doc_fit(section->doc, steps.count, STEPS_WITH_DICE, STEPS_WITH_DICE_ON_PAGE);
    if (shown == 0)
        return;
    rt_block *row = add_row(section, "forced");
    rt_doc_wrapped(row, rt_words_join(arena, (rt_words){steps.at, shown}, "; "));
    rt_doc_more(row, steps.count - shown);
}

static void add_input(rt_block *section, const rt_diff_example *example, rt_game_dice dice)
{
    const rt_doc *doc = section->doc;
    size_t draws = rt_length(example->forced);
    rt_block *origin = rt_doc_line(add_row(section, "example"), RT_PLAIN, "%s%s",
                                   rt_diff_example_origin(example), example->scenario);
    rt_doc_put(origin, RT_FAINT, " (number %" PRId64 ", seed 0x%016" PRIx64 ")", example->number,
               example->seed);
    rt_doc_value(add_row(section, "given"), example->given);
    if (rt_diff_example_has_steps(example) && !is_game(doc, example))
        rt_doc_value(add_row(section, "steps"), example->steps);
    if (has_many_draws(doc, example))
        rt_doc_line(add_row(section, "forced"), RT_FAINT, "%zu draws; --verbose shows them", draws);
    else
        add_dice(section, rt_length(example->steps), dice);
}

static void add_condition(rt_block *section, const rt_diff_condition *condition)
{
    rt_arena *arena = section->doc->arena;
    rt_block *row = add_row(section, "when");
    rt_doc_line(row, RT_CODE, "%s", rt_reveal(arena, rt_str_of(condition->text)));
    rt_block *line = rt_doc_add(row, RT_SECTION, 0);
    if (condition->is_partial)
        rt_doc_put(line, RT_WARN, "it misses part of the group: ");
    bool by_steps = condition->of_steps > 0;
    rt_doc_put(line, RT_FAINT, "true for %s of %s in this group, and for %s of %s %sthat agree",
               rt_thousands(arena, condition->covers), rt_thousands(arena, condition->of),
               rt_thousands(arena, by_steps ? condition->covers_steps : condition->covers_agreeing),
               rt_thousands(arena, by_steps ? condition->of_steps : condition->of_agreeing),
               by_steps ? "steps " : "");
}

static void add_place(rt_block *section, const char *label, const rt_parting_place *place)
{
    const rt_field_change *change = &place->change;
    rt_block *line =
        rt_doc_line(add_row(section, label), RT_PLAIN, "in step %" PRId64, place->step);
    if (!change->path)
        return;
    const rt_contrast sides = change_cells(section->doc, change);
    rt_doc_put(line, RT_PLAIN, ": ");
    rt_doc_put(line, RT_CODE, "%s  old %s, new %s",
               rt_reveal(section->doc->arena, rt_str_of(change->path)), sides.first, sides.second);
}

static const char *explain_parting(const rt_diff_example *example)
{
    const rt_parting *parting = example->parted;
    if (parting->cause == RT_BY_DRIFT)
        return "drift is the likely cause: the first gap is no more than rounding makes";
    if (parting->cause == RT_BY_TIE)
        return "drift may have tipped a comparison with a round value, or a rule has changed too";
    return parting->jump ? "the jump is the likely cause: the earlier gaps do not account for it"
                         : "a jump: the first gap is more than rounding makes";
}

static void add_parting(rt_block *section, const rt_diff_example *example)
{
    const rt_parting *parting = example->parted;
    add_place(section, "parted", &parting->first);
    if (parting->jump)
        add_place(section, "jumped", parting->jump);
    if (example->step > (parting->jump ? parting->jump : &parting->first)->step)
        add_place(section, "failed",
                  &(rt_parting_place){.step = example->step,
                                      .change = example->changes.count ? *example->changes.at
                                                                       : (rt_field_change){0}});
    rt_doc_line(add_row(section, ""), RT_WARN, "%s", explain_parting(example));
}

/* Unless the title tells all of it. */
static void add_options(rt_block *section, const rt_diff_group *group)
{
    const rt_doc *doc = section->doc;
    const rt_diff_option *options = group->options.at;
    bool is_told = group->options.count <= RT_NAMED_OPTIONS;
    RT_FOR_EACH (rt_diff_option, it, group->options)
        is_told &= it->count == group->count && rt_str_equal(it->choice, options->choice);
    if (is_told)
        return;
    rt_block *row = add_row(section, "options");
    size_t shown = rt_doc_fit(doc, group->options.count, SHOWN_OPTIONS, OPTIONS_ON_PAGE);
    for (const rt_diff_option *it = options; it < options + shown; it++) {
        rt_block *line = rt_doc_line(row, RT_CODE, "%s %s %s", rt_reveal(doc->arena, it->choice),
                                     it->is_gained ? "gains" : "loses",
                                     rt_reveal(doc->arena, rt_value_json(doc->arena, it->option)));
        if (it->count)
            rt_doc_put(line, RT_FAINT, " in %s scenario%s", rt_thousands(doc->arena, it->count),
                       rt_plural(it->count));
    }
    rt_doc_more(row, group->options.count - shown);
}

/* The row's value, told apart from that of a row next to it. */
static const char *odds_value(const rt_doc *doc, const rt_diff_group *group,
                              const rt_diff_odds_row *row)
{
    const rt_diff_odds_row *rival = row;
    if (row > group->odds.at && strcmp(row[-1].field, row->field) == 0)
        rival = row - 1;
    else if (row + 1 < group->odds.at + group->odds.count && strcmp(row[1].field, row->field) == 0)
        rival = row + 1;
    return rival == row
               ? rt_reveal_value(doc->arena, row->value, cell_width(doc))
               : rt_contrast_values(doc->arena, row->value, rival->value, cell_width(doc)).first;
}

static const char *chance_text(rt_arena *arena, const rt_diff_odds_row *row, rt_chance chance)
{
    return row->samples ? rt_format(arena, "~%s", rt_percent(arena, chance.probability))
                        : rt_brief_chance(arena, chance);
}

static void add_odds(rt_block *section, const rt_diff_group *group)
{
    rt_arena *arena = section->doc->arena;
    if (group->same_odds)
        rt_doc_line(add_row(section, "odds"), RT_GOOD,
                    "outcomes differ seed by seed, but the exact odds are equal in the "
                    "%" PRId64 " scenario%s tried",
                    group->same_odds_in, rt_plural(group->same_odds_in));
    rt_block *odds = group->odds.count ? add_row(section, "odds") : NULL;
    RT_FOR_EACH (rt_diff_odds_row, row, group->odds) {
        const rt_chance old = row->chances[RT_BEFORE], new = row->chances[RT_AFTER];
        rt_block *line = rt_doc_line(odds, RT_CODE, "%s", row->field);
        if (!rt_value_is_true(row->value))
            rt_doc_put(line, RT_CODE, " %s %s", row->is_at_most ? "<=" : "=",
                       odds_value(section->doc, group, row));
        rt_doc_put(line, RT_PLAIN, ": ");
        rt_doc_bar(line, RT_OLD_CODE, chance_text(arena, row, old), old.probability);
        rt_doc_put(line, RT_PLAIN, " -> ");
        rt_doc_bar(line, RT_NEW_CODE, chance_text(arena, row, new), new.probability);
        if (row->samples)
            rt_doc_put(line, RT_FAINT, "  in %s samples", rt_thousands(arena, row->samples));
    }
}

/* Why a side did not finish the step that differs. */
static void add_message(rt_block *section, const rt_diff_example *example, int side)
{
    const rt_diff_play *play = &example->sides[side];
    if (play->message.len == 0 || rt_diff_example_outcome(example, side))
        return;
    rt_block *row = add_row(section, rt_diff_side_names[side]);
    rt_doc_lines(row, RT_PLAIN, play->message);
    rt_doc_log(row, play->log);
}

/* In text, the last row of a game tells the difference. On a page it is told apart from the game,
 * which may have been stepped away from it. */
void rt_doc_group_details(rt_block *section, const rt_diff_group *group)
{
    const rt_doc *doc = section->doc;
    const rt_diff_example *example = &group->example;
    bool is_told = is_narrated(example) && doc->medium != RT_PAGE;
    rt_doc_group_code(section, group, true);
    if (example->parted)
        add_parting(section, example);
    if (group->condition)
        add_condition(section, group->condition);
    add_options(section, group);
    const rt_game_dice dice = rt_game_dice_of(doc, example->forced, rt_length(example->steps));
    add_input(section, example, dice);
    const rt_game_picture *game = is_game(doc, example) ? add_game(section, example, dice) : NULL;
    rt_doc_set_up(section, dice);
    if (game)
        rt_doc_position(section, example->position, game, changed_paths(doc->arena, example));
    add_new_notes(section, example);
    if (!is_told && example->moves.count)
        rt_doc_wrapped(add_row(section, "moves"), describe_moves(doc->arena, example));
    if (!is_told || example->changes.count != 1 || example->draw) {
        add_earlier_state(section, example);
        add_side_by_side(section, group);
    }
    add_line_diffs(section, example);
    add_odds(section, group);
    add_message(section, example, RT_BEFORE);
    add_message(section, example, RT_AFTER);
    if (group->again)
        rt_doc_line(add_row(section, "again"), RT_COMMAND, "%s", group->again);
}
