/* A condition must mean what its text means as an expression, or pasting it would not work. */
#include "unit.h"

#include "search/explain/condition.h"
#include "search/explain/discover.h"

enum { CONDITIONS = 1500, STEPS = 6, MOST_FEATURES = 200 };

static void maybe_put(rt_value *map, const char *key, const rt_value *value)
{
    uint64_t lot = random_below(12);
    if (lot)
        rt_map_put(&arena, map, rt_str_of(key), lot == 1 ? json("null") : value);
}

static const rt_value *random_number(void)
{
    return rt_value_int(&arena, (int64_t)random_below(3));
}

static const rt_value *random_word(void)
{
    static const char *const words[] = {"p1", "p2", "it's", "a* b", "a* c", "ab c"};
    return rt_value_text(&arena, rt_str_of(words[random_below(RT_COUNT(words))]));
}

static const rt_value *random_side(void)
{
    rt_value *side = json("{}"), *team = json("[]"), *bag = json("[]");
    for (uint64_t left = 1 + random_below(2); left; left--) {
        rt_value *unit = json("{'hp': 1}");
        maybe_put(unit, "level", random_number());
        maybe_put(unit, "word", random_word());
        rt_list_add(&arena, team, unit);
    }
    for (uint64_t left = random_below(3); left; left--)
        rt_list_add(&arena, bag, random_number());
    rt_map_put(&arena, side, RT_STR("team"), team);
    maybe_put(side, "bag", bag);
    return side;
}

static const rt_value *random_state_of_game(void)
{
    rt_value *state = json("{}");
    rt_map_put(&arena, state, RT_STR("p1"), random_side());
    rt_map_put(&arena, state, RT_STR("p2"), random_side());
    maybe_put(state, "in", random_number());
    maybe_put(state, "word", random_word());
    maybe_put(state, "turn", rt_value_int(&arena, (int64_t)random_below(2)));
    return state;
}

static rt_points random_points(const rt_focus *focus)
{
    rt_points points = {0};
    rt_scope scope = {.sources[RT_IN_GIVEN] = random_state_of_game()};
    for (; scope.step < STEPS; scope.step++) {
        scope.sources[RT_IN_BEFORE] = scope.sources[RT_IN_OUTCOME];
        scope.sources[RT_IN_OUTCOME] = random_state_of_game();
        scope.sources[RT_IN_INPUT] = random_state_of_game();
        rt_value *options = json("{}"), *moves = json("[1]");
        for (uint64_t left = random_below(8); left; left--)
            rt_list_add(&arena, moves, random_word());
        if (random_below(6))
            rt_map_put(&arena, options, RT_STR("p1"), moves);
        scope.options = options;
        rt_points_add_step(&points, &arena, focus, &scope);
    }
    for (size_t i = 0; i < points.count; i++)
        points.at[i].differs = true;
    return points;
}

static bool is_of_words(const rt_feature *feature)
{
    return feature->paths && rt_str_is(feature->paths->at[feature->paths->count - 1].key, "word");
}

static bool is_one_number(const rt_feature *feature)
{
    return !is_of_words(feature) && !feature->repeats && !feature->is_length;
}

/* Whether the learner would propose it. */
static bool can_be_learnt(const rt_clause *clause)
{
    const rt_feature *feature = &clause->feature;
    if (clause->relation >= RT_EQUALS_OTHER)
        return is_one_number(feature) && is_one_number(&clause->other);
    if (clause->relation == RT_ABSENT)
        return !feature->is_step && !feature->repeats;
    if (clause->relation == RT_STARTS_WITH)
        return is_of_words(feature);
    if (clause->relation == RT_IS_NOT)
        return !feature->is_length;
    return clause->relation == RT_IS || !is_of_words(feature);
}

static rt_clause random_clause(rt_features features)
{
    for (;;) {
        rt_clause clause = {.feature = features.at[random_below(features.count)],
                            .other = features.at[random_below(features.count)],
                            .relation = (rt_relation)random_below(RT_AT_MOST_OTHER + 1)};
        const rt_feature *feature = &clause.feature;
        bool is_pair = clause.relation >= RT_EQUALS_OTHER;
        if (feature->offer)
            return (rt_clause){*feature, .relation = RT_IS, .constant_count = 1,
                               .constants = {{.type = RT_BOOL, .flag = random_below(2)}}};
        if (clause.other.offer || !can_be_learnt(&clause))
            continue;
        clause.falls_back = random_below(2);
        clause.feature.spans_step = clause.relation == RT_IS && feature->source == RT_IN_OUTCOME &&
                                    is_of_words(feature) && !feature->repeats && random_below(2);
        clause.constant_count = is_pair || clause.relation == RT_ABSENT ? 0
                                : clause.relation == RT_IS              ? 1 + random_below(2)
                                                                        : 1;
        for (size_t i = 0; i < clause.constant_count; i++)
            clause.constants[i] = *(is_of_words(feature) ? random_word() : random_number());
        if (clause.relation == RT_STARTS_WITH)
            clause.constants[0] = *json("'a* '");
        return clause;
    }
}

enum { WITH_SELECTOR = 2 }; /* among the counts, after those of false and true */

static void check_one_condition(size_t player_count, size_t counts[3])
{
    rt_focus focus = {.players = {{RT_STR("p1"), RT_STR("p2")}, .count = player_count},
                      .unread = &(rt_unread){0},
                      .reads = {true, true, true, true},
                      .reads_step = true,
                      .reads_options = true};
    rt_focus_aim(&focus, &arena, RT_STR("p1.team[0].hp"));
    const rt_points points = random_points(&focus);
    const rt_features features = rt_features_find(&arena, &focus, points, MOST_FEATURES);
    rt_condition condition = {.focus = &focus, .count = 1 + random_below(RT_MAX_TERMS)};
    for (rt_term *term = condition.terms; term < condition.terms + condition.count; term++)
        for (uint64_t left = 1 + random_below(3); left; left--)
            term->clauses[term->count++] = random_clause(features);
    RT_FOR_EACH (rt_point, point, points)
        rt_condition_holds(&condition, point); /* so that it learns which guards it needs */

    const char *text = rt_condition_text(&arena, &condition);
    if (!text)
        return;
    counts[WITH_SELECTOR] += strstr(text, "turn]") || strstr(text, "turn)]");
    const rt_expr *expr = rt_expr_parse(&arena, rt_str_of(text), RT_A_TEST, &(rt_expr_mistake){0});
    RT_FOR_EACH (rt_point, point, points) {
        const char *path =
            rt_format(&arena, "p%zu.team[%zu].hp", point->player + 1, point->field.at[2].index);
        rt_expr_result result = rt_expr_judge_change(expr, &point->scope, rt_str_of(path), &arena);
        bool holds = rt_condition_holds(&condition, point);
        /* The text has every player's terms, and another's may hold where the point's own do not.
         */
        bool agrees = rt_expr_is_true(result) == holds || (player_count > 1 && !holds);
        REQUIRE(agrees && result.status != RT_EXPR_ERROR, "`%s` is %d for %s in step %d: %s", text,
                holds, path, (int)point->scope.step, result.message ? result.message : "");
        counts[holds]++;
    }
}

static void check_conditions(size_t player_count)
{
    size_t counts[3] = {0};
    for (int i = 0; i < CONDITIONS; i++) {
        check_one_condition(player_count, counts);
        rt_arena_reset(&arena);
    }
    assert_true(counts[false] > CONDITIONS && counts[true] > CONDITIONS);
    assert_true(counts[WITH_SELECTOR] > CONDITIONS / 10);
}

TEST(a_condition_holds_just_where_its_text_does)
{
    check_conditions(1);
}

TEST(its_text_holds_for_each_player)
{
    check_conditions(2);
}

RUN_TESTS(CASE(a_condition_holds_just_where_its_text_does), CASE(its_text_holds_for_each_player))
