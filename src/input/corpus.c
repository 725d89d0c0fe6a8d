/* Reading corpus files, and deriving each scenario from the run's seed and its own identity. */
#include "input/corpus.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/number.h"
#include "input/expression.h"
#include "input/properties.h"
#include "input/sheet/sheet.h"

RT_MUST_USE static const rt_template *read_or_default(rt_reading *in, const rt_node *entry,
                                                      const char *key, const char *fallback)
{
    const rt_node *node = rt_node_get(entry, key);
    if (!rt_node_is_null(node))
        return rt_template_read(in, node);
    return rt_template_fixed(in->arena, rt_json_parse(in->arena, rt_str_of(fallback)), entry);
}

RT_MUST_USE static const rt_template *read_steps(rt_reading *in, const rt_node *entry)
{
    const rt_node *node = rt_node_get(entry, "steps");
    if (!rt_node_counts_steps(node))
        return read_or_default(in, entry, "steps", "[{}]");
    const rt_value *steps = rt_node_empty_steps(in, node);
    return steps ? rt_template_fixed(in->arena, steps, node) : NULL;
}

RT_MUST_USE static bool read_explore(rt_reading *in, const rt_node *node, rt_entry *entry)
{
    const rt_node *cells = rt_node_get(node, "cells");
    if (!node)
        return true;
    if (!rt_node_check_keys(in, node, "explore", "cells!") ||
        !rt_node_check_list(in, cells, "cells"))
        return false;
    for (size_t i = 0; i < cells->count; i++) {
        const rt_expr *cell = rt_node_expression(in, cells->pairs[i].value, "cells", RT_ANY_VALUE);
        if (!cell)
            return false;
        *RT_PUSH(in->arena, entry->cells.at, entry->cells.count) = cell;
    }
    return cells->count || rt_node_fail(cells, in->err, "cells needs at least one expression");
}

RT_MUST_USE static bool read_entry(rt_reading *in, const rt_corpus *corpus, rt_entry *entry)
{
    const rt_node *node = entry->node;
    int64_t count = 1;
    if (!rt_node_check_keys(in, node, "an entry",
                            "id! count given steps note always sometimes finally explore") ||
        !read_explore(in, rt_node_get(node, "explore"), entry) ||
        !rt_node_name(in, rt_node_get(node, "id"), "id", &entry->id) ||
        !rt_node_int(in, rt_node_get(node, "count"), "count", 1, RT_MAX_SCENARIOS, &count) ||
        !(entry->given = read_or_default(in, node, "given", "{}")) ||
        !(entry->steps = read_steps(in, node)) ||
        !rt_template_check_map(in, entry->given, "given") ||
        !rt_template_check_steps(in, entry->steps))
        return false;
    if (entry->given->max_bytes + entry->steps->max_bytes > (double)RT_MAX_SCENARIO_BYTES)
        return rt_node_fail(node, in->err,
                            "this entry can make a scenario past the limit of %d MiB",
                            RT_MAX_SCENARIO_BYTES >> 20);
    if (corpus->count && (entry->given->kind != RT_FIXED || entry->steps->kind != RT_FIXED ||
                          rt_node_counts_steps(entry->steps->node)))
        count = corpus->count;
    entry->ignores_count = corpus->count && count != corpus->count;
    int64_t combinations = entry->given->combinations * entry->steps->combinations;
    entry->count = count * RT_MIN(combinations, (int64_t)RT_MAX_SCENARIOS + 1);
    return true;
}

RT_MUST_USE static bool add_entry(rt_reading *in, rt_corpus *corpus, rt_entry entry)
{
    rt_buf identity = {0};
    rt_buf_putc(&identity, '[');
    rt_json_write_text(&identity, entry.rule);
    rt_buf_putc(&identity, ',');
    rt_json_write_text(&identity, entry.id);
    rt_buf_putc(&identity, ']');
    entry.hash = rt_digest(rt_buf_str(&identity));
    rt_buf_free(&identity);

    if ((corpus->total += entry.count) > RT_MAX_SCENARIOS)
        return rt_node_fail(entry.node, in->err, "the corpus passes the limit of %d scenarios here",
                            RT_MAX_SCENARIOS);
    *RT_PUSH(in->arena, corpus->entries, corpus->entry_count) = entry;
    return true;
}

RT_MUST_USE static bool read_golden(rt_reading *in, const rt_node *document, rt_corpus *corpus)
{
    rt_suite suite = {0};
    if (!rt_suite_read(in, document, &suite))
        return false;
    for (const rt_case *golden = suite.cases; golden && golden < suite.cases + suite.count;
         golden++) {
        rt_scenario scenario = rt_case_scenario(in->arena, golden);
        const rt_value *input = rt_scenario_input(in->arena, &scenario);
        rt_entry entry = {
            .rule = golden->rule,
            .id = golden->id,
            .node = golden->node,
            .given = rt_template_fixed(in->arena, rt_get(input, "given"), golden->node),
            .steps = rt_template_fixed(in->arena, rt_get(input, "steps"), golden->node),
            .count = 1,
            .ignores_count = corpus->count > 1,
            .has_seed = golden->has_seed,
            .seed = golden->seed,
            .may_be_rejected = golden->editions.count > 0};
        for (size_t i = 0; i < golden->step_count; i++)
            entry.may_be_rejected |= golden->steps[i].rejected;
        if (!add_entry(in, corpus, entry))
            return false;
    }
    return true;
}

RT_MUST_USE static bool read_document(rt_reading *in, const rt_node *document, rt_corpus *corpus)
{
    const rt_node *list = rt_node_get(document, "scenarios");
    if (!list && rt_node_get(document, "cases"))
        return read_golden(in, document, corpus);
    rt_str rule = {0};
    if (!rt_node_check_keys(in, document, "a corpus file",
                            "rule! scenarios! always sometimes finally editions source cite basis "
                            "note $schema") ||
        !rt_node_name(in, rt_node_get(document, "rule"), "rule", &rule) ||
        !(rt_node_is_null(list) || rt_node_check_list(in, list, "scenarios")) ||
        !rt_properties_read(in, document, document, &corpus->properties))
        return false;
    for (size_t i = 0; list && i < list->count; i++) {
        rt_entry entry = {.rule = rule, .node = list->pairs[i].value, .document = document};
        if (!read_entry(in, corpus, &entry) || !add_entry(in, corpus, entry) ||
            !rt_properties_read(in, document, entry.node, &corpus->properties))
            return false;
    }
    return true;
}

static void write_name(rt_buf *out, rt_str rule, rt_str id)
{
    out->len = 0;
    rt_buf_printf(out, "%.*s\n%.*s", RT_FMT(rule), RT_FMT(id));
}

/* Numbers and indexes the entries. Returns the first that has the name of an earlier one. */
static const rt_entry *index_entries(rt_arena *arena, rt_corpus *corpus)
{
    const rt_entry *twin = NULL;
    rt_buf name = {0};
    corpus->by_name = (rt_table){.arena = arena};
    corpus->total = 0;
    for (size_t i = 0; i < corpus->entry_count && !twin; i++) {
        rt_entry *entry = &corpus->entries[i];
        entry->first = corpus->total;
        corpus->total += entry->count;
        write_name(&name, entry->rule, entry->id);
        rt_table_entry *slot = rt_table_put(&corpus->by_name, rt_buf_str(&name));
        if (slot->value)
            twin = entry;
        else
            slot->value = entry;
    }
    rt_buf_free(&name);
    return twin;
}

bool rt_corpus_read(rt_reading *in, rt_yaml_files files, rt_corpus *corpus)
{
    corpus->files = files;
    for (size_t i = 0; i < files.count; i++)
        for (size_t k = 0; k < files.at[i]->document_count; k++)
            if (!read_document(in, files.at[i]->documents[k], corpus))
                return false;
    const rt_entry *twin = index_entries(in->arena, corpus);
    if (!twin)
        return true;
    const rt_node *first =
        rt_corpus_entry_of(corpus, &(rt_scenario){.rule = twin->rule, .entry = twin->id})->node;
    return rt_node_fail(twin->node, in->err, "duplicate entry %s/%s; it is also at %s:%u",
                        twin->rule.at, twin->id.at, first->file->path, first->line);
}

bool rt_corpus_load(rt_reading *in, rt_words paths, rt_corpus *corpus)
{
    rt_yaml_files files;
    return rt_paths_load(in, paths, "corpus", &files) && rt_corpus_read(in, files, corpus) &&
           (corpus->total > 0 || rt_bad_input(in->err, "there are no scenarios in %s",
                                              rt_words_join(in->arena, paths, ", ")));
}

rt_words rt_corpus_rules(rt_arena *arena, const rt_corpus *corpus)
{
    rt_words rules = {0};
    for (size_t i = 0; i < corpus->entry_count; i++)
        rt_words_add_once(arena, &rules, corpus->entries[i].rule);
    return rules;
}

void rt_corpus_keep_rules(rt_arena *arena, rt_corpus *corpus, rt_words rules)
{
    size_t kept = 0;
    for (size_t i = 0; i < corpus->entry_count; i++)
        if (rt_words_have(rules, corpus->entries[i].rule))
            corpus->entries[kept++] = corpus->entries[i];
    corpus->entry_count = kept;
    index_entries(arena, corpus);
}

const rt_entry *rt_corpus_entry_at(const rt_corpus *corpus, int64_t number)
{
    size_t lo = 0, hi = corpus->entry_count;
    while (hi - lo > 1) {
        size_t middle = lo + (hi - lo) / 2;
        if (corpus->entries[middle].first <= number)
            lo = middle;
        else
            hi = middle;
    }
    return &corpus->entries[lo];
}

const rt_entry *rt_corpus_entry_of(const rt_corpus *corpus, const rt_scenario *scenario)
{
    rt_buf name = {0};
    write_name(&name, scenario->rule, scenario->entry);
    const rt_entry *entry = rt_table_get(&corpus->by_name, rt_buf_str(&name));
    rt_buf_free(&name);
    return entry;
}

static uint64_t field_key(uint64_t key, const char *name)
{
    return rt_template_field_key(key, rt_dice_hash_label(rt_str_of(name)));
}

bool rt_corpus_scenario(const rt_corpus *corpus, int64_t number, rt_buf *text,
                        rt_scenario *scenario, rt_error *err)
{
    const rt_entry *entry = rt_corpus_entry_at(corpus, number);
    return rt_entry_scenario(corpus, entry, number - entry->first, text, scenario, err);
}

bool rt_entry_scenario(const rt_corpus *corpus, const rt_entry *entry, int64_t index, rt_buf *text,
                       rt_scenario *scenario, rt_error *err)
{
    int64_t sweeps = entry->steps->combinations;
    int64_t combination = index % (entry->given->combinations * sweeps);
    uint64_t key = rt_dice_mix(corpus->seed + 0x9e3779b97f4a7c15);
    key = rt_dice_mix(rt_dice_mix(key ^ entry->hash) + (uint64_t)index);

    size_t step_count = 0;
    text->len = 0;
    if (!rt_template_write(text, entry->given, field_key(key, "given"), combination / sweeps,
                           &step_count, err))
        return false;
    size_t given_len = text->len;
    if (!rt_template_write(text, entry->steps, field_key(key, "steps"), combination % sweeps,
                           &step_count, err))
        return false;
    *scenario = (rt_scenario){.rule = entry->rule,
                              .entry = entry->id,
                              .index = index,
                              .number = entry->first + index,
                              .seed = entry->has_seed ? entry->seed : field_key(key, "seed"),
                              .given = {text->at, given_len},
                              .steps = {text->at + given_len, text->len - given_len},
                              .step_count = step_count};
    return true;
}

/* Spells out all that decides what a template yields, and nothing of how it was typed. */
static void write_meaning(rt_buf *out, const rt_template *shape)
{
    rt_buf_printf(out, "(%d%s", (int)shape->kind, shape->unique ? "u" : "");
    const rt_value *values[] = {shape->value, shape->lo, shape->hi};
    for (size_t i = 0; i < RT_COUNT(values); i++) {
        rt_buf_putc(out, ' ');
        if (values[i])
            rt_json_write(out, values[i]);
    }
    for (size_t i = 0; i < shape->part_count; i++) {
        rt_buf_add(out, shape->parts[i].prefix);
        write_meaning(out, shape->parts[i].shape);
    }
    rt_buf_putc(out, ')');
}

static uint64_t meaning_digest(const rt_corpus *corpus)
{
    rt_buf text = {0};
    for (size_t i = 0; i < corpus->entry_count; i++) {
        const rt_entry *entry = &corpus->entries[i];
        rt_json_write_hex64(&text, entry->hash);
        rt_number_write_int(&text, entry->count);
        if (entry->has_seed)
            rt_json_write_hex64(&text, entry->seed);
        write_meaning(&text, entry->given);
        write_meaning(&text, entry->steps);
    }
    uint64_t digest = rt_digest(rt_buf_str(&text));
    rt_buf_free(&text);
    return digest;
}

RT_STRUCT_SCHEMA(rt_corpus_file,
    {RT_FIELD(rt_corpus_file, path)},
    {RT_FIELD(rt_corpus_file, text)});

RT_STRUCT_SCHEMA(rt_corpus_description,
    {RT_ARRAY_OF(rt_corpus_description, files, rt_corpus_file)},
    {RT_FIELD(rt_corpus_description, rules)},
    {RT_FIELD(rt_corpus_description, count)},
    {RT_FIELD(rt_corpus_description, seed), RT_ONLY_IF(rt_corpus_description, has_seed)},
    {RT_FIELD(rt_corpus_description, digest)});

const rt_corpus_description *rt_corpus_describe(rt_arena *arena, const rt_corpus *corpus)
{
    rt_corpus_description *description = RT_NEW(arena, rt_corpus_description, 1);
    *description = (rt_corpus_description){.rules = rt_corpus_rules(arena, corpus),
                                           .count = corpus->count,
                                           .has_seed = true,
                                           .seed = corpus->seed,
                                           .digest = meaning_digest(corpus)};
    for (size_t i = 0; i < corpus->files.count; i++)
        *RT_PUSH(arena, description->files.at, description->files.count) =
            (rt_corpus_file){corpus->files.at[i]->path, corpus->files.at[i]->text};
    return description;
}

bool rt_corpus_restore(rt_reading *in, const rt_corpus_description *description, rt_corpus *corpus)
{
    *corpus = (rt_corpus){.seed = description->seed, .count = description->count};
    if (!description->has_seed || corpus->count < 0 || corpus->count > RT_MAX_SCENARIOS)
        return rt_bad_input(in->err, "the description of the run's corpus is damaged");
    rt_yaml_files files = {0};
    RT_FOR_EACH (rt_corpus_file, stored, description->files) {
        const rt_yaml *file =
            rt_sheet_is_named(stored->path)
                ? rt_sheet_parse(in->arena, stored->path, stored->text, true, in->err)
                : rt_yaml_parse(in->arena, stored->path, stored->text, in->err);
        if (!file)
            return false;
        *RT_PUSH(in->arena, files.at, files.count) = file;
    }
    if (!rt_corpus_read(in, files, corpus))
        return false;
    rt_corpus_keep_rules(in->arena, corpus, description->rules);
    return true;
}
