/* An entry names its engine by the name in its greeting, which stays the same when the command
 * that starts it does not. It names its case's file too, which tells a case that is gone from one
 * that merely was not loaded. */
#include "jobs/check/known.h"

#include "os/files.h"
#include "wording/contrast.h"

RT_MUST_USE static bool read_entry(rt_reading *in, const rt_node *node, rt_known_entry *entry)
{
    *entry = (rt_known_entry){.node = node};
    if (!rt_node_check_keys(in, node, "a known failure",
                            "case! failure! reason! engine edition file") ||
        !rt_node_name(in, rt_node_get(node, "case"), "case", &entry->name) ||
        !rt_node_text(in, rt_node_get(node, "engine"), "engine", &entry->engine) ||
        !rt_node_name(in, rt_node_get(node, "edition"), "edition", &entry->edition) ||
        !rt_node_name(in, rt_node_get(node, "file"), "file", &entry->file) ||
        !rt_node_text(in, rt_node_get(node, "failure"), "failure", &entry->failure) ||
        !rt_node_text(in, rt_node_get(node, "reason"), "reason", &entry->reason))
        return false;
    return entry->reason.len ||
           rt_node_fail(rt_node_get(node, "reason"), in->err, "say why this failure is accepted");
}

bool rt_known_load(rt_reading *in, const char *path, rt_known *known)
{
    const rt_node *list = rt_node_load_list(in, path, "known-failures", "a file of known failures");
    *known = (rt_known){.path = path};
    for (size_t i = 0; list && i < list->count; i++)
        if (!read_entry(in, list->pairs[i].value, RT_PUSH(in->arena, known->entries, known->count)))
            return false;
    return list != NULL;
}

static bool names_engine(const rt_known_entry *entry, const rt_check *check, size_t engine)
{
    return entry->engine.len == 0 || rt_str_is(entry->engine, check->engines[engine].label) ||
           rt_str_equal(entry->engine, check->greetings[engine]->name);
}

/* What a check covered, by name, so that no entry needs a search through it. */
typedef struct {
    const rt_check *check;
    rt_table rows;  /* of row_list, by case */
    rt_table files; /* by real path */
    rt_table rules;
} coverage;

typedef RT_ARRAY(rt_check_row *) row_list;

static coverage coverage_of(const rt_check *check)
{
    rt_arena *arena = check->arena;
    coverage self = {check, {.arena = arena}, {.arena = arena}, {.arena = arena}};
    for (size_t i = 0; i < check->row_count; i++) {
        rt_table_entry *slot = rt_table_put(&self.rows, check->rows[i].verdict.golden->name);
        row_list *rows = slot->value = slot->value ? slot->value : RT_NEW(arena, row_list, 1);
        *RT_PUSH(arena, rows->at, rows->count) = &check->rows[i];
    }
    for (size_t i = 0; i < check->suite->files.count; i++)
        rt_table_put(&self.files, rt_str_of(rt_path_real(arena, check->suite->files.at[i]->path)))
            ->value = arena;
    for (size_t i = 0; i < check->suite->count; i++)
        rt_table_put(&self.rules, check->suite->cases[i].rule)->value = arena;
    return self;
}

static row_list rows_of(const coverage *covered, rt_str name)
{
    const row_list *rows = rt_table_get(&covered->rows, name);
    return rows ? *rows : (row_list){0};
}

static row_list rows_about(const coverage *covered, const rt_known_entry *entry)
{
    row_list all = rows_of(covered, entry->name), about = {0};
    for (size_t i = 0; i < all.count; i++) {
        rt_check_row *row = all.at[i];
        if (row->verdict.status != RT_SKIPPED && names_engine(entry, covered->check, row->engine) &&
            (entry->edition.len == 0 || rt_str_equal(entry->edition, row->edition)))
            *RT_PUSH(covered->check->arena, about.at, about.count) = row;
    }
    return about;
}

static bool is_gone(const rt_known *known, const rt_known_entry *entry, const coverage *covered)
{
    const rt_check *check = covered->check;
    rt_arena *arena = check->arena;
    bool engine_ran = false;
    for (size_t i = 0; i < check->engine_count; i++)
        engine_ran |= names_engine(entry, check, i);
    if (!engine_ran || rt_table_get(&check->suite->by_name, entry->name) ||
        !rt_check_selects(check, entry->name))
        return false;
    if (entry->file.len) {
        const char *file = rt_path_real(
            arena, rt_path_join(arena, rt_path_folder(arena, known->path), entry->file.at));
        return !file || rt_table_get(&covered->files, rt_str_of(file));
    }
    for (size_t i = 0; i < entry->name.len; i++)
        if (entry->name.at[i] == '/' && rt_table_get(&covered->rules, (rt_str){entry->name.at, i}))
            return true;
    return false;
}

static void add_stale(rt_check *check, const rt_known_entry *entry, const char *how)
{
    rt_problem *problem =
        rt_problems_add(check->arena, &check->problems,
                        "the known failure %s %s\nedit its entry, or add --update-known-failures",
                        entry->name.at, how);
    problem->case_name = entry->name;
    if (entry->node) {
        problem->file = entry->node->file->path;
        problem->line = entry->node->line;
    }
}

void rt_known_apply(rt_known *known, rt_check *check)
{
    const coverage covered = known->count ? coverage_of(check) : (coverage){0};
    for (size_t i = 0; i < known->count; i++) {
        const rt_known_entry *entry = &known->entries[i];
        if (is_gone(known, entry, &covered))
            add_stale(check, entry, "is gone: there is no such case");
        row_list rows = rows_about(&covered, entry);
        for (size_t k = 0; k < rows.count; k++) {
            rt_check_row *row = rows.at[k];
            if (row->verdict.status == RT_PASSED) {
                add_stale(check, entry, "now passes");
            } else if (!rt_str_is(entry->failure, row->verdict.failure)) {
                rt_contrast failures = rt_contrast_texts(check->arena, entry->failure,
                                                         rt_str_of(row->verdict.failure), SIZE_MAX);
                add_stale(check, entry,
                          rt_format(check->arena, "now fails differently\nwas: %s\nnow: %s",
                                    failures.first, failures.second));
            } else {
                row->verdict.status = RT_KNOWN;
                row->reason = entry->reason.at;
            }
        }
    }
}

/* The name in the greeting, unless another engine of this check has the same and could be meant. */
static rt_str engine_name(const coverage *covered, const rt_check_row *row)
{
    const rt_check *check = covered->check;
    row_list rows = rows_of(covered, row->verdict.golden->name);
    rt_str name = check->greetings[row->engine]->name;
    for (size_t i = 0; i < rows.count; i++) {
        const rt_check_row *other = rows.at[i];
        if (other->verdict.golden == row->verdict.golden && other != row &&
            rt_str_equal(other->edition, row->edition) &&
            rt_str_equal(name, check->greetings[other->engine]->name))
            return rt_str_of(check->engines[row->engine].label);
    }
    return name;
}

/* From each file's path to that from the folder of the known failures. It lacks the references. */
static rt_table relative_paths(const rt_known *known, const rt_check *check)
{
    rt_arena *arena = check->arena;
    rt_table paths = {.arena = arena};
    const char *folder = rt_path_real(arena, rt_path_folder(arena, known->path));
    for (size_t i = 0; folder && i < check->suite->files.count; i++) {
        const char *path = check->suite->files.at[i]->path, *file = rt_path_real(arena, path);
        if (file && !rt_path_is_reference(arena, file))
            rt_table_put(&paths, rt_str_of(path))->value =
                (void *)rt_path_relative(arena, folder, file);
    }
    return paths;
}

static rt_known_entry entry_for(const rt_table *paths, const coverage *covered,
                                const rt_check_row *row, rt_str reason)
{
    const char *file = rt_table_get(paths, rt_str_of(row->verdict.golden->node->file->path));
    return (rt_known_entry){.name = row->verdict.golden->name,
                            .engine = engine_name(covered, row),
                            .edition = row->edition,
                            .file = rt_str_of(file ? file : ""),
                            .failure = rt_str_of(row->verdict.failure),
                            .reason = reason};
}

static void write_entry(rt_buf *out, const rt_known_entry *entry)
{
    const struct {
        const char *start;
        rt_str text;
    } lines[] = {{"  - case: ", entry->name},       {"    engine: ", entry->engine},
                 {"    edition: ", entry->edition}, {"    file: ", entry->file},
                 {"    failure: ", entry->failure}, {"    reason: ", entry->reason}};
    for (size_t i = 0; i < RT_COUNT(lines); i++) {
        if (lines[i].text.len || strstr(lines[i].start, "failure")) {
            rt_buf_puts(out, lines[i].start);
            rt_yaml_write_text(out, lines[i].text);
            rt_buf_putc(out, '\n');
        }
    }
}

bool rt_known_update(rt_known *known, const rt_check *check, const char *reason, rt_error *err)
{
    rt_known fresh = {.path = known->path};
    const coverage covered = coverage_of(check);
    const rt_table paths = relative_paths(known, check);
    rt_str *reasons = RT_NEW(check->arena, rt_str, check->row_count);
    for (size_t i = 0; i < check->row_count; i++)
        reasons[i] = rt_str_of(reason ? reason : "not explained yet");
    for (size_t i = 0; i < known->count; i++) {
        row_list rows = rows_about(&covered, &known->entries[i]);
        for (size_t k = 0; k < rows.count; k++)
            reasons[rows.at[k] - check->rows] = known->entries[i].reason;
        if (rows.count == 0 && !is_gone(known, &known->entries[i], &covered))
            *RT_PUSH(check->arena, fresh.entries, fresh.count) = known->entries[i];
    }
    for (size_t i = 0; i < check->row_count; i++)
        if (rt_case_status_fails(check->rows[i].verdict.status) &&
            !check->rows[i].verdict.nondeterministic)
            *RT_PUSH(check->arena, fresh.entries, fresh.count) =
                entry_for(&paths, &covered, &check->rows[i], reasons[i]);
    *known = fresh;

    rt_buf text = {0};
    rt_buf_printf(
        &text,
        "# Cases that are allowed to fail, each in just this way. Give each one's reason.\n"
        "known-failures:%s\n",
        known->count ? "" : " []");
    for (size_t i = 0; i < known->count; i++)
        write_entry(&text, &known->entries[i]);
    bool ok = rt_file_write(known->path, rt_buf_str(&text), err);
    rt_buf_free(&text);
    return ok;
}
