/* The document of `replay --infer`: the games that are not possible, and what came too often. */
#include "report/results/parts.h"

#include "input/yaml.h"
#include "jobs/infer/result.h"
#include "wording/contrast.h"

#include <inttypes.h>

enum { DETAILED_GAMES = 4, LISTED_GAMES = 12, GAMES_ON_PAGE = 200, LISTED_EVENTS = 8 };
enum { CELL_WIDTH = 60 };

static const char *cell_of(rt_arena *arena, const rt_deviation *it, const rt_value *value)
{
    if (strncmp(it->path, "the ", 4) == 0 && !strstr(it->path, "the options") &&
        !strstr(it->path, "the choice") && rt_value_is(value, RT_TEXT))
        return rt_reveal(arena, rt_value_str(value));
    if (!value)
        return "absent";
    rt_buf text = {0};
    if (value == it->seen && rt_value_is(value, RT_MAP))
        rt_yaml_write_pattern(&text, value);
    const rt_str pattern = rt_buf_finish(&text, arena);
    return pattern.len && pattern.len <= CELL_WIDTH ? rt_reveal(arena, pattern)
                                                    : rt_reveal_value(arena, value, CELL_WIDTH);
}

static const rt_deviation *find_deviation(const rt_near_outcome *outcome, const char *path)
{
    RT_FOR_EACH (rt_deviation, it, outcome->deviations)
        if (strcmp(it->path, path) == 0)
            return it;
    return NULL;
}

/* A row for each thing that any of the nearest outcomes has otherwise, and a column for each. */
static void add_nearest(rt_block *section, const rt_inferred_game *game)
{
    static const char *const alignments[RT_NEAREST_WAYS + 1] = {"ll", "lll", "llll", "lllll"};
    rt_arena *arena = section->doc->arena;
    size_t count = RT_MIN(game->nearest.count, RT_NEAREST_WAYS);
    if (count == 0)
        return;
    rt_block *row = rt_doc_row(section, RT_LABEL_WIDTH, "");
    rt_block *table =
        rt_doc_table(row, (rt_table_layout){.name = "sides", .alignment = alignments[count]});
    RT_DOC_CELLS(table, rt_format(arena, "step %" PRId64, game->step), "logged");
    for (size_t i = 0; i < count; i++)
        RT_DOC_CELLS(table, i                                ? "or"
                            : game->verdict == RT_IMPOSSIBLE ? "nearest"
                                                             : "nearest found");
    rt_words paths = {0}, hints = {0};
    for (size_t i = 0; i < count; i++) {
        RT_FOR_EACH (rt_deviation, it, game->nearest.at[i].deviations) {
            if (rt_words_have(paths, rt_str_of(it->path)))
                continue;
            rt_words_add(arena, &paths, it->path);
            if (it->hint)
                rt_words_add(arena, &hints, it->hint);
            rt_doc_str(table, RT_CODE, rt_str_of(rt_reveal(arena, rt_str_of(it->path))));
            rt_doc_str(table, RT_OLD_CODE, rt_str_of(cell_of(arena, it, it->seen)));
            for (size_t k = 0; k < count; k++) {
                const rt_deviation *other = find_deviation(&game->nearest.at[k], it->path);
                rt_doc_str(table, other ? RT_NEW_CODE : RT_FAINT,
                           rt_str_of(other ? cell_of(arena, other, other->made) : "fits"));
            }
        }
    }
    for (size_t i = 0; i < hints.count; i++)
        rt_doc_line(row, RT_WARN, "%s", hints.at[i]);
}

static void add_details(rt_block *section, const rt_inferred_game *game)
{
    if (game->before && game->before->count)
        rt_doc_value(rt_doc_row(section, RT_LABEL_WIDTH, "before"), game->before);
    if (game->input && game->input->count)
        rt_doc_value(rt_doc_row(section, RT_LABEL_WIDTH, "do"), game->input);
    add_nearest(section, game);
    if (game->advice)
        rt_doc_lines(section, RT_PLAIN, rt_str_of(game->advice));
    if (game->again)
        rt_doc_line(rt_doc_row(section, RT_LABEL_WIDTH, "again"), RT_COMMAND, "%s", game->again);
}

static rt_block *add_game(rt_doc *doc, const rt_inferred_game *game)
{
    bool is_impossible = game->verdict == RT_IMPOSSIBLE;
    const char *what = rt_format(doc->arena,
                                 is_impossible ? "step %" PRId64 " cannot happen"
                                               : "no dice were found for step %" PRId64,
                                 game->step);
    rt_block *section = rt_doc_line(doc->body, is_impossible ? RT_BAD : RT_WARN, "%s ",
                                    is_impossible ? "IMPOSSIBLE" : "UNDECIDED");
    rt_doc_put(section, RT_BOLD, "%s", game->scenario);
    rt_doc_put(section, RT_PLAIN, "  %s", what);
    rt_doc_finding(section,
                   (rt_finding){.kind = is_impossible ? RT_FINDING_FAILED : RT_FINDING_ERROR,
                                .name = rt_str_of(game->scenario),
                                .summary = rt_str_of(what),
                                .opens_with_summary = true});
    return section;
}

/* What is impossible comes first. */
static void add_games(rt_doc *doc, const rt_inference *inference)
{
    size_t failing = (size_t)(inference->counts[RT_IMPOSSIBLE] + inference->counts[RT_UNDECIDED]);
    bool has_all = doc->medium == RT_CI;
    size_t detailed = rt_doc_fit(doc, failing, has_all ? SIZE_MAX : DETAILED_GAMES, GAMES_ON_PAGE);
    size_t listed = rt_doc_fit(doc, failing, has_all ? SIZE_MAX : LISTED_GAMES, GAMES_ON_PAGE);
    size_t shown = 0;
    for (rt_log_verdict verdict = RT_IMPOSSIBLE; verdict <= RT_UNDECIDED; verdict++) {
        RT_FOR_EACH (rt_inferred_game, game, inference->games) {
            if (game->verdict != verdict || shown == listed)
                continue;
            rt_block *section = add_game(doc, game);
            if (shown++ < detailed) {
                add_details(section, game);
                rt_doc_gap(doc->body);
            }
        }
    }
    if (listed < failing)
        rt_doc_line(doc->body, RT_FAINT, "and %zu more; --verbose shows each", failing - listed);
    RT_FOR_EACH (rt_inferred_game, game, inference->games)
        if (has_all && game->verdict == RT_POSSIBLE)
            rt_doc_finding(rt_doc_add(doc->body, RT_SECTION, 0),
                           (rt_finding){.kind = RT_FINDING_PASSED,
                                        .name = rt_str_of(game->scenario),
                                        .is_unlisted = true});
}

static void add_unlikely(rt_doc *doc, rt_unlikely_list list)
{
    rt_arena *arena = doc->arena;
    size_t shown =
        rt_doc_fit(doc, list.count, doc->medium == RT_CI ? SIZE_MAX : LISTED_EVENTS, SIZE_MAX);
    for (const rt_unlikely *it = list.at; it && it < list.at + shown; it++) {
        const char *name = rt_format(arena, "%.*s: %s%s", RT_FMT(it->rule),
                                     it->draw ? "the draw " : "", it->draw ? it->draw : it->field);
        const char *what = rt_format(arena, "%s in %s of %s, where %s were expected", it->event,
                                     rt_thousands(arena, it->seen), rt_thousands(arena, it->of),
                                     rt_decimal(arena, it->expected, it->expected < 100 ? 3 : 4));
        rt_block *section = rt_doc_line(doc->body, RT_BAD, "UNLIKELY ");
        rt_doc_put(section, RT_BOLD, "%s", name);
        rt_doc_put(section, RT_PLAIN, " %s", what);
        rt_doc_finding(section,
                       (rt_finding){.kind = RT_FINDING_FAILED,
                                    .name = rt_str_of(name),
                                    .summary = rt_str_of(rt_format(arena, "%s %s", name, what)),
                                    .is_headed_by_summary = true});
    }
    rt_doc_more(doc->body, list.count - shown);
}

void rt_inference_document(rt_doc *doc, const void *result)
{
    const rt_inference *inference = result;
    rt_arena *arena = doc->arena;
    doc->title = "Logs of play";
    memcpy(doc->sides, inference->labels, sizeof doc->sides);
    add_games(doc, inference);
    add_unlikely(doc, inference->unlikely);
    rt_doc_problems(doc, inference->problems);
    rt_doc_line(doc->remarks, RT_FAINT, "followed %s logged step%s with %s of the engine",
                rt_thousands(arena, inference->logged_steps), rt_plural(inference->logged_steps),
                rt_thousands(arena, inference->engine_steps));
    if (inference->tested_steps < inference->steps_with_odds)
        rt_doc_line(doc->remarks, RT_WARN,
                    "in %s of %s step%s, it was not tested how likely the fields are",
                    rt_thousands(arena, inference->steps_with_odds - inference->tested_steps),
                    rt_thousands(arena, inference->steps_with_odds),
                    rt_plural(inference->steps_with_odds));
    rt_doc_conclude(doc,
                    inference->counts[RT_IMPOSSIBLE] ? "IMPOSSIBLE"
                    : inference->unlikely.count      ? "UNLIKELY"
                    : inference->problems.count      ? "FAILED"
                                                     : "UNDECIDED",
                    rt_inference_summary(arena, inference));
}
