/* The result of `diff`, as JSON and in the phrases that its reports share. */
#include "jobs/diff/result.h"

#include "core/lookup.h"
#include "model/schemas.h"
#include "wording/format.h"

const char *const rt_diff_side_names[2] = {"old", "new"};
const char rt_shrinking_phase[] = "shrinking";

RT_STRUCT_SCHEMA(rt_move_change,
    {RT_FIELD(rt_move_change, name)},
    {RT_FIELD(rt_move_change, gained)},
    {RT_FIELD(rt_move_change, lost)});

RT_STRUCT_SCHEMA(rt_diff_draw,
    {RT_FIELD(rt_diff_draw, step)},
    {RT_FIELD(rt_diff_draw, change)},
    {RT_FIELD(rt_diff_draw, rolls[RT_BEFORE]), .key = "old", .optional = true},
    {RT_FIELD(rt_diff_draw, rolls[RT_AFTER]), .key = "new", .optional = true});

RT_ENUM_SCHEMA(rt_parting_cause, rt_parting_cause_names);

RT_STRUCT_SCHEMA(rt_parting_place,
    {RT_FIELD(rt_parting_place, step)},
    {RT_FIELD(rt_parting_place, change.path), .key = "field", .optional = true},
    {RT_FIELD(rt_parting_place, change.values[RT_BEFORE]), .key = "old", .optional = true},
    {RT_FIELD(rt_parting_place, change.values[RT_AFTER]), .key = "new", .optional = true},
    {RT_FIELD(rt_parting_place, fields)});

RT_STRUCT_SCHEMA(rt_parting,
    {RT_FIELD_OF(rt_parting, cause, rt_parting_cause)},
    {RT_FIELD_OF(rt_parting, first, rt_parting_place), .flattened = true},
    {RT_POINTER_TO(rt_parting, jump, rt_parting_place)});

RT_STRUCT_SCHEMA(rt_diff_example,
    {RT_FIELD(rt_diff_example, scenario)},
    {RT_FIELD(rt_diff_example, number)},
    {RT_FIELD(rt_diff_example, seed)},
    {RT_FIELD(rt_diff_example, given)},
    {RT_FIELD(rt_diff_example, steps)},
    {RT_FIELD(rt_diff_example, has_choices), .optional = true},
    {RT_FIELD(rt_diff_example, forced), .optional = true},
    {RT_FIELD(rt_diff_example, shrunk)},
    {RT_FIELD(rt_diff_example, hunted)},
    {RT_FIELD(rt_diff_example, resumed_at), .optional = true},
    {RT_FIELD(rt_diff_example, explored), .optional = true},
    {RT_FIELD(rt_diff_example, aimed), .optional = true},
    {RT_FIELD(rt_diff_example, step)},
    {RT_FIELD(rt_diff_example, sides[RT_BEFORE].notes), .key = "old_notes", .optional = true},
    {RT_FIELD(rt_diff_example, sides[RT_AFTER].notes), .key = "new_notes", .optional = true},
    {RT_FIELD(rt_diff_example, sides[RT_BEFORE].outcomes), .key = "old"},
    {RT_FIELD_OF(rt_diff_example, sides[RT_BEFORE].status, rt_status), .key = "old_status"},
    {RT_FIELD(rt_diff_example, sides[RT_BEFORE].message), .key = "old_message", .optional = true},
    {RT_FIELD(rt_diff_example, sides[RT_BEFORE].log), .key = "old_log", .optional = true},
    {RT_FIELD(rt_diff_example, sides[RT_AFTER].outcomes), .key = "new"},
    {RT_FIELD_OF(rt_diff_example, sides[RT_AFTER].status, rt_status), .key = "new_status"},
    {RT_FIELD(rt_diff_example, sides[RT_AFTER].message), .key = "new_message", .optional = true},
    {RT_FIELD(rt_diff_example, sides[RT_AFTER].log), .key = "new_log", .optional = true},
    {RT_FIELD(rt_diff_example, sides[RT_BEFORE].draws), .key = "old_draws", .optional = true},
    {RT_FIELD(rt_diff_example, sides[RT_AFTER].draws), .key = "new_draws", .optional = true},
    {RT_FIELD(rt_diff_example, sides[RT_BEFORE].steps), .key = "old_steps", .optional = true},
    {RT_FIELD(rt_diff_example, sides[RT_AFTER].steps), .key = "new_steps", .optional = true},
    {RT_FIELD(rt_diff_example, fields.only), .key = "only_fields", .optional = true},
    {RT_FIELD(rt_diff_example, fields.ignored), .key = "ignored_fields", .optional = true},
    {RT_FIELD(rt_diff_example, tolerance), .optional = true},
    {RT_FIELD(rt_diff_example, tolerances), .optional = true},
    {RT_POINTER_TO(rt_diff_example, parted, rt_parting)},
    {RT_ARRAY_OF(rt_diff_example, changes, rt_field_change)},
    {RT_ARRAY_OF(rt_diff_example, moves, rt_move_change), .optional = true},
    {RT_FIELD(rt_diff_example, key_steps), .optional = true},
    {RT_POINTER_TO(rt_diff_example, position, rt_position)},
    {RT_POINTER_TO(rt_diff_example, draw, rt_diff_draw)});

RT_STRUCT_SCHEMA(rt_diff_condition,
    {RT_FIELD(rt_diff_condition, text)},
    {RT_FIELD(rt_diff_condition, covers)},
    {RT_FIELD(rt_diff_condition, of)},
    {RT_FIELD(rt_diff_condition, covers_agreeing)},
    {RT_FIELD(rt_diff_condition, of_agreeing)},
    {RT_FIELD(rt_diff_condition, covers_steps), .optional = true},
    {RT_FIELD(rt_diff_condition, of_steps), .optional = true},
    {RT_FIELD(rt_diff_condition, is_partial), .key = "partial", .optional = true});

RT_STRUCT_SCHEMA(rt_diff_option,
    {RT_FIELD(rt_diff_option, choice)},
    {RT_FIELD(rt_diff_option, option)},
    {RT_FIELD(rt_diff_option, is_gained), .key = "gained"},
    {RT_FIELD(rt_diff_option, count)});

RT_STRUCT_SCHEMA(rt_diff_odds_row,
    {RT_FIELD(rt_diff_odds_row, field)},
    {RT_FIELD(rt_diff_odds_row, value)},
    {RT_FIELD(rt_diff_odds_row, is_at_most), .key = "at_most", .optional = true},
    {RT_FIELD(rt_diff_odds_row, samples), .optional = true},
    {RT_FIELD_OF(rt_diff_odds_row, chances[RT_BEFORE], rt_chance), .key = "old"},
    {RT_FIELD_OF(rt_diff_odds_row, chances[RT_AFTER], rt_chance), .key = "new"});

RT_STRUCT_SCHEMA(rt_diff_line,
    {RT_FIELD(rt_diff_line, file)},
    {RT_FIELD(rt_diff_line, line)});

RT_STRUCT_SCHEMA(rt_diff_lines,
    {RT_FIELD(rt_diff_lines, line)},
    {RT_FIELD(rt_diff_lines, last_line)});

RT_STRUCT_SCHEMA(rt_diff_place,
    {RT_FIELD(rt_diff_place, file)},
    {RT_FIELD(rt_diff_place, line)},
    {RT_FIELD(rt_diff_place, last_line)},
    {RT_FIELD(rt_diff_place, within), .key = "in", .optional = true});

RT_STRUCT_SCHEMA(rt_diff_cause,
    {RT_FIELD_OF(rt_diff_cause, place, rt_diff_place), .flattened = true},
    {RT_FIELD(rt_diff_cause, lines[RT_BEFORE]), .key = "old"},
    {RT_FIELD(rt_diff_cause, lines[RT_AFTER]), .key = "new"});

static const char *const status_names[] = {"differs", "agrees", "never-ran", "unknown"};
RT_ENUM_SCHEMA(rt_change_status, status_names);

RT_STRUCT_SCHEMA(rt_diff_change,
    {RT_FIELD_OF(rt_diff_change, place, rt_diff_place), .flattened = true},
    {RT_FIELD_OF(rt_diff_change, status, rt_change_status)},
    {RT_FIELD(rt_diff_change, games)},
    {RT_ARRAY_OF(rt_diff_change, unrun, rt_diff_lines), .key = "never_ran", .optional = true},
    {RT_FIELD(rt_diff_change, reason), .optional = true});

RT_STRUCT_SCHEMA(rt_diff_aiming,
    {RT_FIELD(rt_diff_aiming, games)},
    {RT_FIELD(rt_diff_aiming, steps)});

RT_STRUCT_SCHEMA(rt_diff_followed,
    {RT_FIELD(rt_diff_followed, steps)},
    {RT_FIELD(rt_diff_followed, sampled)},
    {RT_FIELD(rt_diff_followed, partial)});

RT_STRUCT_SCHEMA(rt_diff_group,
    {RT_FIELD(rt_diff_group, rule)},
    {RT_FIELD_OF(rt_diff_group, kind, rt_difference_kind)},
    {RT_FIELD(rt_diff_group, title)},
    {RT_FIELD(rt_diff_group, fields)},
    {RT_ARRAY_OF(rt_diff_group, options, rt_diff_option), .optional = true},
    {RT_FIELD(rt_diff_group, count)},
    {RT_FIELD(rt_diff_group, share)},
    {RT_FIELD(rt_diff_group, hunted)},
    {RT_FIELD(rt_diff_group, explored), .optional = true},
    {RT_FIELD(rt_diff_group, is_aimed), .key = "aimed", RT_ONLY_IF(rt_diff_group, knows_edit)},
    {RT_FIELD(rt_diff_group, aimed_games), .optional = true},
    {RT_ARRAY_OF(rt_diff_group, code, rt_diff_line), RT_ONLY_IF(rt_diff_group, knows_edit)},
    {RT_ARRAY_OF(rt_diff_group, causes, rt_diff_cause), .optional = true},
    {RT_FIELD(rt_diff_group, undone), .optional = true},
    {RT_FIELD(rt_diff_group, is_tolerated), .key = "tolerated", .optional = true},
    {RT_FIELD_OF(rt_diff_group, example, rt_diff_example)},
    {RT_FIELD(rt_diff_group, file), .optional = true},
    {RT_FIELD(rt_diff_group, line), .optional = true},
    {RT_POINTER_TO(rt_diff_group, condition, rt_diff_condition)},
    {RT_FIELD(rt_diff_group, same_odds), RT_ONLY_IF(rt_diff_group, has_odds)},
    {RT_FIELD(rt_diff_group, same_odds_in), .optional = true},
    {RT_ARRAY_OF(rt_diff_group, odds, rt_diff_odds_row), RT_ONLY_IF(rt_diff_group, has_odds)},
    {RT_FIELD(rt_diff_group, saved_as), .null_if_unset = true,
     RT_ONLY_IF(rt_diff_group, tried_saving)},
    {RT_FIELD(rt_diff_group, again), .optional = true});

RT_STRUCT_SCHEMA(rt_diff_counts,
    {RT_FIELD(rt_diff_counts, compared), .key = "scenarios"},
    {RT_FIELD(rt_diff_counts, differing)},
    {RT_FIELD(rt_diff_counts, open), .key = "unfollowed", .optional = true},
    {RT_FIELD(rt_diff_counts, only[RT_BEFORE]), .key = "only_old"},
    {RT_FIELD(rt_diff_counts, only[RT_AFTER]), .key = "only_new"});

RT_STRUCT_SCHEMA(rt_diff_boundaries,
    {RT_FIELD(rt_diff_boundaries, edges)},
    {RT_FIELD(rt_diff_boundaries, probes)},
    {RT_FIELD(rt_diff_boundaries, differing)});

RT_STRUCT_SCHEMA(rt_diff_declaration,
    {RT_FIELD(rt_diff_declaration, file)},
    {RT_FIELD(rt_diff_declaration, line)},
    {RT_FIELD(rt_diff_declaration, rule)},
    {RT_FIELD(rt_diff_declaration, reason)},
    {RT_FIELD(rt_diff_declaration, matches)});

RT_STRUCT_SCHEMA(rt_diff_allowed,
    {RT_FIELD(rt_diff_allowed, declared)},
    {RT_FIELD(rt_diff_allowed, knock_on)},
    {RT_FIELD(rt_diff_allowed, unjudged)},
    {RT_ARRAY_OF(rt_diff_allowed, declarations, rt_diff_declaration)});

RT_STRUCT_SCHEMA(rt_diff_cut,
    {RT_FIELD(rt_diff_cut, phase)},
    {RT_FIELD(rt_diff_cut, cause)});

RT_STRUCT_SCHEMA(rt_diff_result,
    RT_RESULT_HEAD(rt_diff_result),
    {RT_FIELD(rt_diff_result, labels[RT_BEFORE]), .key = "old"},
    {RT_FIELD(rt_diff_result, labels[RT_AFTER]), .key = "new"},
    {RT_FIELD_OF(rt_diff_result, shard, rt_shard)},
    {RT_FIELD_OF(rt_diff_result, counts, rt_diff_counts), .flattened = true},
    {RT_FIELD(rt_diff_result, rejected)},
    {RT_FIELD(rt_diff_result, within_tolerance), .optional = true},
    {RT_ARRAY_OF(rt_diff_result, groups, rt_diff_group)},
    {RT_ARRAY_OF(rt_diff_result, shared_faults, rt_diff_group)},
    {RT_ARRAY_OF(rt_diff_result, measures, rt_measured), .optional = true},
    {RT_ARRAY_OF(rt_diff_result, problems, rt_problem)},
    {RT_ARRAY_OF(rt_diff_result, cut_short, rt_diff_cut), .optional = true},
    {RT_FIELD(rt_diff_result, is_partial), .key = "partial", .optional = true},
    {RT_POINTER_TO(rt_diff_result, boundaries, rt_diff_boundaries), .key = "hunt"},
    {RT_ARRAY_OF(rt_diff_result, changes, rt_diff_change), .key = "code",
     RT_ONLY_IF(rt_diff_result, knows_edit)},
    {RT_POINTER_TO(rt_diff_result, aiming, rt_diff_aiming)},
    {RT_POINTER_TO(rt_diff_result, followed, rt_diff_followed)},
    {RT_POINTER_TO(rt_diff_result, explored, rt_explored)},
    {RT_POINTER_TO(rt_diff_result, allowed, rt_diff_allowed), .flattened = true});

static size_t count_failing(rt_diff_groups groups)
{
    size_t count = 0;
    RT_FOR_EACH (rt_diff_group, group, groups)
        count += !group->is_tolerated;
    return count;
}

bool rt_diff_has_failing_group(const rt_diff_result *result)
{
    return count_failing(result->groups) || result->shared_faults.count;
}

const char *rt_diff_failure_word(const rt_diff_result *result)
{
    if (count_failing(result->groups))
        return "DIFFERENT";
    if (rt_measured_verdict(result->measures) == RT_CHANGED)
        return "CHANGED";
    return "FAILED";
}

/* What --within makes of the diff. */
static void summarize_measures(rt_buf *line, rt_arena *arena, const rt_diff_result *result)
{
    rt_measured_list measures = result->measures;
    rt_measure_verdict verdict = rt_measured_verdict(measures);
    size_t alike = 0;
    bool has_games = true;
    RT_FOR_EACH (rt_measured, it, measures) {
        alike += it->verdict == verdict;
        has_games &= it->has_games;
    }
    int64_t needed = rt_measured_games_needed(measures);
    if (count_failing(result->groups))
        rt_buf_puts(line, "one side alone crashed, hung or rejected a game; ");
    else if (verdict == RT_ONE_SIDED)
        rt_buf_puts(line, "some games give a measure a value on one side only; ");
    else if (verdict != RT_TOO_FEW_GAMES)
        rt_buf_printf(line, "%zu of %zu measure%s %s the limit; ", alike, measures.count,
                      rt_plural((int64_t)measures.count),
                      verdict == RT_CHANGED ? "changed by more than" : "stayed within");
    else if (needed)
        rt_buf_printf(line, "too few games to tell, about %s needed; ",
                      rt_thousands(arena, needed));
    else if (has_games)
        rt_buf_puts(line, "too few games to tell; ");
}

size_t rt_diff_count_changes(rt_diff_changes changes, rt_change_status status)
{
    size_t count = 0;
    RT_FOR_EACH (rt_diff_change, change, changes)
        count += change->status == status;
    return count;
}

const char *rt_diff_unreached(rt_arena *arena, rt_diff_changes changes)
{
    int64_t unrun = (int64_t)rt_diff_count_changes(changes, RT_NEVER_RUN);
    int64_t unknown = (int64_t)rt_diff_count_changes(changes, RT_UNKNOWN_STATUS);
    const char *never =
        rt_format(arena, "%s change%s never ran", rt_thousands(arena, unrun), rt_plural(unrun));
    const char *verb = unknown == 1 ? "is" : "are";
    if (unknown == 0)
        return unrun ? never : NULL;
    return unrun ? rt_format(arena, "%s, and %s %s unknown", never, rt_thousands(arena, unknown),
                             verb)
                 : rt_format(arena, "%s change%s %s unknown", rt_thousands(arena, unknown),
                             rt_plural(unknown), verb);
}

/* Of a group that the sample has none of. */
static const char *where_found(const rt_diff_group *group)
{
    return group->is_aimed   ? "in aimed games"
           : group->explored ? "in explored games"
                             : "at a boundary";
}

const char *rt_diff_summary(rt_arena *arena, const rt_diff_result *result)
{
    int64_t compared = result->counts.compared, differing = result->counts.differing;
    int64_t declared = result->allowed ? result->allowed->declared : 0, shared = 0;
    RT_FOR_EACH (rt_diff_group, group, result->shared_faults)
        shared += group->count;
    int64_t agreeing = compared - shared - declared - result->counts.open;
    size_t groups = result->groups.count;

    rt_buf line = {0};
    if (result->measures.count && result->measures.at->has_limit)
        summarize_measures(&line, arena, result);
    if (differing)
        rt_buf_printf(&line, "%s of %s scenario%s differ%s (%s), in %zu group%s",
                      rt_thousands(arena, differing), rt_thousands(arena, compared),
                      rt_plural(compared), differing == 1 ? "s" : "",
                      rt_percent(arena, (double)differing / (double)RT_MAX(compared, 1)), groups,
                      rt_plural((int64_t)groups));
    else
        rt_buf_printf(&line, "%s scenario%s agree%s", rt_thousands(arena, agreeing),
                      rt_plural(agreeing), agreeing == 1 ? "s" : "");
    if (groups && !differing)
        rt_buf_printf(&line, ", but the sides differ %s", where_found(result->groups.at));
    if (result->counts.open)
        rt_buf_printf(&line, "; %s could not be judged", rt_thousands(arena, result->counts.open));
    if (declared)
        rt_buf_printf(&line, "; %s%s differ as declared", rt_thousands(arena, declared),
                      differing ? " more" : "");
    if (shared)
        rt_buf_printf(&line, "; %s crashed or hung on both sides", rt_thousands(arena, shared));
    else if (result->shared_faults.count)
        rt_buf_printf(&line, "; both sides crash or hang %s",
                      where_found(result->shared_faults.at));
    if (result->shard.count > 1)
        rt_buf_printf(&line, ", in shard %s alone", rt_shard_text(arena, result->shard));
    if (rt_diff_unreached(arena, result->changes))
        rt_buf_printf(&line, "; %s", rt_diff_unreached(arena, result->changes));
    return rt_buf_finish(&line, arena).at;
}

const char *rt_diff_group_size(rt_arena *arena, const rt_diff_group *group)
{
    if (group->is_aimed)
        return "found by aiming";
    if (group->count == 0)
        return group->explored ? "found only by exploring" : "found only at a boundary";
    return rt_format(arena, "%s scenario%s (%s)", rt_thousands(arena, group->count),
                     rt_plural(group->count), rt_percent(arena, group->share));
}

const char *rt_diff_example_origin(const rt_diff_example *example)
{
    if (example->resumed_at)
        return "from a saved state of ";
    if (example->aimed)
        return example->shrunk ? "shrunk from the aimed game " : "the aimed game ";
    if (example->explored)
        return example->shrunk ? "shrunk from the explored game " : "the explored game ";
    return example->shrunk ? "shrunk from " : example->hunted ? "near " : "";
}

bool rt_diff_example_has_steps(const rt_diff_example *example)
{
    size_t count = rt_length(example->steps);
    return count > 1 || (count == 1 && rt_item(example->steps, 0)->count);
}

const rt_value *rt_diff_example_outcome(const rt_diff_example *example, int side)
{
    return rt_item(example->sides[side].outcomes, (size_t)example->step);
}

const rt_value *rt_diff_example_earlier(const rt_diff_example *example,
                                        const rt_field_change *change, size_t step)
{
    return rt_path_get(step ? rt_item(example->sides[RT_BEFORE].outcomes, step - 1)
                            : example->given,
                       rt_str_of(change->path));
}
