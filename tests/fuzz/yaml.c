/* The file is read as every kind of ours. What a corpus yields must be canonical text. */
#include "fuzz.h"

#include "input/golden.h"
#include "input/pattern.h"
#include "input/project.h"
#include "search/input_tree.h"

enum { SCENARIOS_TRIED = 4, LARGEST_TRIED = 20000 };

static void try_scenario(rt_arena *arena, const rt_corpus *corpus, int64_t number)
{
    const rt_entry *entry = rt_corpus_entry_at(corpus, number);
    rt_buf text = {0};
    rt_scenario scenario, again;
    rt_error err;
    if (entry->given->max_bytes + entry->steps->max_bytes < LARGEST_TRIED &&
        rt_corpus_scenario(corpus, number, &text, &scenario, &err)) {
        rt_input_tree tree = rt_input_tree_of(arena, &scenario, entry);
        bool distinct = rt_input_tree_write(&tree, arena, &again);
        rt_input_tree_free(&tree);
        assert(distinct && again.step_count == scenario.step_count);
        assert(rt_str_equal(again.given, scenario.given) &&
               rt_str_equal(again.steps, scenario.steps));
    }
    rt_buf_free(&text);
}

static void try_cases(rt_reading *in, const rt_node *document)
{
    rt_suite suite = {0};
    if (!rt_suite_read(in, document, &suite))
        return;
    for (size_t i = 0; i < suite.count; i++) {
        const rt_case *golden = &suite.cases[i];
        const rt_value *pattern = golden->steps[0].expect.pattern;
        if (!pattern)
            continue;
        rt_mismatches places =
            rt_pattern_mismatches(in->arena, (rt_tolerances){0}, pattern, golden->given);
        assert((places.count == 0) == rt_pattern_matches(pattern, golden->given));
    }
}

static void try_file(const char *name, rt_str bytes)
{
    rt_arena arena = {0};
    rt_error err;
    rt_reading in = {&arena, &err};
    const rt_yaml *file = rt_file_parse(&arena, name, bytes, &err);
    rt_corpus corpus = {0};
    if (file) {
        rt_project_read(&in, file, &(rt_project){0});
        for (size_t i = 0; i < file->document_count; i++)
            try_cases(&in, file->documents[i]);
    }
    if (file && rt_corpus_read(&in, (rt_yaml_files){.at = &file, .count = 1}, &corpus) &&
        corpus.total)
        for (int64_t i = 0; i < SCENARIOS_TRIED; i++)
            try_scenario(&arena, &corpus, (corpus.total - 1) * i / (SCENARIOS_TRIED - 1));
    rt_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_file("fuzz", fuzz_text(data, size));
    try_file("fuzz.csv", fuzz_text(data, size));
    return 0;
}
