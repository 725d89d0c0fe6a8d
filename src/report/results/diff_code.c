/* The changed lines: those behind a group, and those that no game has verified. */
#include "report/results/parts.h"

#include <inttypes.h>

enum { LINES_ON_SCREEN = 6, LINES_ON_PAGE = 41 }; /* of each side of a change */
enum { LISTED_ON_SCREEN = 10, LISTED_ON_PAGE = 200, LISTED_RANGES = 4, STATUS_WIDTH = 11 };

static const char *range_text(rt_arena *arena, int64_t line, int64_t last_line)
{
    return last_line > line ? rt_format(arena, "%" PRId64 "-%" PRId64, line, last_line)
                            : rt_format(arena, "%" PRId64, line);
}

static void put_place(rt_block *line, const rt_diff_place *place, const char *lines)
{
    rt_arena *arena = line->doc->arena;
    rt_doc_put(line, RT_CODE, "%s:%s", place->file,
               lines ? lines : range_text(arena, place->line, place->last_line));
    if (place->within)
        rt_doc_put(line, RT_PLAIN, ", in %s", place->within);
}

/* A tab would show as an escape. */
static const char *with_spaces(rt_arena *arena, const char *text)
{
    rt_buf out = {0};
    for (; *text; text++)
        rt_buf_add(&out, *text == '\t' ? RT_STR("  ") : (rt_str){text, 1});
    return rt_buf_finish(&out, arena).at;
}

static void add_lines(rt_block *row, rt_words lines, int side)
{
    size_t shown = rt_doc_fit(row->doc, lines.count, LINES_ON_SCREEN, LINES_ON_PAGE);
    for (size_t i = 0; i < shown; i++)
        rt_doc_line(row, side == RT_BEFORE ? RT_OLD_CODE : RT_NEW_CODE, "%c %s",
                    side == RT_BEFORE ? '-' : '+', with_spaces(row->doc->arena, lines.at[i]));
    rt_doc_more(row, lines.count - shown);
}

void rt_doc_group_code(rt_block *section, const rt_diff_group *group, bool in_full)
{
    if (group->causes.count == 0)
        return;
    rt_block *row = rt_doc_row(section, RT_LABEL_WIDTH, "code");
    if (group->causes.count > 1)
        rt_doc_line(row, RT_FAINT, "%zu changes, which could not be told apart",
                    group->causes.count);
    RT_FOR_EACH (rt_diff_cause, cause, group->causes) {
        put_place(rt_doc_add(row, RT_SECTION, 0), &cause->place, NULL);
        for (int side = 0; side < 2 && in_full; side++)
            add_lines(row, cause->lines[side], side);
    }
    if (group->undone.count && in_full)
        rt_doc_line(row, RT_FAINT, "seen with %s undone, since that differs first",
                    rt_words_join(section->doc->arena, group->undone, " and "));
}

static const char *unrun_text(rt_arena *arena, const rt_diff_change *change)
{
    rt_words ranges = {0};
    for (size_t i = 0; i < RT_MIN(change->unrun.count, LISTED_RANGES); i++)
        rt_words_add(arena, &ranges,
                     range_text(arena, change->unrun.at[i].line, change->unrun.at[i].last_line));
    if (change->unrun.count > LISTED_RANGES)
        rt_words_add(arena, &ranges, "...");
    return ranges.count ? rt_words_join(arena, ranges, ",") : NULL;
}

static void add_unreached(rt_block *parent, const rt_diff_change *change)
{
    rt_arena *arena = parent->doc->arena;
    const rt_diff_place *place = &change->place;
    bool is_unrun = change->status == RT_NEVER_RUN;
    const char *status = is_unrun ? "never ran" : "unknown";
    rt_block *line = rt_doc_add(parent, RT_SECTION, 0);
    rt_doc_put(line, RT_WARN, "%-*s", (int)STATUS_WIDTH, status);
    put_place(line, place, unrun_text(arena, change));
    if (change->reason)
        rt_doc_put(line, RT_FAINT, " (%s)", change->reason);
    const char *summary = is_unrun ? "No game ran these changed lines, so nothing is known of them"
                                   : rt_format(arena, "Nothing is known of this change: %s",
                                               change->reason ? change->reason : status);
    rt_doc_finding(line, (rt_finding){.kind = RT_FINDING_NOTICE,
                                      .name = rt_str_of(rt_format(arena, "%s: %s:%" PRId64, status,
                                                                  place->file, place->line)),
                                      .summary = rt_str_of(summary)});
    RT_FOR_EACH (rt_diff_lines, lines, change->unrun)
        rt_doc_place(line, (rt_place){place->file, lines->line, lines->last_line, true});
    if (change->unrun.count == 0)
        rt_doc_place(line, (rt_place){place->file, place->line, place->last_line, true});
}

static const char *count_statuses(rt_arena *arena, rt_diff_changes changes)
{
    static const char *const phrases[][2] = {
        [RT_DIFFERS] = {"shows a difference", "show a difference"},
        [RT_AGREES] = {"ran and agrees", "ran and agree"},
        [RT_NEVER_RUN] = {"never ran", "never ran"},
        [RT_UNKNOWN_STATUS] = {"is unknown", "are unknown"}};
    rt_words parts = {0};
    for (size_t status = 0; status < RT_COUNT(phrases); status++) {
        int64_t count = (int64_t)rt_diff_count_changes(changes, (rt_change_status)status);
        if (count)
            rt_words_add(
                arena, &parts,
                rt_format(arena, "%s %s", rt_thousands(arena, count), phrases[status][count > 1]));
    }
    return rt_words_join(arena, parts, ", ");
}

void rt_doc_changes(rt_block *parent, rt_diff_changes changes)
{
    const rt_doc *doc = parent->doc;
    int64_t total = (int64_t)changes.count;
    if (total == 0)
        return;
    rt_block *section =
        rt_doc_line(parent, RT_PLAIN, "%s change%s: %s", rt_thousands(doc->arena, total),
                    rt_plural(total), count_statuses(doc->arena, changes));
    size_t unreached = 0, room = rt_doc_fit(doc, SIZE_MAX, LISTED_ON_SCREEN, LISTED_ON_PAGE);
    for (int status = RT_NEVER_RUN; status <= RT_UNKNOWN_STATUS; status++)
        RT_FOR_EACH (rt_diff_change, change, changes)
            if ((int)change->status == status && unreached++ < room)
                add_unreached(section, change);
    rt_doc_more(section, unreached - RT_MIN(unreached, room));
}
