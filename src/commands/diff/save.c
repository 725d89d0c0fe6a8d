/* Each example is written as a case in several forms, from the most general to the most pinned
 * down. A form is read back and judged on both engines, and the first that tells them apart stays.
 */
#include "commands/diff/comparison.h"

#include "commands/check/judge.h"
#include "core/digest.h"
#include "os/files.h"

#include <inttypes.h>

enum { MAX_OUTCOMES = 16, SLUG_BYTES = 40, BUDGET = 5000, SAMPLES = 2000 };

typedef enum { EVERY_ROLL, WITH_ODDS, FORCED, ONLY_THESE_DICE, ONE_SEED, FORMS } form;

typedef struct {
    rt_comparison *comparison;
    rt_arena *arena;
    const rt_group *group;
    const rt_value *input;
    rt_difference difference;
    rt_field_filter fields; /* those that count: a case expects nothing of a declared change */
    size_t last_step;
    const char *id, *title;
} draft;

bool rt_casebook_open(rt_reading *in, const char *path, rt_casebook *book)
{
    *book = (rt_casebook){.path = path, .added.arena = in->arena};
    if (!rt_path_exists(path))
        return rt_path_is_folder(rt_path_folder(in->arena, path)) ||
               rt_bad_input(in->err, "cannot write %s: there is no such folder", path);
    book->file = rt_yaml_load(in->arena, path, in->err);
    for (size_t i = 0; book->file && i < book->file->document_count; i++)
        if (!rt_suite_read(in, book->file->documents[i], &book->existing))
            return rt_error_prefix(in->err,
                                   "--save-cases adds to a golden file, and this is none: ");
    return book->file != NULL;
}

bool rt_casebook_write(const rt_casebook *book, rt_error *err)
{
    if (book->added.count == 0)
        return true;
    rt_str kept = book->file ? book->file->text : RT_STR("");
    rt_buf added = {0}, text = {0}, bytes = {0};
    rt_buf_puts(&added, kept.len && kept.at[kept.len - 1] != '\n' ? "\n" : "");
    for (size_t i = 0; i < book->added.count; i++) {
        rt_buf_puts(&added, kept.len || i ? "---\nrule: " : "rule: ");
        rt_yaml_write_text(&added, book->added.entries[i].key);
        rt_buf_printf(&added, "\ncases:\n%s", (const char *)book->added.entries[i].value);
    }
    bool has_crlf = rt_str_contains(kept, RT_STR("\r\n"));
    rt_buf_add(&text, kept);
    for (size_t i = 0; i < added.len; i++) {
        rt_buf_puts(&text, has_crlf && added.at[i] == '\n' ? "\r" : "");
        rt_buf_putc(&text, added.at[i]);
    }
    rt_buf_free(&added);
    rt_encoding_encode(book->file ? book->file->encoding : (rt_encoding){0}, rt_buf_str(&text),
                       &bytes);
    bool ok = rt_file_write(book->path, rt_buf_str(&bytes), err);
    rt_buf_free(&text);
    rt_buf_free(&bytes);
    return ok;
}

static rt_value *matcher(rt_arena *arena, const char *name, const rt_value *argument)
{
    rt_doc doc = rt_doc_new(arena);
    rt_doc_value(doc, name, argument);
    return doc.value;
}

static bool is_container(const rt_value *value)
{
    return value->type == RT_MAP || value->type == RT_LIST;
}

/* A pattern that the whole of `old` matches, and `new` does not. It names only what differs between
 * them as the lens sees them: `seen` is the part of `old` that it keeps, and may be NULL. */
static const rt_value *tell_apart(rt_arena *arena, const rt_value *old, const rt_value *seen,
                                  const rt_value *new)
{
    if (!old)
        return matcher(arena, "$absent", rt_value_bool(arena, true));
    if (!seen || seen->type != old->type)
        return matcher(arena, "$absent", rt_value_bool(arena, false));
    if (!is_container(old))
        return old;
    rt_value *pattern = rt_value_new(arena, old->type);
    bool in_step = rt_length(new) == rt_length(seen);
    RT_EACH (item, old)
        rt_list_add(arena, pattern,
                    tell_apart(arena, item, rt_item(seen, item_at),
                               in_step ? rt_item(new, item_at) : NULL));
    size_t added = new &&new->type == RT_MAP ? new->count : 0;
    for (size_t i = 0; old->type == RT_MAP && i < seen->count + added; i++) {
        rt_str key = i < seen->count ? seen->members[i].key : new->members[i - seen->count].key;
        if (rt_value_equal(rt_map_get(seen, key), rt_map_get(new, key)))
            continue;
        if (key.len && key.at[0] == '$')
            return matcher(arena, "$literal", old);
        rt_map_put(
            arena, pattern, key,
            tell_apart(arena, rt_map_get(old, key), rt_map_get(seen, key), rt_map_get(new, key)));
    }
    return pattern;
}

/* What to expect of the last step, or NULL if the old side has no outcome there. */
static const rt_value *expectation(const draft *d)
{
    const rt_value *old = rt_steps_at(d->difference.steps[RT_BEFORE], d->last_step).outcome;
    const rt_value *new = rt_steps_at(d->difference.steps[RT_AFTER], d->last_step).outcome;
    if (!old)
        return NULL;
    bool by_fields = d->difference.kind == RT_OUTCOME && new;
    return tell_apart(d->arena, old, rt_fields_keep(d->arena, old, &d->fields),
                      by_fields ? rt_fields_keep(d->arena, new, &d->fields) : NULL);
}

static const rt_value *pins_of(rt_arena *arena, rt_step step)
{
    rt_value *pins = rt_value_new(arena, RT_MAP);
    for (size_t i = 0; i < step.draw_count; i++) {
        const rt_draw *draw = &step.draws[i];
        if (draw->n == 0)
            rt_map_put(arena, pins, draw->label, rt_value_new(arena, RT_LIST));
        rt_list_add(arena, (rt_value *)rt_map_get(pins, draw->label),
                    rt_value_int(arena, draw->value));
    }
    return pins;
}

static void write_line(rt_buf *out, const char *start, const char *key, const rt_value *pattern)
{
    rt_buf_printf(out, "%s%s: ", start, key);
    rt_yaml_write_pattern(out, pattern);
    rt_buf_putc(out, '\n');
}

static void write_claims(rt_buf *out, const draft *d, form kind, size_t at, const char *margin)
{
    rt_step step = rt_steps_at(d->difference.steps[RT_BEFORE], at);
    if (kind == ONLY_THESE_DICE || (kind == FORCED && step.draw_count))
        write_line(out, margin, kind == FORCED ? "force" : "dice", pins_of(d->arena, step));
    if (at < d->last_step || kind == WITH_ODDS)
        return;
    const rt_value *expect = expectation(d);
    if (expect && expect->count)
        write_line(out, margin, "expect", expect);
    else if (!expect && d->group->example[RT_BEFORE].status == RT_REJECTED)
        rt_buf_printf(out, "%srejected: true\n", margin);
}

static void write_outcomes(rt_buf *out, const draft *d)
{
    rt_odds_options options = {.one_step = true, .step = d->last_step};
    const rt_value *expect = expectation(d);
    for (size_t i = 0; expect && i < expect->count; i++)
        rt_words_add_once(d->arena, &options.fields.only, expect->members[i].key);
    const rt_value *odds = rt_comparison_odds(
        d->comparison, RT_BEFORE, &d->group->example[RT_BEFORE].scenario, options, d->arena);
    if (rt_length(odds) < 2 || rt_length(odds) > MAX_OUTCOMES)
        return;
    rt_buf_puts(out, "    outcomes:\n");
    RT_EACH (outcome, odds) {
        const rt_value *fields = rt_item(rt_get(outcome, "steps"), 0);
        rt_buf_puts(out, "      - {expect: ");
        rt_yaml_write_pattern(out, tell_apart(d->arena, fields, fields, NULL));
        rt_buf_printf(out, ", chance: %.*s}\n", RT_FMT(rt_get_str(outcome, "chance")));
    }
}

static const char *write_case(const draft *d, form kind)
{
    rt_buf out = {0};
    const rt_value *steps = rt_get(d->input, "steps");
    rt_buf_printf(&out, "  - id: %s\n    basis: recorded\n    note: ", d->id);
    rt_yaml_write_text(&out, rt_str_of(d->title));
    rt_buf_puts(&out, "\n    given: ");
    rt_yaml_write(&out, rt_get(d->input, "given"));
    rt_buf_putc(&out, '\n');
    if (kind == ONE_SEED)
        rt_buf_printf(&out, "    seed: 0x%016" PRIx64 "\n",
                      d->group->example[RT_BEFORE].scenario.seed);
    if (d->last_step == 0 && rt_item(steps, 0)->count == 0) {
        write_claims(&out, d, kind, 0, "    ");
    } else {
        rt_buf_puts(&out, "    steps:\n");
        for (size_t i = 0; i <= d->last_step; i++) {
            rt_buf_puts(&out, "      - do: ");
            rt_yaml_write(&out, rt_item(steps, i));
            rt_buf_putc(&out, '\n');
            write_claims(&out, d, kind, i, "        ");
        }
    }
    if (kind == WITH_ODDS)
        write_outcomes(&out, d);
    return rt_buf_finish(&out, d->arena).at;
}

/* Sets `works` if the text is a case that passes on the old side, and fails on the new. */
static bool try_case(const draft *d, const char *text, bool *works, rt_error *err)
{
    rt_buf document = {0};
    rt_buf_puts(&document, "rule: ");
    rt_yaml_write_text(&document, d->group->rule);
    rt_buf_printf(&document, "\ncases:\n%s", text);
    rt_error no_case; /* a form that has nothing to expect is not even read */
    rt_suite suite = {0};
    const rt_yaml *file = rt_yaml_parse(d->arena, "", rt_buf_finish(&document, d->arena), &no_case);
    *works = file && rt_suite_read(&(rt_reading){d->arena, &no_case}, file->documents[0], &suite);
    for (int side = 0; side < 2 && *works; side++) {
        rt_pool *pool = d->comparison->request->sides[side].pool;
        rt_verdict verdict = {.golden = suite.cases}, *verdicts = &verdict;
        *works = !rt_pool_greeting(pool)->own_dice || !rt_case_forces_dice(suite.cases);
        if (*works && !rt_judge_all(pool, (rt_enumeration_limits){BUDGET, SAMPLES, 0}, &verdicts, 1,
                                    NULL, d->arena, err))
            return false;
        *works &= !verdict.nondeterministic &&
                  (side == RT_BEFORE ? verdict.status == RT_PASSED && verdict.exact
                                     : rt_case_status_fails(verdict.status));
    }
    return true;
}

/* Words from the title, and a digest of the example, so that saving it twice makes one case. */
static const char *make_id(const draft *d)
{
    const rt_trace *old = &d->group->example[RT_BEFORE];
    rt_buf id = {0};
    for (const char *at = d->group->fields.count ? d->group->fields.at[0]
                                                 : rt_difference_kind_names[d->group->kind];
         *at && id.len < SLUG_BYTES; at++) {
        char lower = (char)(*at | 0x20);
        if (lower >= 'a' && lower <= 'z')
            rt_buf_putc(&id, lower);
        else if (id.len && id.at[id.len - 1] != '-')
            rt_buf_putc(&id, '-');
    }
    uint64_t digest = rt_digest(old->scenario.given) + 3 * rt_digest(old->scenario.steps) +
                      5 * rt_digest(old->played) + 7 * rt_digest(d->group->key);
    rt_buf_printf(&id, "%s%06" PRIx64,
                  id.len == 0                ? "case-"
                  : id.at[id.len - 1] == '-' ? ""
                                             : "-",
                  digest >> 40);
    return rt_buf_finish(&id, d->arena).at;
}

bool rt_comparison_save_case(rt_comparison *comparison, const rt_group *group, rt_doc doc,
                             rt_error *err)
{
    rt_casebook *book = comparison->request->casebook;
    rt_arena *arena = doc.arena;
    const rt_trace *old = &group->example[RT_BEFORE];
    draft d = {comparison, arena, group, rt_scenario_input(arena, &old->scenario),
               .title = rt_group_title(arena, group)};
    rt_comparison_examine(comparison, arena, group, &d.difference);
    const rt_diff *request = comparison->request;
    d.fields = request->allowance ? rt_allowance_narrow(request->allowance, arena,
                                                        request->compare_options, &old->scenario)
                                        .fields
                                  : request->compare_options.fields;
    size_t finished = rt_steps_finished(d.difference.steps[RT_BEFORE]);
    bool faults = group->kind == RT_CRASH || group->kind == RT_TIMEOUT;
    d.last_step = faults ? finished - (finished && old->status == RT_OK) : d.difference.step;
    d.id = make_id(&d);

    const char *name = rt_format(arena, "%s/%s", group->rule.at, d.id);
    bool works = rt_table_get(&book->existing.by_name, rt_str_of(name)) != NULL;
    for (form kind = EVERY_ROLL; kind < FORMS && !works && !rt_trace_is_fault(old); kind++) {
        const char *text = write_case(&d, kind);
        if (!try_case(&d, text, &works, err))
            return false;
        if (works) {
            rt_table_entry *cases = rt_table_put(&book->added, group->rule);
            cases->value = (void *)rt_format(arena, "%s%s",
                                             cases->value ? (const char *)cases->value : "", text);
        }
    }
    rt_doc_value(doc, "saved_as", works ? rt_value_text(arena, rt_str_of(name)) : NULL);
    return true;
}
