/* The hash table. */
#include "unit.h"

#include "core/table.h"

TEST(entries_survive_growth_in_the_order_of_their_arrival)
{
    static int values[5000];
    rt_table table = {.arena = &arena};
    assert_null(rt_table_get(&table, RT_STR("0")));
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < RT_COUNT(values); i++)
            rt_table_put(&table, rt_str_of(rt_format(&arena, "%zu", i)))->value = &values[i];
    assert_int_equal(table.count, RT_COUNT(values));
    for (size_t i = 0; i < RT_COUNT(values); i++) {
        assert_ptr_equal(table.entries[i].value, &values[i]);
        assert_ptr_equal(rt_table_get(&table, rt_str_of(rt_format(&arena, "%zu", i))), &values[i]);
    }
    assert_null(rt_table_get(&table, RT_STR("5000")));
}

TEST(keys_are_copied_and_may_be_empty_or_hold_nul)
{
    char key[] = "a\0b";
    rt_table table = {.arena = &arena};
    rt_table_put(&table, (rt_str){key, 3})->value = &table;
    rt_table_put(&table, (rt_str){0})->value = &arena;
    key[2] = 'c';
    assert_ptr_equal(rt_table_get(&table, RT_STR("a\0b")), &table);
    assert_ptr_equal(rt_table_get(&table, RT_STR("")), &arena);
    assert_null(rt_table_get(&table, RT_STR("a")));
}

RUN_TESTS(CASE(entries_survive_growth_in_the_order_of_their_arrival),
          CASE(keys_are_copied_and_may_be_empty_or_hold_nul))
