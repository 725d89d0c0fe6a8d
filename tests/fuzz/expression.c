/* Any text is an expression or has a mistake within it, and an expression can be evaluated. */
#include "fuzz.h"

#include "core/json.h"
#include "input/expression.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char outcome[] =
        "{\"a\":1,\"b\":-0.25,\"c\":null,\"d\":\"x\",\"e\":true,\"f\":[],\"g\":["
        "9223372036854775807,"
        "1e308],\"m\":{\"1\":{\"a\":0}},\"t\":[{\"a\":1,\"f\":[2,3,4,5]},{\"a\":\"x\",\"f\":[]}]}";
    rt_arena arena = {0};
    rt_expr_mistake mistake;
    const rt_value *map = rt_json_parse(&arena, RT_STR(outcome));
    const rt_expr *expr = rt_expr_parse(&arena, fuzz_text(data, size), RT_ANY_VALUE, &mistake);
    assert(expr || (mistake.message && mistake.offset <= size));
    rt_value *carried = NULL;
    rt_expr_memory memory = {0};
    for (int64_t step = 0; expr && step < 3; step++) {
        rt_expr_history history = {step, .carried = carried};
        const rt_scope scope = {{map, step ? map : NULL, map, map}, step, map, &history};
        rt_expr_result result = rt_expr_evaluate(expr, &scope, &arena);
        assert(result.status != RT_EXPR_DONE || result.value);
        assert(result.status != RT_EXPR_ERROR || result.message);
        const rt_expr_result plain = rt_expr_judge(NULL, expr, &scope, &arena),
                             reused = rt_expr_judge_next(NULL, expr, &scope, &memory, &arena);
        assert(plain.status == reused.status && rt_value_equal(plain.value, reused.value));
        rt_expr_explain(NULL, expr, &scope, &arena);
        rt_expr_judge_change(expr, &scope, RT_STR("t[0].f[1]"), &arena);
        carried = rt_value_new(&arena, RT_MAP);
        rt_expr_carry_totals(expr, &scope, &arena, carried);
    }

    rt_error err;
    const rt_yaml *file = rt_yaml_parse(&arena, "fuzz", fuzz_text(data, size), &err);
    if (file && file->document_count &&
        !rt_node_expression(&(rt_reading){&arena, &err}, file->documents[0], "it", RT_A_TEST))
        assert(strncmp(err.text, "fuzz:", 5) == 0);
    rt_arena_free(&arena);
    return 0;
}
