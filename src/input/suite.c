/* A file may hold documents of both kinds, so they are told apart one by one. */
#include "input/suite.h"

#include "input/properties.h"
#include "os/files.h"

bool rt_document_is_corpus(const rt_node *document)
{
    static const char *const keys[] = {"scenarios", "always", "sometimes", "finally"};
    bool has_key = false;
    for (size_t i = 0; i < RT_COUNT(keys); i++)
        has_key |= rt_node_get(document, keys[i]) != NULL;
    return has_key && !rt_node_get(document, "cases");
}

typedef struct {
    rt_reading *in;
    rt_suite *suite;
    rt_yaml_files corpora; /* each file with only its corpus documents */
    rt_table seen;         /* by real path */
} loading;

RT_MUST_USE static bool load_files(loading *self, rt_words paths, const char *kind)
{
    rt_arena *arena = self->in->arena;
    rt_yaml_files files;
    if (!rt_paths_load(self->in, paths, kind, &files))
        return false;
    for (size_t i = 0; i < files.notes.count; i++)
        rt_words_add(arena, &self->suite->files.notes, files.notes.at[i]);
    for (size_t i = 0; i < files.count; i++) {
        const rt_yaml *file = files.at[i];
        const char *real = rt_path_real(arena, file->path);
        rt_table_entry *seen = rt_table_put(&self->seen, rt_str_of(real ? real : file->path));
        if (seen->value)
            continue;
        rt_yaml *part = seen->value = RT_NEW(arena, rt_yaml, 1);
        *part = (rt_yaml){.path = file->path, .text = file->text, .encoding = file->encoding};
        bool takes_cases = strcmp(kind, "golden") == 0;
        for (size_t k = 0; k < file->document_count; k++) {
            if (rt_document_is_corpus(file->documents[k]))
                *RT_PUSH(arena, part->documents, part->document_count) = file->documents[k];
            else if (takes_cases && !rt_suite_read(self->in, file->documents[k], self->suite))
                return false;
        }
        if (part->document_count)
            *RT_PUSH(arena, self->corpora.at, self->corpora.count) = part;
        if (takes_cases || part->document_count)
            *RT_PUSH(arena, self->suite->files.at, self->suite->files.count) = file;
    }
    return true;
}

RT_MUST_USE static bool add_properties(rt_reading *in, const rt_corpus *corpus, rt_suite *suite)
{
    for (size_t i = 0; i < corpus->properties.count; i++)
        if (!rt_suite_add(in, suite, &corpus->properties.cases[i]))
            return false;
    for (size_t i = 0; i < corpus->entry_count; i++) {
        const rt_entry *entry = &corpus->entries[i];
        rt_case reload = rt_save_and_load_case(in->arena, entry->rule, entry->node);
        if (!rt_table_get(&suite->by_name, reload.name) && !rt_suite_add(in, suite, &reload))
            return false;
    }
    return true;
}

bool rt_suite_load(rt_reading *in, rt_words paths, rt_words corpus_paths, rt_suite *suite,
                   rt_corpus *corpus)
{
    loading self = {in, suite, .seen.arena = in->arena};
    rt_words references = {0};
    *suite = (rt_suite){.tolerances = suite->tolerances};
    for (size_t i = 0; i < paths.count; i++)
        if (strncmp(paths.at[i], "ref:", 4) == 0)
            rt_words_add(in->arena, &references, paths.at[i]);
    return load_files(&self, paths, "golden") && load_files(&self, references, "corpus") &&
           load_files(&self, corpus_paths, "corpus") && rt_corpus_read(in, self.corpora, corpus) &&
           add_properties(in, corpus, suite);
}
