/* Corpora: numbered scenarios, each made on demand. Everything lives in the arena. */
#ifndef RT_INPUT_CORPUS_H
#define RT_INPUT_CORPUS_H

#include "core/schema.h"
#include "input/golden.h"
#include "input/template.h"

typedef struct {
    rt_str rule, id; /* NUL-terminated */
    const rt_node *node, *document;
    const rt_template *given, *steps;
    RT_ARRAY(const rt_expr *) cells; /* what makes a situation, for exploring; or none */
    int64_t first, count;            /* its scenarios' numbers */
    uint64_t hash;                   /* of its identity */
    bool has_seed;                   /* a golden case may name its own */
    uint64_t seed;
    bool ignores_count;   /* the corpus's `count` would change it, but it has no generator */
    bool may_be_rejected; /* a golden case that expects to be, or that is for some editions only */
} rt_entry;

/* Set `seed` and `count`, and zero the rest, before loading. */
typedef struct {
    uint64_t seed;
    int64_t count; /* replaces that of each entry with a generator, unless it is 0 */
    rt_yaml_files files;
    rt_entry *entries;
    size_t entry_count;
    int64_t total;
    rt_table by_name; /* RULE, a newline and ID, to the entry */
    rt_suite properties;
} rt_corpus;

/* A corpus with no scenarios is an error. */
RT_MUST_USE bool rt_corpus_load(rt_reading *in, rt_words paths, rt_corpus *corpus);
RT_MUST_USE bool rt_corpus_read(rt_reading *in, rt_yaml_files files, rt_corpus *corpus);

/* The rules that it has, in order. */
rt_words rt_corpus_rules(rt_arena *arena, const rt_corpus *corpus);

/* Drops the entries of other rules, and numbers the rest anew. */
void rt_corpus_keep_rules(rt_arena *arena, rt_corpus *corpus, rt_words rules);

const rt_entry *rt_corpus_entry_at(const rt_corpus *corpus, int64_t number);

static inline bool rt_entry_is_under(const rt_entry *entry, const rt_case *property)
{
    const rt_node *owner = property->stated->owner;
    return owner ? owner == entry->node || owner == entry->document
                 : rt_str_equal(entry->rule, property->rule);
}

/* NULL if it has no such entry. */
const rt_entry *rt_corpus_entry_of(const rt_corpus *corpus, const rt_scenario *scenario);

/* The scenario's input is written to `text`, and lasts until that changes. */
RT_MUST_USE bool rt_corpus_scenario(const rt_corpus *corpus, int64_t number, rt_buf *text,
                                    rt_scenario *scenario, rt_error *err);

/* The same for any index of an entry, even one past its count. */
RT_MUST_USE bool rt_entry_scenario(const rt_corpus *corpus, const rt_entry *entry, int64_t index,
                                   rt_buf *text, rt_scenario *scenario, rt_error *err);

typedef struct {
    const char *path;
    rt_str text;
} rt_corpus_file;

/* What a run keeps of its corpus. */
typedef struct {
    RT_ARRAY(rt_corpus_file) files;
    rt_words rules; /* those that it was cut down to */
    int64_t count;
    bool has_seed; /* false only if it is damaged */
    uint64_t seed;
    uint64_t
        digest; /* two corpora with one digest make the same scenarios, wherever their files are */
} rt_corpus_description;

extern const rt_schema rt_corpus_description_schema;

/* It lives in the arena, and borrows from the corpus. */
const rt_corpus_description *rt_corpus_describe(rt_arena *arena, const rt_corpus *corpus);

/* The corpus that a description stands for. */
RT_MUST_USE bool rt_corpus_restore(rt_reading *in, const rt_corpus_description *description,
                                   rt_corpus *corpus);

#endif
