/* Judging a game step after step gives what judging each step alone does. */
#include "unit.h"

#include "model/expression/expression.h"

#define ONE_OF(...) \
    ((const char *[]){__VA_ARGS__})[random_below(RT_COUNT(((const char *[]){__VA_ARGS__})))]

static const char *random_test(unsigned depth);

static const char *random_number(unsigned depth)
{
    switch (depth ? random_below(10) : 0) {
    case 1:
        return rt_format(&arena, "(%s %s %s)", random_number(depth - 1), ONE_OF("+", "-", "*", "/"),
                         random_number(depth - 1));
    case 2:
    case 3:
        return rt_format(&arena, "%s(%s)", ONE_OF("min", "max", "sum"), random_number(depth - 1));
    case 4:
        return rt_format(&arena, "max(%s, %s)", random_number(depth - 1), random_number(0));
    case 5:
        return random_below(4) ? rt_format(&arena, "sum(%s)", random_test(depth - 1)) : "step";
    default:
        return ONE_OF("units[].hp", "units[].hp", "units[].x", "before.units[].hp", "units[].bag[]",
                      "prior(units[].hp)", "before.units[].bag[]", "units[].bag[0]", "foes.*.hp",
                      "before.foes.*.hp", "turn", "before.turn", "given.turn", "given.units[].hp",
                      "units[1].hp", "units[turn].hp", "grid[]", "grid[units[].x]", "length(units)",
                      "units[turn].bag[]", "units[].bag[turn]", "units[grid[]].hp", "2", "0.5");
    }
}

static const char *random_test(unsigned depth)
{
    switch (depth ? random_below(8) : 0) {
    case 1:
    case 2:
        return rt_format(&arena, "(%s %s %s)", random_test(depth - 1), ONE_OF("and", "or"),
                         random_test(depth - 1));
    case 3:
        return rt_format(&arena, "%s (%s)", ONE_OF("some", "not"), random_test(depth - 1));
    case 4:
        return ONE_OF("units[].x is absent", "units[].hp in grid", "units[].bag is not empty",
                      "units[] != before.units[]", "boss is absent",
                      "sum(units[].hp / 3) = sum(units[].hp) / 3");
    default:
        return rt_format(&arena, "%s %s %s", random_number(depth),
                         ONE_OF("<= 4 +", "<=", "!=", "!= 3 *", "= 0 *", ">"),
                         random_number(depth));
    }
}

static const rt_value *random_small(void)
{
    return random_below(200) ? rt_value_int(&arena, (int64_t)random_below(4))
                             : json(ONE_OF("null", "1.5", "[]", "{}", "4000000000"));
}

/* A copy in which one part has changed, joined or left, and which shares all others. */
static const rt_value *edited(const rt_value *value)
{
    if (value->type < RT_LIST || value->count == 0)
        return random_small();
    rt_value *copy = rt_value_new(&arena, value->type);
    size_t place = random_below(value->count), edit = random_below(60);
    for (size_t i = 0; i < value->count; i++) {
        const rt_value *part = value->type == RT_LIST ? value->items[i] : value->members[i].value;
        if (i == place && edit < 1U + (value->type == RT_LIST))
            continue;
        if (i == place && value->type == RT_LIST && edit < 5)
            rt_list_add(&arena, copy, part);
        part = i == place ? edited(part) : part;
        if (value->type == RT_LIST)
            rt_list_add(&arena, copy, part);
        else
            rt_map_append(&arena, copy, value->members[i].key, part);
    }
    return copy;
}

static const rt_expr *random_expression(void)
{
    rt_expr_mistake mistake;
    const rt_expr *expr = NULL;
    while (!expr)
        expr = rt_expr_parse(&arena, rt_str_of(random_test((unsigned)random_below(3))), RT_A_TEST,
                             &mistake);
    return expr;
}

static const char *describe(rt_expr_result result)
{
    return result.status == RT_EXPR_DONE    ? canonical(result.value)
           : result.status == RT_EXPR_ERROR ? result.message
                                            : "passed over";
}

TEST(any_expression_is_judged_alike)
{
    const char *unit = "{'hp':1,'x':2,'bag':[0,1,2,3]}";
    int verdicts[2] = {0}, remembering = 0;
    for (int round = 0; round < 2500; round++) {
        const rt_value *given = json(rt_format(&arena,
                                               "{'turn':1,'grid':[0,1,2,3,1],'units':[%s%s],'foes':"
                                               "{'a':%s,'b':%s,'c':%s,'d':%s,'e':%s}}",
                                               repeated(rt_format(&arena, "%s,", unit), 4), unit,
                                               unit, unit, unit, unit, unit));
        const rt_expr *when = random_below(4) ? NULL : random_expression(),
                      *holds = random_expression();
        rt_expr_memory memory = {0};
        rt_scope scope = {.sources = {[RT_IN_OUTCOME] = given, [RT_IN_GIVEN] = given}};
        for (; scope.step < 30 && scope.sources[RT_IN_OUTCOME]->count; scope.step++) {
            const rt_expr_result due = rt_expr_judge(when, holds, &scope, &arena);
            const char *got = describe(rt_expr_judge_next(when, holds, &scope, &memory, &arena));
            REQUIRE(strcmp(got, describe(due)) == 0, "%s: %s, and not %s", rt_expr_text(holds), got,
                    describe(due));
            verdicts[rt_expr_is_true(due)] += due.status == RT_EXPR_DONE;
            scope.sources[RT_IN_BEFORE] = scope.sources[RT_IN_OUTCOME];
            scope.sources[RT_IN_OUTCOME] = edited(scope.sources[RT_IN_OUTCOME]);
        }
        remembering += memory.loops.count > 0;
        rt_arena_reset(&arena);
    }
    assert_true(verdicts[false] > 10000 && verdicts[true] > 10000 && remembering > 1000);
}

RUN_TESTS(CASE(any_expression_is_judged_alike))
