/* Expressions: what they mean, what is refused, and their arithmetic against plain C. */
#include "unit.h"

#include "input/expression.h"

#include <assert.h>
#include <inttypes.h>

static rt_scope scope_of(bool has_before)
{
    return (rt_scope){
        {json("{'hp': 7, 'status': null, 'name': 'é', 'step': 1, 'max-hp': 9, 'a b': true,"
              " 'speed': 0.1, 'big': 9223372036854775807, 'groups': [4, 5], 'none': [],"
              " 'units': {'17': {'hp': 1}, '18': {'hp': 2}},"
              " 'team': [{'hp': 0, 'top': 5, 'boss': false, 'bag': [1, 2]},"
              "          {'hp': 3, 'top': 3, 'boss': true, 'bag': []},"
              "          {'hp': 2, 'top': 4, 'boss': false, 'bag': [4]}]}"),
         has_before ? json("{'hp': 9, 'team': [{'hp': 1}, {'hp': 3}]}") : NULL,
         json("{'units': 4, 'sn-number-attack-groups': 2}"), json("{'move': 'drink'}")},
        .step = 3};
}

static const rt_expr *parse(const char *text)
{
    rt_expr_mistake mistake;
    const rt_expr *expr = rt_expr_parse(&arena, rt_str_of(text), RT_ANY_VALUE, &mistake);
    REQUIRE(expr, "%s: %s", text, mistake.message);
    return expr;
}

static const char *describe(rt_expr_result result)
{
    if (result.status != RT_EXPR_DONE)
        return result.status == RT_EXPR_ERROR ? result.message : "passed over";
    return result.exact ? rt_fraction_text(&arena, result.exact)
                        : rt_expr_exact_text(&arena, result).at;
}

static void assert_results(const char *const (*rows)[2], size_t count, bool has_before)
{
    const rt_scope scope = scope_of(has_before);
    for (size_t i = 0; i < count; i++) {
        const char *got = describe(rt_expr_evaluate(parse(rows[i][0]), &scope, &arena));
        REQUIRE(strcmp(got, rows[i][1]) == 0, "%s gives %s", rows[i][0], got);
    }
}

TEST(fields_and_values)
{
    static const char *const rows[][2] = {{"hp", "7"},
                                          {"before.hp", "9"},
                                          {"given.sn-number-attack-groups", "2"},
                                          {"do.move", "\"drink\""},
                                          {"step", "3"},
                                          {"outcome.step", "1"},
                                          {"max-hp - hp", "2"},
                                          {"outcome.\"a b\"", "true"},
                                          {"outcome['a b']", "true"},
                                          {"team[1].hp", "3"},
                                          {"groups[-1]", "5"},
                                          {"units.17.hp", "1"},
                                          {"[hp, 'x', null]", "[7,\"x\",null]"},
                                          {"name = \"\\u00e9\"", "true"},
                                          {"length(name)", "1"},
                                          {"groups == [4, 5]", "true"},
                                          {"status = 'brn'", "false"},
                                          {"status != null", "false"},
                                          {"hp in [6, 7]", "true"},
                                          {"4 not in groups", "false"},
                                          {"none is empty", "true"},
                                          {"a.b[2] is absent", "true"},
                                          {"status is not absent", "true"},
                                          {"not hp > 7 and hp >= 7 or false", "true"},
                                          {"a is absent or a > 1", "true"},
                                          {"status != null and status > 1", "false"}};
    assert_results(rows, RT_COUNT(rows), true);
}

TEST(arithmetic_is_exact)
{
    static const char *const rows[][2] = {
        {"speed + 0.2 = 0.3", "true"},     {"hp / 3", "7/3"},
        {"hp / 3 * 3 = hp", "true"},       {"1 - 2 - 3 * -hp", "20"},
        {"floor(-7 / 2)", "-4"},           {"ceil(-7 / 2)", "-3"},
        {"abs(-speed)", "1/10"},           {"big + 1", "9223372036854775808"},
        {"big + 1 > big", "true"},         {"-big - 1", "-9223372036854775808"},
        {"1e308 * 1e308 > 1e308", "true"}, {"1 / 3 < 0.3333333333333333", "false"},
        {"min(hp, 2, groups)", "2"},       {"2.5e-1 * 4", "1"}};
    assert_results(rows, RT_COUNT(rows), true);
}

TEST(items)
{
    static const char *const rows[][2] = {{"team[].hp <= team[].top", "true"},
                                          {"team[].hp < team[].top", "false"},
                                          {"some team[].hp = 0", "true"},
                                          {"some team[].hp = 0 and some team[].boss", "true"},
                                          {"some (team[].hp = 0 and team[].boss)", "false"},
                                          {"not some none[] = 1", "true"},
                                          {"none[] = 1", "passed over"},
                                          {"sum(groups[])", "9"},
                                          {"sum(groups)", "9"},
                                          {"sum(none[])", "0"},
                                          {"sum(team[].hp > 0)", "2"},
                                          {"sum(team[].bag[])", "7"},
                                          {"sum(team[].bag[]) <= team[].top", "true"},
                                          {"team[].hp <= max(team[].hp)", "true"},
                                          {"team[].hp = min(team[].hp, team[].top)", "true"},
                                          {"length(team[].bag) <= 2", "true"},
                                          {"team[].hp <= before.team[].hp", "true"},
                                          {"before.team[].hp <= team[].hp", "false"},
                                          {"units.*.hp >= 2", "false"},
                                          {"sum(units.*.hp)", "3"},
                                          {"gone is absent or gone[].hp > 0", "true"}};
    assert_results(rows, RT_COUNT(rows), true);
}

TEST(an_empty_list_hides_no_other_part)
{
    static const char *const rows[][2] = {
        {"hp < 0 and none[] > 0", "false"},
        {"none[] > 0 and hp < 0", "false"},
        {"none[] > 0 and hp > 0", "true"},
        {"not (none[] > 0 or hp > 0)", "false"},
        {"none[] > 0 or hp > 0", "true"},
        {"none[] > 0 and team[].hp > 0", "false"},
        {"team[].bag[] > 0 and not team[].boss", "false"},
        {"none[].bag[] > 0 and hp < 0", "false"},
        {"some (team[].bag[] = 9 or team[].boss)", "true"},
        {"some (none[] = 9 or hp = 7)", "false"},
        {"max(none[]) >= none[]", "passed over"},
        {"sum(none[].bag[]) > none[].top", "passed over"},
        {"not none[].boss or boss.hp > 0", "passed over"},
        {"none[] > 0 and hq > 0", "the outcome has no field \"hq\"; the nearest is \"hp\""}};
    assert_results(rows, RT_COUNT(rows), true);

    const rt_scope scope = scope_of(true);
    assert_string_equal(
        describe(rt_expr_judge(NULL, parse("hp > 0 and none[] > 0"), &scope, &arena)),
        "passed over");
}

TEST(only_what_reads_before_passes_over_step_0)
{
    static const char *const rows[][2] = {{"hp < before.hp", "passed over"},
                                          {"hp < 0 and before.hp > 0", "false"},
                                          {"before.hp > 0 and hp < 0", "false"},
                                          {"hp > 0 and before.hp > 0", "passed over"},
                                          {"team[].hp > 0 and team[].hp < before.hp", "false"},
                                          {"sum(before.team[].hp)", "passed over"}};
    assert_results(rows, RT_COUNT(rows), false);
}

TEST(a_list_keeps_its_fractions)
{
    static const char *const rows[][2] = {{"2 / 6 in [1/3, 2/3]", "true"},
                                          {"0.3333333333333333 in [1/3]", "false"},
                                          {"[[1/3], 1/2] = [[2/6], 0.5]", "true"},
                                          {"[1/3] = [0.3333333333333333]", "false"},
                                          {"[big + 1] = [big + 2]", "false"},
                                          {"sum([1/3, 1/3, 1/3])", "1"},
                                          {"max([1/3, 1/7]) * 3", "1"},
                                          {"[hp / 3, 1/2]", "[7/3,0.5]"}};
    assert_results(rows, RT_COUNT(rows), true);
}

/* With 4,000 items, each of these would pass the limit if it took the square. */
TEST(what_is_the_same_for_each_item_is_worked_out_once)
{
    static const char *const claims[] = {"a[] <= max(a[])",
                                         "a[] > 0 or not some a[] = 1",
                                         "a[] = 0 and b[] = 0",
                                         "a[] <= sum(b[]) and b[] in a",
                                         "some a[] > min(b[]) or true",
                                         "sum(a[] - max(a[])) = 0"};
    const char *many = rt_format(&arena, "[0%s]", repeated(",0", 3999));
    const rt_scope scope = {{json(rt_format(&arena, "{'a': %s, 'b': %s}", many, many))}, .step = 0};
    for (size_t i = 0; i < RT_COUNT(claims); i++)
        assert_string_equal(describe(rt_expr_evaluate(parse(claims[i]), &scope, &arena)), "true");
}

enum { MOST_ITEMS = 20 };

typedef struct {
    int x, lists[2][MOST_ITEMS];
    size_t counts[2];
} small_game;

typedef struct formula {
    const char *text;
    size_t kind, list; /* of a test; or a kind past those, for `not`, `and` and `or` */
    int bound;
    const struct formula *parts[2];
} formula;

enum { OF_X, OF_ITEM, OF_SOME, OF_SUM, IS_IN_OTHER, NOT, AND, OR };

static const formula *random_formula(int depth)
{
    formula *f = RT_NEW(&arena, formula, 1);
    *f = (formula){
        NULL, random_below(depth ? OR + 4 : NOT), random_below(2), (int)random_below(4), {0}};
    f->kind = f->kind > OR ? AND + f->kind % 2 : f->kind;
    for (size_t i = 0; i < 2 && f->kind >= NOT; i++)
        f->parts[i] = random_formula(depth - 1);
    char own = "ab"[f->list], other = "ba"[f->list];
    f->text = f->kind == OF_X          ? rt_format(&arena, "x >= %d", f->bound)
              : f->kind == OF_ITEM     ? rt_format(&arena, "%c[] >= %d", own, f->bound)
              : f->kind == OF_SOME     ? rt_format(&arena, "some %c[] = %d", own, f->bound)
              : f->kind == OF_SUM      ? rt_format(&arena, "sum(%c[]) > %c[]", other, own)
              : f->kind == IS_IN_OTHER ? rt_format(&arena, "%c[] in %c", own, other)
              : f->kind == NOT         ? rt_format(&arena, "not (%s)", f->parts[0]->text)
                                       : rt_format(&arena, "(%s) %s (%s)", f->parts[0]->text,
                                           f->kind == AND ? "and" : "or", f->parts[1]->text);
    return f;
}

/* 0 is false, 2 is true, and 1 is a test of an item that is not there. */
static int truth_of(const formula *f, const small_game *game, const size_t at[2])
{
    if (f->kind >= NOT) {
        int a = truth_of(f->parts[0], game, at), b = truth_of(f->parts[1], game, at);
        return f->kind == NOT ? 2 - a : f->kind == AND ? RT_MIN(a, b) : RT_MAX(a, b);
    }
    size_t searched = f->kind == OF_SOME ? f->list : !f->list;
    int item = game->lists[f->list][at[f->list]], sum = 0;
    bool is_found = false;
    for (size_t i = 0; i < game->counts[searched]; i++) {
        sum += game->lists[searched][i];
        is_found |= game->lists[searched][i] == (f->kind == OF_SOME ? f->bound : item);
    }
    if (f->kind == OF_X || f->kind == OF_SOME)
        return 2 * (f->kind == OF_X ? game->x >= f->bound : is_found);
    if (game->counts[f->list] == 0)
        return 1;
    return 2 * (f->kind == OF_ITEM ? item >= f->bound : f->kind == OF_SUM ? sum > item : is_found);
}

TEST(a_claim_is_false_just_where_some_items_make_it_so)
{
    for (int round = 0; round < 5000; round++) {
        small_game game = {.x = (int)random_below(4)};
        rt_words lists[2] = {{0}, {0}};
        for (size_t k = 0; k < 2; k++) {
            game.counts[k] = random_below(5) ? random_below(3) : MOST_ITEMS;
            for (size_t i = 0; i < game.counts[k]; i++)
                rt_words_add(&arena, &lists[k],
                             rt_format(&arena, "%d", game.lists[k][i] = (int)random_below(9)));
        }
        const char *outcome =
            rt_format(&arena, "{'x': %d, 'a': [%s], 'b': [%s]}", game.x,
                      rt_words_join(&arena, lists[0], ","), rt_words_join(&arena, lists[1], ","));
        const formula *f = random_formula(3);
        bool is_false = false;
        for (size_t a = 0; a < RT_MAX(game.counts[0], 1); a++)
            for (size_t b = 0; b < RT_MAX(game.counts[1], 1); b++)
                is_false |= truth_of(f, &game, (size_t[]){a, b}) == 0;
        const char *got = describe(
            rt_expr_judge(NULL, parse(f->text), &(rt_scope){{json(outcome)}, .step = 0}, &arena));
        REQUIRE(is_false ? !strcmp(got, "false")
                         : !strcmp(got, "true") || !strcmp(got, "passed over"),
                "%s gives %s on %s", f->text, got, outcome);
    }
}

TEST(nothing_is_silently_false)
{
    static const char *const rows[][2] = {
        {"hpp = 1", "the outcome has no field \"hpp\"; the nearest is \"hp\""},
        {"team[].hq = 1", "team[0] has no field \"hq\"; the nearest is \"hp\""},
        {"some teem[].hp = 1", "the outcome has no field \"teem\"; the nearest is \"team\""},
        {"hp-1 = 6", "the outcome has no field \"hp-1\"; the nearest is \"hp\", and a minus has "
                     "spaces around it"},
        {"hp[] = 1", "hp is a number, where `hp[]` needs a list"},
        {"groups[2]", "groups has 2 items, so there is no groups[2]"},
        {"hp = '7'", "hp is 7, where text is needed"},
        {"do.move in [1, 2]", "do.move is \"drink\", where a number is needed"},
        {"status > 1", "status is null, where a number is needed"},
        {"hp and true", "hp is 7, where true or false is needed"},
        {"1 / team[0].hp", "team[0].hp is 0, and is divided by"},
        {"sum(hp)", "hp is 7, where a list is needed"},
        {"max(hp)", "hp is 7, where a list is needed"},
        {"max(none[])", "`max(none[])` has no items; guard it with `is not empty`"}};
    assert_results(rows, RT_COUNT(rows), true);
}

TEST(when_and_holds_share_their_item)
{
    const rt_scope scope = scope_of(true);
    const rt_expr *boss = parse("team[].boss"), *full = parse("team[].hp = team[].top");
    assert_string_equal(describe(rt_expr_judge(boss, full, &scope, &arena)), "true");
    assert_string_equal(describe(rt_expr_judge(parse("hp = 0"), full, &scope, &arena)),
                        "passed over");
    assert_string_equal(rt_expr_explain(parse("team[].hp = 2"), full, &scope, &arena),
                        "team[2].hp = 2, team[2].top = 4");
}

TEST(a_condition_is_bound_to_the_item_that_changed)
{
    static const char *const rows[][3] = {
        {"team[].boss", "team[1].hp", "true"},
        {"team[].boss", "team[2].bag[0]", "false"},
        {"team[].boss", "teams[1].hp", "passed over"},
        {"team[].boss or units.*.hp = 2", "units.18.hp", "true"},
        {"team[].hp = 2 and some team[].bag[] = 1", "team[2].hp", "false"},
        {"before.hp = 9 or hp = 7", "hp", "true"}};
    const rt_scope scope = scope_of(false);
    for (size_t i = 0; i < RT_COUNT(rows); i++)
        assert_string_equal(describe(rt_expr_judge_change(parse(rows[i][0]), &scope,
                                                          rt_str_of(rows[i][1]), &arena)),
                            rows[i][2]);
}

TEST(a_mistake_is_named_at_its_place_in_the_file)
{
    static const char *const rows[][2] = {
        {"hp >", "1:8: holds: expected a field or a value, but the expression ends"},
        {"hp > 0 && ok",
         "1:11: holds: expected an operator or the end, but found `&`; write `and`"},
        {"'é = ''a'' ok'", "1:15: holds: expected an operator"},
        {">-\n  hp > 0 and\n  1 < x < 3", "3:9: holds: expected an operator"},
        {"hp + 1", "1:4: holds: this is a number, where a test is needed"},
        {"hp + \"a\" > 0", "1:9: holds: `\"a\"` is text, where a number is needed"},
        {"flor(hp) = 1", "1:4: holds: there is no function \"flor\" (did you mean \"floor\"?)"},
        {"some hp = 1", "1:9: holds: `some` needs the items of a list"},
        {"sum(hp = 1) > 0", "1:8: holds: `hp = 1` is true or false, where a list is needed"},
        {"a = \"b", "1:8: holds: this quote is never closed"},
        {"[1]", "1:4: holds must be an expression"}};
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        const rt_node *node = rt_node_get(yaml(rt_format(&arena, "k: %s", rows[i][0])), "k");
        assert_null(rt_node_expression(&in, node, "holds", RT_A_TEST));
        assert_contains(err.text, rows[i][1]);
    }
}

static bool parses(const char *before, const char *middle, const char *after, size_t times)
{
    const char *text =
        rt_format(&arena, "%s%s%s", repeated(before, times), middle, repeated(after, times));
    return rt_option_expression(&in, "--of", text, RT_ANY_VALUE) != NULL;
}

TEST(limits_hold_at_their_edge)
{
    assert_true(parses("(", "1", ")", RT_MAX_EXPRESSION_DEPTH));
    assert_false(parses("(", "1", ")", RT_MAX_EXPRESSION_DEPTH + 1));
    assert_false(parses("not ", "true", "", RT_MAX_EXPRESSION_DEPTH + 1));
    assert_true(parses("", "10", "+1", RT_MAX_EXPRESSION_BYTES / 2 - 1));
    assert_false(parses("", "100", "+1", RT_MAX_EXPRESSION_BYTES / 2 - 1));

    const char *many = rt_format(&arena, "[0%s]", repeated(",0", 3999));
    const rt_scope scope = {{json(rt_format(&arena, "{'a': %s, 'b': %s}", many, many))}, .step = 0};
    assert_contains(describe(rt_expr_evaluate(parse("a[] = b[]"), &scope, &arena)), "the limit");
}

TEST(an_index_may_be_an_expression)
{
    static const char *const rows[][2] = {
        {"team[hp - 6].hp", "3"},
        {"team[ 6 - hp ].hp", "2"},
        {"team[team[2].hp].bag[0]", "4"},
        {"before.team[outcome.step].hp", "3"},
        {"units[hp + 10].hp", "1"},
        {"outcome[do.move] is absent", "true"},
        {"team[hp] is absent", "true"},
        {"sum(team[outcome.step - 1].bag[])", "3"},
        {"sum(team[groups[] - 4].hp)", "3"},
        {"sum(team[groups[] - 4].bag[]) = 3 * (5 - groups[])", "true"},
        {"team[none[]].bag[] > 0", "passed over"},
        {"team[hp].hp", "team has 3 items, so there is no team[7]"},
        {"team[hp - 6].hq", "team[1] has no field \"hq\"; the nearest is \"hp\""},
        {"team[status]", "status is null, where a whole number or text is needed"},
        {"team[hp / 2]", "`hp / 2` is 7/2, where a whole number or text is needed"},
        {"team[name]", "team is a list, where `team[name]` needs a map"},
        {"team[do.mov] is absent", "do has no field \"mov\"; the nearest is \"move\""}};
    assert_results(rows, RT_COUNT(rows), true);

    const rt_scope scope = scope_of(true);
    const rt_expr *condition = parse("team[hp - 7].bag[] = 2");
    assert_string_equal(
        describe(rt_expr_judge_change(condition, &scope, RT_STR("team[0].bag[1]"), &arena)),
        "true");
    assert_string_equal(
        describe(rt_expr_judge_change(condition, &scope, RT_STR("team[2].bag[1]"), &arena)),
        "passed over");
}

TEST(prior_is_before_or_at_first_given)
{
    rt_scope scope = scope_of(true);
    assert_string_equal(
        describe(rt_expr_evaluate(parse("prior(team[prior(hp) - 9].hp)"), &scope, &arena)), "1");
    assert_string_equal(
        rt_expr_explain(NULL, parse("team[].hp = prior(team[].hp)"), &scope, &arena),
        "team[0].hp = 0, before.team[0].hp = 1");
    scope = scope_of(false);
    scope.step = 0;
    assert_string_equal(describe(rt_expr_evaluate(parse("prior(units)"), &scope, &arena)), "4");
    assert_contains(describe(rt_expr_evaluate(parse("prior(hp) > 0"), &scope, &arena)),
                    "given has no field \"hp\"");
}

TEST(no_new_word_is_reserved)
{
    static const char *const rows[][2] = {
        {"like like like", "true"},
        {"like not like 'b*'", "true"},
        {"total + prior", "3"},
        {"total(total)", "1"},
        {"options is absent", "true"},
        {"outcome.options.move is absent", "true"},
        {"options.move[] like '?*'", "true"},
        {"'rest' in options.move", "true"},
        {"options.target is absent", "true"},
        {"total like '1'", "total is 1, where text is needed"},
        {"'a' in options.mov", "the step has no choice \"mov\"; the nearest is \"move\""}};
    rt_scope scope = {{json("{'like': 'a*', 'total': 1, 'prior': 2}")},
                      .options = json("{'move': ['drink', 'rest']}")};
    for (size_t i = 0; i < RT_COUNT(rows); i++)
        assert_string_equal(describe(rt_expr_evaluate(parse(rows[i][0]), &scope, &arena)),
                            rows[i][1]);
    scope.sources[RT_IN_OUTCOME] = json("{'options': {'move': 5}}");
    assert_string_equal(describe(rt_expr_evaluate(parse("options.move"), &scope, &arena)), "5");
}

TEST(a_new_form_that_cannot_be_right_is_refused)
{
    static const char *const rows[][2] = {{"total(team[].hp)", "use sum or some inside it"},
                                          {"total('a')", "where a number or a test is needed"},
                                          {"total(a, b)", "takes one value"},
                                          {"a like 3", "where text is needed"},
                                          {"a[b > 1]", "a whole number or a key"},
                                          {"a[1.5]", "a whole number or a key"},
                                          {"a[b", "expected `]`"},
                                          {"prior(before.a)", "takes a field of the outcome"},
                                          {"prior(a > 1)", "takes a field of the outcome"},
                                          {"prior(prior(a))", "takes a field of the outcome"}};
    for (size_t i = 0; i < RT_COUNT(rows); i++) {
        rt_expr_mistake mistake;
        assert_null(rt_expr_parse(&arena, rt_str_of(rows[i][0]), RT_ANY_VALUE, &mistake));
        assert_contains(mistake.message, rows[i][1]);
    }
    assert_true(parses("a[", "b", "]", RT_MAX_EXPRESSION_DEPTH));
    assert_false(parses("a[", "b", "]", RT_MAX_EXPRESSION_DEPTH + 1));
}

static bool plain_glob(const char *glob, const char *text)
{
    if (*glob == '*')
        return plain_glob(glob + 1, text) || (*text && plain_glob(glob, text + 1));
    return *glob ? *text && (*glob == '?' || *glob == *text) && plain_glob(glob + 1, text + 1)
                 : !*text;
}

static const char *random_word(const char *letters)
{
    size_t length = random_below(7);
    char *word = RT_NEW(&arena, char, length + 1);
    for (size_t i = 0; i < length; i++)
        word[i] = letters[random_below(strlen(letters))];
    return word;
}

TEST(like_agrees_with_plain_recursion_and_is_never_exponential)
{
    const rt_scope scope = {.step = 0};
    for (int i = 0; i < 5000; i++) {
        const char *text = random_word("ab"), *glob = random_word("ab**?");
        const char *claim = rt_format(&arena, "'%s' like '%s'", text, glob);
        REQUIRE(rt_expr_is_true(rt_expr_evaluate(parse(claim), &scope, &arena)) ==
                    plain_glob(glob, text),
                "%s", claim);
    }
    const char *hard =
        rt_format(&arena, "'%s' like '%sb'", repeated("a", 1000), repeated("*a", 200));
    assert_string_equal(describe(rt_expr_evaluate(parse(hard), &scope, &arena)), "false");
}

enum { GAME_STEPS = 12 };

typedef struct {
    rt_scope scopes[GAME_STEPS];
    size_t *reads;
} counted_game;

static rt_scope counted_scope(const void *context, size_t step)
{
    const counted_game *game = context;
    ++*game->reads;
    return game->scopes[step];
}

/* Each total is worked out in a random order from the whole game, and step by step from the text of
 * what the step before carried. */
TEST(totals_agree_with_plain_sums_and_add_each_step_once)
{
    static const char *const texts[] = {"3 * total(gold[turn] / 3)", "total(turn != before.turn)",
                                        "total(total(turn) > 2 and step > 4)",
                                        "sum(gold[] * total(max(gold[])))"};
    for (int round = 0; round < 200; round++) {
        size_t reads = 0;
        counted_game game = {.reads = &reads};
        rt_expr_history whole = {.scope_at = counted_scope, &game, {.arena = &arena}};
        int wanted[GAME_STEPS][RT_COUNT(texts)], sums[RT_COUNT(texts)] = {0}, turns = 0, last = 0;
        for (int step = 0; step < GAME_STEPS; step++) {
            int gold[] = {(int)random_below(9) - 4, (int)random_below(9) - 4};
            int turn = (int)random_below(2);
            game.scopes[step] = (rt_scope){
                {json(rt_format(&arena, "{'gold': [%d, %d], 'turn': %d}", gold[0], gold[1], turn)),
                 step ? game.scopes[step - 1].sources[RT_IN_OUTCOME] : NULL},
                step,
                .history = &whole};
            turns += turn;
            sums[0] += gold[turn];
            sums[1] += step && turn != last;
            sums[2] += turns > 2 && step > 4;
            sums[3] += RT_MAX(gold[0], gold[1]);
            memcpy(wanted[step], sums, sizeof sums);
            wanted[step][3] *= gold[0] + gold[1];
            last = turn;
        }
        const rt_value *carried = NULL;
        for (size_t step = 0; step < GAME_STEPS; step++) {
            rt_value *next = rt_value_new(&arena, RT_MAP);
            rt_scope alone = game.scopes[step];
            alone.history = &(rt_expr_history){alone.step, .carried = carried};
            for (size_t i = 0; i < RT_COUNT(texts); i++) {
                const rt_expr *expr = parse(texts[i]);
                size_t any = random_below(GAME_STEPS);
                assert_int_equal(rt_expr_evaluate(expr, &game.scopes[any], &arena).value->integer,
                                 wanted[any][i]);
                assert_int_equal(rt_expr_evaluate(expr, &alone, &arena).value->integer,
                                 wanted[step][i]);
                rt_expr_carry_totals(expr, &alone, &arena, next);
            }
            carried = rt_json_parse(&arena, rt_value_json(&arena, next));
        }
        assert_true(reads <= (RT_COUNT(texts) + 1) * GAME_STEPS);
    }
}

TEST(any_key_can_be_written)
{
    static const char *const reserved[] = {"step", "given", "and", "min", "7", "a-", "null"};
    for (size_t i = 0; i < 2000; i++) {
        rt_str key = i < RT_COUNT(reserved) ? rt_str_of(reserved[i]) : random_text();
        rt_value *inner = rt_value_new(&arena, RT_MAP), *outer = rt_value_new(&arena, RT_MAP);
        rt_map_put(&arena, inner, key, json("5"));
        rt_map_put(&arena, outer, key, inner);
        rt_buf path = {0};
        rt_expr_write_key(&path, key);
        rt_expr_write_key(&path, key);
        const rt_expr *expr = parse(rt_buf_finish(&path, &arena).at);
        assert_string_equal(
            describe(rt_expr_evaluate(expr, &(rt_scope){{outer}, .step = 0}, &arena)), "5");
    }
}

typedef struct {
    const char *text;
    int64_t numerator, denominator; /* which is positive */
    int tightness;                  /* 0 for a sum, 1 for a product, 2 for an operand */
} term;

static const char *enclosed(term t, int tightness)
{
    return t.tightness < tightness ? rt_format(&arena, "(%s)", t.text) : t.text;
}

/* With no more brackets than it needs, so that precedence is tested too. */
static term random_term(int depth)
{
    if (depth == 0 || random_below(5) == 0) {
        int64_t value = (int64_t)random_below(19) - 9;
        return (term){rt_format(&arena, "%" PRId64, value), value, 1, 2};
    }
    term a = random_term(depth - 1), b = random_term(depth - 1);
    char sign = "+-*/"[random_below(b.numerator ? 4 : 3)];
    int64_t left = a.numerator * b.denominator, right = b.numerator * a.denominator;
    int tightness = sign == '*' || sign == '/';
    term t = {
        rt_format(&arena, "%s %c %s", enclosed(a, tightness), sign, enclosed(b, tightness + 1)),
        sign == '+'   ? left + right
        : sign == '-' ? left - right
                      : a.numerator * b.numerator,
        a.denominator * b.denominator, tightness};
    if (sign == '/')
        t = (term){t.text, right < 0 ? -left : left, right < 0 ? -right : right, tightness};
    return t;
}

TEST(arithmetic_agrees_with_plain_fractions)
{
    for (int i = 0; i < 3000; i++) {
        term t = random_term(3);
        assert(t.denominator > 0);
        int64_t down = t.numerator / t.denominator - (t.numerator % t.denominator < 0);
        const char *claim =
            rt_format(&arena, "(%s) * %" PRId64 " = %" PRId64 " and floor(%s) = %" PRId64, t.text,
                      t.denominator, t.numerator, t.text, down);
        REQUIRE(rt_expr_is_true(rt_expr_evaluate(parse(claim), &(rt_scope){.step = 0}, &arena)),
                "%s", claim);
    }
}

RUN_TESTS(CASE(fields_and_values), CASE(arithmetic_is_exact), CASE(items),
          CASE(an_empty_list_hides_no_other_part), CASE(only_what_reads_before_passes_over_step_0),
          CASE(a_list_keeps_its_fractions), CASE(what_is_the_same_for_each_item_is_worked_out_once),
          CASE(a_claim_is_false_just_where_some_items_make_it_so), CASE(nothing_is_silently_false),
          CASE(when_and_holds_share_their_item),
          CASE(a_condition_is_bound_to_the_item_that_changed),
          CASE(a_mistake_is_named_at_its_place_in_the_file), CASE(limits_hold_at_their_edge),
          CASE(an_index_may_be_an_expression), CASE(prior_is_before_or_at_first_given),
          CASE(no_new_word_is_reserved), CASE(a_new_form_that_cannot_be_right_is_refused),
          CASE(like_agrees_with_plain_recursion_and_is_never_exponential),
          CASE(totals_agree_with_plain_sums_and_add_each_step_once), CASE(any_key_can_be_written),
          CASE(arithmetic_agrees_with_plain_fractions))
