/* The result of `bisect`, as JSON and in the phrases that its reports share. */
#include "jobs/bisect/result.h"

#include "wording/format.h"

#include <inttypes.h>

enum { SHORT_ID = 12 };

const char *const rt_bisect_state_names[3] = {"untried", "tried", "skipped"};
static const char *const verdict_names[] = {"inconclusive", "ends-agree", "hidden", "located",
                                            "too-few-games"};

RT_ENUM_SCHEMA(rt_bisect_state, rt_bisect_state_names);
RT_ENUM_SCHEMA(rt_bisect_verdict, verdict_names);

RT_STRUCT_SCHEMA(rt_bisect_commit,
    {RT_FIELD(rt_bisect_commit, id), .key = "revision", .null_if_unset = true},
    {RT_FIELD(rt_bisect_commit, subject), .optional = true},
    {RT_FIELD(rt_bisect_commit, author), .optional = true},
    {RT_FIELD(rt_bisect_commit, date), .optional = true});

RT_STRUCT_SCHEMA(rt_bisect_case,
    {RT_FIELD(rt_bisect_case, name), .key = "case"},
    {RT_FIELD_OF(rt_bisect_case, statuses[RT_BEFORE], rt_case_status), .key = "old"},
    {RT_FIELD_OF(rt_bisect_case, statuses[RT_AFTER], rt_case_status), .key = "new"},
    {RT_FIELD(rt_bisect_case, message)});

RT_STRUCT_SCHEMA(rt_bisect_effect,
    {RT_ARRAY_OF(rt_bisect_effect, cases, rt_bisect_case),
     RT_ONLY_IF(rt_bisect_effect, has_cases)},
    {RT_POINTER_TO(rt_bisect_effect, counts, rt_diff_counts), .flattened = true},
    {RT_ARRAY_OF(rt_bisect_effect, groups, rt_diff_group)},
    {RT_FIELD(rt_bisect_effect, note), .optional = true},
    {RT_ARRAY_OF(rt_bisect_effect, cut_short, rt_diff_cut), .optional = true},
    {RT_ARRAY_OF(rt_bisect_effect, measures, rt_measured), .optional = true});

RT_STRUCT_SCHEMA(rt_bisect_change,
    {RT_FIELD(rt_bisect_change, ids[RT_BEFORE]), .key = "before"},
    {RT_FIELD(rt_bisect_change, ids[RT_AFTER]), .key = "after"},
    {RT_FIELD(rt_bisect_change, candidates)},
    {RT_ARRAY_OF(rt_bisect_change, commits, rt_bisect_commit)},
    {RT_FIELD_OF(rt_bisect_change, culprit, rt_bisect_commit), .flattened = true},
    {RT_FIELD_OF(rt_bisect_change, effect, rt_bisect_effect), .flattened = true});

RT_STRUCT_SCHEMA(rt_bisect_range,
    {RT_FIELD_OF(rt_bisect_range, ends[RT_BEFORE], rt_bisect_commit), .key = "before"},
    {RT_FIELD_OF(rt_bisect_range, ends[RT_AFTER], rt_bisect_commit), .key = "after"},
    {RT_ARRAY_OF(rt_bisect_range, measures, rt_measured)},
    {RT_ARRAY_OF(rt_bisect_range, cases, rt_bisect_case), .optional = true});

RT_STRUCT_SCHEMA(rt_bisect_skip,
    {RT_FIELD_OF(rt_bisect_skip, commit, rt_bisect_commit), .flattened = true},
    {RT_FIELD(rt_bisect_skip, reason)},
    {RT_FIELD(rt_bisect_skip, log_file)});

RT_STRUCT_SCHEMA(rt_bisect_mark,
    {RT_FIELD_OF(rt_bisect_mark, commit, rt_bisect_commit), .flattened = true},
    {RT_FIELD_OF(rt_bisect_mark, state, rt_bisect_state)},
    {RT_FIELD(rt_bisect_mark, behaviour), RT_ONLY_IF(rt_bisect_mark, has_behaviour)});

RT_STRUCT_SCHEMA(rt_bisect_aim,
    {RT_ARRAY_OF(rt_bisect_aim, changes, rt_diff_change), .key = "code",
     RT_ONLY_IF(rt_bisect_aim, knows_edit)},
    {RT_POINTER_TO(rt_bisect_aim, explored, rt_explored), .optional = true},
    {RT_FIELD(rt_bisect_aim, added_games), .optional = true},
    {RT_ARRAY_OF(rt_bisect_aim, cut_short, rt_diff_cut), .optional = true});

RT_STRUCT_SCHEMA(rt_bisect_result,
    RT_RESULT_HEAD(rt_bisect_result),
    {RT_FIELD(rt_bisect_result, labels[RT_BEFORE]), .key = "old"},
    {RT_FIELD(rt_bisect_result, labels[RT_AFTER]), .key = "new"},
    {RT_FIELD_OF(rt_bisect_result, verdict, rt_bisect_verdict)},
    {RT_FIELD(rt_bisect_result, revisions)},
    {RT_FIELD(rt_bisect_result, builds)},
    {RT_ARRAY_OF(rt_bisect_result, changes, rt_bisect_change)},
    {RT_ARRAY_OF(rt_bisect_result, measures, rt_measured), .optional = true},
    {RT_ARRAY_OF(rt_bisect_result, unsettled, rt_bisect_range), .optional = true},
    {RT_FIELD_OF(rt_bisect_result, aim, rt_bisect_aim), .flattened = true},
    {RT_ARRAY_OF(rt_bisect_result, skipped, rt_bisect_skip)},
    {RT_ARRAY_OF(rt_bisect_result, strip, rt_bisect_mark)});

/* Empty if there were games enough. */
static const char *shortfall_of(rt_arena *arena, const rt_bisect_result *result)
{
    bool was_searched = rt_measured_verdict(result->measures) == RT_CHANGED;
    int64_t needed = was_searched ? 0 : rt_measured_games_needed(result->measures);
    RT_FOR_EACH (rt_bisect_range, range, result->unsettled)
        needed = RT_MAX(needed, rt_measured_games_needed(range->measures));
    if (needed == 0 && result->unsettled.count == 0 && result->verdict != RT_BISECT_TOO_FEW_GAMES)
        return "";
    return rt_format(arena, "%stoo few games to tell%s%s", result->changes.count ? "; " : "",
                     result->verdict == RT_BISECT_TOO_FEW_GAMES && result->changes.count
                         ? " whether there are more"
                         : "",
                     needed ? rt_format(arena, ", about %s needed", rt_thousands(arena, needed))
                            : "");
}

const char *rt_bisect_summary(rt_arena *arena, const rt_bisect_result *result)
{
    int64_t changes = (int64_t)result->changes.count;
    if (result->verdict == RT_BISECT_INCONCLUSIVE)
        return rt_format(arena, "%s; no commit is blamed",
                         result->head.message ? result->head.message : "");
    const char *unreached = rt_diff_unreached(arena, result->aim.changes);
    if (result->verdict == RT_BISECT_ENDS_AGREE && unreached)
        return rt_format(arena, "the two ends agree on this evidence, but %s", unreached);
    if (result->verdict == RT_BISECT_ENDS_AGREE)
        return result->measures.count
                   ? "the two ends are within the limit of every measure, so there is nothing to "
                     "find"
                   : "the two ends agree on this evidence, so there is nothing to find";
    if (changes == 0)
        return shortfall_of(arena, result);
    return rt_format(
        arena, "%" PRId64 " change%s in %" PRId64 " revision%s, found with %" PRId64 " build%s%s%s",
        changes, rt_plural(changes), result->revisions, rt_plural(result->revisions),
        result->builds, rt_plural(result->builds),
        result->verdict == RT_BISECT_HIDDEN ? ", but not all could be pinned to one" : "",
        shortfall_of(arena, result));
}

const char *rt_bisect_failure_word(const rt_bisect_result *result)
{
    return result->verdict == RT_BISECT_ENDS_AGREE ? "no change" : "inconclusive";
}

rt_str rt_bisect_short_name(const rt_bisect_commit *commit)
{
    rt_str id = rt_str_of(commit->id);
    return (rt_str){id.at, commit->subject ? RT_MIN(id.len, SHORT_ID) : id.len};
}

const char *rt_bisect_case_word(const rt_bisect_case *entry)
{
    rt_case_status old = entry->statuses[RT_BEFORE], new = entry->statuses[RT_AFTER];
    if (new == RT_SKIPPED)
        return "no longer applies";
    if (old == RT_SKIPPED)
        return new == RT_PASSED ? "now applies, and passes" : "now applies, and fails";
    return old == RT_PASSED ? "broke" : "fixed";
}

const char *rt_bisect_doubt(rt_arena *arena, const rt_bisect_case *entry)
{
    return rt_format(arena,
                     "%.*s %s here, but what decides that is too rare to tell from luck; give the "
                     "case more games, or an entry that reaches it more often",
                     RT_FMT(entry->name),
                     entry->statuses[RT_AFTER] == RT_PASSED ? "begins to pass" : "begins to fail");
}
