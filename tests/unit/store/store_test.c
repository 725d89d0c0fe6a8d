/* Traces through the writer, and back through the reader and the views. */
#include "unit.h"

#include "archive/archive.h"
#include "store/reader.h"
#include "store/sql.h"
#include "store/writer.h"

#define MUST(call) REQUIRE(call, "%s", err.text)

static const char *new_path(void)
{
    static int count;
    static char folder[4096];
    if (!folder[0]) {
        const char *made = rt_folder_scratch(&arena, &err);
        MUST(made);
        snprintf(folder, sizeof folder, "%s", made);
    }
    return rt_format(&arena, "%s/%d", folder, count++);
}

static rt_store *new_store(void)
{
    rt_store *store = rt_store_open(new_path(), RT_STORE_CREATE, &err);
    MUST(store && rt_sql_script(store, "PRAGMA synchronous = OFF", &err));
    return store;
}

static rt_run write_run(rt_store *store, rt_run plan, const rt_trace *traces, size_t count)
{
    plan.name = plan.engine = plan.created = "a";
    plan.total = (int64_t)count;
    rt_writer *writer = rt_writer_begin(store, &plan, &(rt_origin){0}, false, &err);
    MUST(writer);
    for (size_t i = 0; i < count; i++) {
        rt_trace trace = traces[i];
        trace.scenario.index = trace.scenario.number = (int64_t)i;
        MUST(rt_writer_add(writer, &trace, &err));
    }
    MUST(rt_writer_conclude(writer, true, &plan, &err));
    return plan;
}

static void assert_holds(rt_store *store, const rt_run *run, const rt_trace *traces, size_t count)
{
    rt_reader *reader = rt_reader_open(store, run);
    for (size_t i = 0; i < count; i++) {
        const rt_stored *stored = rt_reader_get(reader, (int64_t)i, &err);
        MUST(stored);
        rt_trace found = rt_trace_copy(&arena, &stored->trace),
                 due = rt_trace_copy(&arena, &traces[i]);
        assert_str(found.played, due.played.at);
        assert_str(found.notes, due.notes.at);
        assert_str(found.scenario.steps, due.scenario.steps.at);
        assert_str(found.scenario.forced, due.scenario.forced.at);
        assert_int_equal(found.scenario.step_count, due.scenario.step_count);
    }
    rt_reader_close(reader);
}

/* The first column of every row, with a space after each. */
static const char *select_all(rt_store *store, const char *sql)
{
    rt_buf all = {0};
    sqlite3_stmt *query = rt_sql_query(store, &err, sql, "");
    while (rt_sql_row(query)) {
        rt_buf_add(&all, sqlite3_column_type(query, 0) == SQLITE_NULL ? RT_STR("NULL")
                                                                      : rt_sql_str(query, 0));
        rt_buf_putc(&all, ' ');
    }
    MUST(rt_sql_done(store, query, &err));
    return rt_buf_finish(&all, &arena).at;
}

static rt_str text_of(const char *text)
{
    return text ? rt_str_of(canonical(json(text))) : RT_STR("");
}

static rt_trace trace_of(const char *steps, const char *played, const char *notes,
                         const char *forced)
{
    return (rt_trace){.scenario = {.rule = RT_STR("r"),
                                   .entry = RT_STR("e"),
                                   .given = RT_STR("{}"),
                                   .steps = text_of(steps),
                                   .step_count = json(steps)->count,
                                   .forced = text_of(forced)},
                      .played = text_of(played),
                      .notes = text_of(notes)};
}

TEST(the_views_show_choices_notes_and_forced_draws)
{
    const rt_trace traces[] = {
        trace_of("[{'b':{'x':1}},{'m':null},{'z':0.1},{'unplayed':1}]",
                 "[{'choices':{'a':null,'c':{'k':null}},'options':{'a':[null,1]},'outcome':{}},"
                 " {'choices':{'m':null},'draws':[['d',1,6,2]],'outcome':{'hp':1}},"
                 " {'before':[],'choices':{'n':9223372036854775807},'zebra':{'outcome':2}}]",
                 "[['one','two'],[],['three'],['refused']]", "[[1,'d',0,2]]"),
        trace_of("[{}]", "[{'choices':{'m':'go'},'outcome':{}}]", NULL, NULL),
        trace_of("[{},{}]", "[{'outcome':{}},{'choices':{'m':1},'outcome':{}}]", NULL, NULL),
        trace_of("[{}]", "[]", NULL, "[[0,'d',0,6]]")};
    rt_store *store = new_store();
    rt_run run = write_run(store, (rt_run){0}, traces, RT_COUNT(traces));
    assert_holds(store, &run, traces, RT_COUNT(traces));
    assert_string_equal(select_all(store, "SELECT input FROM steps"),
                        quoted("{'a':null,'b':{'x':1},'c':{'k':null}} {'m':null} "
                               "{'n':9223372036854775807,'z':0.1} {'m':'go'} {} {'m':1} "));
    assert_string_equal(select_all(store, "SELECT outcome FROM steps WHERE number = 0"),
                        quoted("{} {'hp':1} NULL "));
    assert_string_equal(select_all(store, "SELECT notes FROM steps"),
                        quoted("['one','two'] NULL ['three'] NULL NULL NULL "));
    assert_string_equal(select_all(store, "SELECT forced FROM traces"),
                        quoted("[[1,'d',0,2]] NULL NULL [[0,'d',0,6]] "));
    assert_string_equal(select_all(store, "SELECT step || label || value FROM draws"), "1d2 ");
    rt_store_close(store);
}

static rt_value *random_map(void)
{
    rt_value *map = rt_value_new(&arena, RT_MAP);
    for (uint64_t left = random_below(4); left; left--)
        rt_map_put(&arena, map, random_text(), random_value(2));
    return map;
}

static rt_value *random_notes(size_t steps)
{
    rt_value *notes = rt_value_new(&arena, RT_LIST);
    for (size_t i = 0; i < steps; i++) {
        rt_value *texts = rt_value_new(&arena, RT_LIST);
        for (uint64_t left = random_below(3); left; left--)
            rt_list_add(&arena, texts, rt_value_text(&arena, random_text()));
        rt_list_add(&arena, notes, texts);
    }
    return notes;
}

/* A game whose state changes a little in each step. Adds what `steps` is to show of it. */
static rt_trace random_game(rt_buf *inputs_shown, rt_buf *outcomes_shown)
{
    size_t count = random_below(5) ? random_below(6) : random_below(300);
    rt_value *state = random_map(), *inputs = json("[]"), *played = json("[]");
    for (size_t i = 0; i < count; i++) {
        rt_value *input = random_map(), *shown = rt_value_copy(&arena, input), *step = json("{}");
        rt_str field = rt_str_of(rt_format(&arena, "%d\"", (int)random_below(12)));
        rt_map_put(&arena, state, field, random_value(2));
        rt_map_put(&arena, step, RT_STR("outcome"), rt_value_copy(&arena, state));
        rt_map_put(&arena, step, random_below(2) ? RT_STR("aside") : RT_STR("options"),
                   random_value(1));
        const rt_value *choices = random_map();
        if (choices->count)
            rt_map_put(&arena, step, RT_STR("choices"), choices);
        for (size_t k = 0; k < choices->count; k++)
            rt_map_put(&arena, shown, choices->members[k].key, choices->members[k].value);
        rt_list_add(&arena, inputs, input);
        rt_list_add(&arena, played, step);
        rt_buf_printf(inputs_shown, "%s ", canonical(shown));
        rt_buf_printf(outcomes_shown, "%s ", canonical(state));
    }
    for (uint64_t unplayed = random_below(3) + !count; unplayed; unplayed--)
        rt_list_add(&arena, inputs, random_map());
    rt_trace trace = trace_of("[]", "[]", NULL, random_below(3) ? NULL : "[[0,'d',0,1]]");
    rt_scenario_set_input(&trace.scenario, &arena, json("{}"), inputs);
    trace.played = rt_value_json(&arena, played);
    if (random_below(2))
        trace.notes = rt_value_json(&arena, random_notes(random_below(inputs->count + 1)));
    return trace;
}

TEST(any_game_comes_back_exactly)
{
    rt_trace traces[100];
    rt_buf inputs = {0}, outcomes = {0};
    for (size_t i = 0; i < RT_COUNT(traces); i++)
        traces[i] = random_game(&inputs, &outcomes);
    rt_store *store = new_store();
    rt_run run = write_run(store, (rt_run){0}, traces, RT_COUNT(traces));
    assert_holds(store, &run, traces, RT_COUNT(traces));
    assert_string_equal(select_all(store, "SELECT input FROM steps"),
                        rt_buf_finish(&inputs, &arena).at);
    assert_string_equal(select_all(store, "SELECT outcome FROM steps"),
                        rt_buf_finish(&outcomes, &arena).at);
    assert_string_equal(select_all(store, "SELECT max(first_step) > 0 FROM block_rows"), "1 ");
    rt_store_close(store);
}

static rt_trace narrated(void)
{
    return trace_of("[{},{}]", "[{'draws':[['d',1,6,2]],'outcome':{}}]", "[['hit'],['ends']]",
                    "[[0,'d',0,2]]");
}

TEST(notes_and_forced_draws_are_under_the_checksum_and_not_the_digest)
{
    static const char *const changes[] = {"forced = '[[0,\"d\",0,3]]'",
                                          "forced = NULL",
                                          "notes = '[]'",
                                          "notes = NULL",
                                          "lines = replace(lines, 'hit', 'hat')",
                                          "first_step = 1",
                                          "step_count = 0",
                                          "step_count = 2"};
    rt_trace trace = narrated(), bare = trace;
    bare.notes = bare.scenario.forced = RT_STR("");
    rt_store *store = new_store();
    uint64_t digest = write_run(store, (rt_run){0}, &bare, 1).digest;
    for (size_t i = 0; i < RT_COUNT(changes); i++) {
        MUST(rt_store_delete(store, "a", &err));
        rt_run run = write_run(store, (rt_run){0}, &trace, 1);
        assert_true(run.digest == digest);
        MUST(rt_sql_script(store, rt_format(&arena, "UPDATE block_rows SET %s", changes[i]), &err));
        rt_reader *reader = rt_reader_open(store, &run);
        assert_null(rt_reader_get(reader, 0, &err));
        assert_contains(err.text, "trace 0 of the run \"a\" is damaged");
        rt_reader_close(reader);
    }
    rt_store_close(store);
}

TEST(other_forced_draws_make_another_scenario)
{
    rt_trace trace = narrated();
    rt_store *store = new_store();
    rt_run run = write_run(store, (rt_run){0}, &trace, 1);
    rt_reader *reader = rt_reader_open(store, &run);
    const rt_stored *found;
    MUST(rt_reader_find(reader, &trace.scenario, &found, &err) && found);
    trace.scenario.forced = text_of("[[0,'d',0,3]]");
    MUST(rt_reader_find(reader, &trace.scenario, &found, &err) && !found);
    rt_reader_close(reader);
    rt_store_close(store);
}

TEST(a_logged_run_keeps_no_forced_draws)
{
    rt_trace trace = narrated();
    rt_store *store = new_store();
    rt_run run = write_run(store, (rt_run){.logged = true}, &trace, 1);
    trace.scenario.forced = RT_STR("");
    assert_holds(store, &run, &trace, 1);
    rt_store_close(store);
}

TEST(choices_notes_and_forced_draws_go_through_export_import_and_merge)
{
    const rt_trace traces[] = {
        narrated(), trace_of("[{}]", "[{'outcome':{}}]", NULL, NULL),
        trace_of("[{}]", "[{'outcome':{}}]", "[['\\u0000\\n']]", NULL),
        trace_of("[{}]", "[{'choices':{'m':1},'options':{'m':[1,2]},'outcome':{}}]", NULL, NULL)};
    rt_store *first = new_store(), *second = new_store();
    rt_run run = write_run(first, (rt_run){0}, traces, RT_COUNT(traces));
    const char *path = new_path(), *store_path = rt_store_path(second);
    MUST(rt_export(first, &run, path, &err));
    rt_input *input = rt_input_open(path, &err);
    MUST(input && rt_import(input, path, (rt_destination){.store = second}, &arena, &run, &err));
    rt_input_close(input);
    assert_holds(second, &run, traces, RT_COUNT(traces));

    rt_merged merged;
    MUST(rt_merge((rt_words){&store_path, 1}, NULL, (rt_destination){.store = first, .name = "b"},
                  &arena, &merged, &err));
    assert_holds(first, &merged.run, traces, RT_COUNT(traces));
    rt_store_close(first);
    rt_store_close(second);
}

RUN_TESTS(CASE(the_views_show_choices_notes_and_forced_draws), CASE(any_game_comes_back_exactly),
          CASE(notes_and_forced_draws_are_under_the_checksum_and_not_the_digest),
          CASE(other_forced_draws_make_another_scenario), CASE(a_logged_run_keeps_no_forced_draws),
          CASE(choices_notes_and_forced_draws_go_through_export_import_and_merge))
