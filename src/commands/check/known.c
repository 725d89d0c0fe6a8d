/* An entry names its engine by the name in its greeting, which stays the same when the command
 * that starts it does not. It names its case's file too, which tells a case that is gone from one
 * that merely was not loaded. */
#include "commands/check/known.h"

#include "os/files.h"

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

static bool is_about(const rt_known_entry *entry, const rt_check *check, const rt_check_row *row)
{
    return rt_str_equal(entry->name, row->verdict.golden->name) &&
           row->verdict.status != RT_SKIPPED && names_engine(entry, check, row->engine) &&
           (entry->edition.len == 0 || rt_str_equal(entry->edition, row->edition));
}

static bool was_loaded(const rt_check *check, const char *real_path)
{
    for (size_t i = 0; i < check->suite->files.count; i++)
        if (rt_str_is(rt_str_of(rt_path_real(check->arena, check->suite->files.at[i]->path)),
                      real_path))
            return true;
    return false;
}

static bool is_gone(const rt_known *known, const rt_known_entry *entry, const rt_check *check)
{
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
        return !file || was_loaded(check, file);
    }
    for (size_t i = 0; i < check->suite->count; i++) {
        rt_str rule = check->suite->cases[i].rule;
        if (strncmp(entry->name.at, rule.at, rule.len) == 0 && entry->name.at[rule.len] == '/')
            return true;
    }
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
    for (size_t i = 0; i < known->count; i++) {
        const rt_known_entry *entry = &known->entries[i];
        if (is_gone(known, entry, check))
            add_stale(check, entry, "is gone: there is no such case");
        for (size_t k = 0; k < check->row_count; k++) {
            rt_check_row *row = &check->rows[k];
            if (!is_about(entry, check, row))
                continue;
            if (row->verdict.status == RT_PASSED) {
                add_stale(check, entry, "now passes");
            } else if (!rt_str_is(entry->failure, row->verdict.failure)) {
                add_stale(check, entry,
                          rt_format(check->arena, "now fails differently\nwas: %s\nnow: %s",
                                    entry->failure.at, row->verdict.failure));
            } else {
                row->verdict.status = RT_KNOWN;
                row->reason = entry->reason.at;
            }
        }
    }
}

/* The name in the greeting, unless another engine of this check has the same and could be meant. */
static rt_str engine_name(const rt_check *check, const rt_check_row *row)
{
    rt_str name = check->greetings[row->engine]->name;
    for (size_t i = 0; i < check->row_count; i++) {
        const rt_check_row *other = &check->rows[i];
        if (other->verdict.golden == row->verdict.golden && other != row &&
            rt_str_equal(other->edition, row->edition) &&
            rt_str_equal(name, check->greetings[other->engine]->name))
            return rt_str_of(check->engines[row->engine].label);
    }
    return name;
}

static rt_known_entry entry_for(const rt_known *known, const rt_check *check,
                                const rt_check_row *row, const char *reason)
{
    rt_arena *arena = check->arena;
    const char *folder = rt_path_real(arena, rt_path_folder(arena, known->path));
    const char *file = rt_path_real(arena, row->verdict.golden->node->file->path);
    rt_known_entry entry = {.name = row->verdict.golden->name,
                            .engine = engine_name(check, row),
                            .edition = row->edition,
                            .failure = rt_str_of(row->verdict.failure),
                            .reason = rt_str_of(reason ? reason : "not explained yet")};
    if (folder && file && !rt_path_is_reference(arena, file))
        entry.file = rt_str_of(rt_path_relative(arena, folder, file));
    for (size_t i = 0; i < known->count; i++)
        if (is_about(&known->entries[i], check, row))
            entry.reason = known->entries[i].reason;
    return entry;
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
    for (size_t i = 0; i < known->count; i++) {
        bool covered = is_gone(known, &known->entries[i], check);
        for (size_t k = 0; k < check->row_count && !covered; k++)
            covered = is_about(&known->entries[i], check, &check->rows[k]);
        if (!covered)
            *RT_PUSH(check->arena, fresh.entries, fresh.count) = known->entries[i];
    }
    for (size_t i = 0; i < check->row_count; i++)
        if (rt_case_status_fails(check->rows[i].verdict.status) &&
            !check->rows[i].verdict.nondeterministic)
            *RT_PUSH(check->arena, fresh.entries, fresh.count) =
                entry_for(known, check, &check->rows[i], reason);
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
