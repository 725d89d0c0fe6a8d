/* The build tree and an installation have the same layout, and either may be moved:
 *
 *     bin/ruletrace   libexec/ruletrace/RULE   share/ruletrace/{golden,corpus}/RULE/
 *
 * The reference rules are whatever is found there. */
#include "input/paths.h"

#include "core/nearest.h"
#include "core/table.h"
#include "input/sheet/sheet.h"
#include "input/stray.h"
#include "os/files.h"
#include "os/process.h"
#include "os/system.h"

static const char *installed(rt_arena *arena, const char *path)
{
    return rt_path_join(arena, rt_path_folder(arena, rt_path_folder(arena, rt_program_path(arena))),
                        path);
}

bool rt_path_is_reference(rt_arena *arena, const char *real_path)
{
    const char *folder = installed(arena, "share/ruletrace/");
    return strncmp(real_path, folder, strlen(folder)) == 0;
}

static bool any_name(const char *name)
{
    return name != NULL;
}

/* The path of the rule's engine. */
RT_MUST_USE static const char *find_reference(rt_arena *arena, rt_str rule, rt_error *err)
{
    const char *folder = installed(arena, "libexec/ruletrace");
    rt_words engines = {0}, rules = {0};
    if (!rt_folder_search(arena, folder, any_name, &engines, err)) {
        rt_error_prefix(err, "the reference rules are not installed: ");
        return NULL;
    }
    rt_nearest nearest = {.wrong = rule};
    for (size_t i = 0; i < engines.count; i++) {
        const char *file = rt_path_name(engines.at[i]);
        const char *name = rt_format(arena, "%.*s", (int)strcspn(file, "."), file);
        if (rt_str_is(rule, name))
            return engines.at[i];
        rt_nearest_offer(&nearest, rt_str_of(name));
        rt_words_add(arena, &rules, name);
    }
    rt_error_set(err, RT_ERROR_INPUT, "there is no reference rule \"%.*s\"%s; there are: %s",
                 RT_FMT(rule), rt_nearest_hint(&nearest, arena), rt_words_join(arena, rules, ", "));
    return NULL;
}

const char *rt_reference_command(rt_arena *arena, const char *reference, rt_error *err)
{
    size_t rule_len = strcspn(reference, "@");
    const char *engine = find_reference(arena, (rt_str){reference, rule_len}, err);
    if (!engine)
        return NULL;
    return rt_format(arena, "%s%s %s", RT_ON_WINDOWS ? "" : "exec ",
                     rt_command_quote(arena, rt_path_for_shell(arena, engine)),
                     reference[rule_len] ? rt_command_quote(arena, reference + rule_len + 1) : "");
}

static bool is_spec_name(const char *name)
{
    rt_arena arena = {0};
    const char *lower = rt_lower_case(&arena, rt_str_of(name)), *dot = strrchr(lower, '.');
    bool is_spec = dot && strncmp(lower, "ruletrace.y", strlen("ruletrace.y")) != 0 &&
                   (!strcmp(dot, ".yaml") || !strcmp(dot, ".yml") || !strcmp(dot, ".json"));
    rt_arena_free(&arena);
    return is_spec;
}

/* Files of these kinds are often kept among the cases. */
static bool is_other_kind(const rt_yaml *file)
{
    const rt_node *root = file->document_count ? file->documents[0] : NULL;
    return !rt_node_get(root, "rule") &&
           (rt_node_get(root, "known-failures") || rt_node_get(root, "allow"));
}

const rt_yaml *rt_file_parse(rt_arena *arena, const char *path, rt_str bytes, rt_error *err)
{
    return rt_sheet_is_named(path) ? rt_sheet_parse(arena, path, bytes, false, err)
                                   : rt_yaml_parse(arena, path, bytes, err);
}

/* Adds a file of a folder to those `wanted`, or else to the notes if it looks meant for us. */
RT_MUST_USE static bool sort_file(rt_reading *in, const char *path, rt_words *wanted,
                                  rt_words *notes)
{
    if (is_spec_name(rt_path_name(path))) {
        rt_words_add(in->arena, wanted, path);
        return true;
    }
    rt_buf start = {0};
    const char *advice = NULL;
    bool ok = rt_file_read_start(path, &start, in->err) || !rt_sheet_is_named(path);
    if (rt_sheet_is_named(path) && rt_sheet_has_cases(rt_buf_str(&start)))
        rt_words_add(in->arena, wanted, path);
    else if ((advice = rt_stray_advice(in->arena, path, rt_buf_str(&start))))
        rt_words_add(in->arena, notes, rt_format(in->arena, "%s was not read: %s", path, advice));
    rt_buf_free(&start);
    return ok;
}

RT_MUST_USE static bool list_folder(rt_reading *in, const char *folder, rt_words *wanted,
                                    rt_words *notes)
{
    rt_words all = {0};
    if (!rt_folder_search(in->arena, folder, any_name, &all, in->err))
        return false;
    for (size_t i = 0; i < all.count; i++)
        if (!sort_file(in, all.at[i], wanted, notes))
            return false;
    return wanted->count ||
           rt_bad_input(in->err,
                        "%s: this folder has no .yaml, .yml or .json files, and no table "
                        "of cases%s%s",
                        folder, notes->count ? "\n" : "", rt_words_join(in->arena, *notes, "\n"));
}

RT_MUST_USE static const rt_yaml *load_file(rt_reading *in, const char *path)
{
    rt_buf bytes = {0};
    const rt_yaml *file = NULL;
    if (rt_file_read(path, RT_MAX_FILE_BYTES, &bytes, in->err) &&
        (rt_sheet_is_named(path) || is_spec_name(rt_path_name(path)) ||
         rt_stray_check(in->arena, path, rt_buf_str(&bytes), in->err)))
        file = rt_file_parse(in->arena, path, rt_buf_str(&bytes), in->err);
    rt_buf_free(&bytes);
    return file;
}

RT_MUST_USE static bool load_path(rt_reading *in, const char *path, rt_table *seen,
                                  rt_yaml_files *files)
{
    rt_words found = {0};
    bool is_folder = rt_path_is_folder(path);
    if (!is_folder)
        rt_words_add(in->arena, &found, path);
    else if (!list_folder(in, path, &found, &files->notes))
        return false;
    for (size_t i = 0; i < found.count; i++) {
        const char *real = rt_path_real(in->arena, found.at[i]);
        rt_table_entry *entry = rt_table_put(seen, rt_str_of(real ? real : found.at[i]));
        if (entry->value)
            continue;
        const rt_yaml *file = load_file(in, found.at[i]);
        if (!file)
            return false;
        entry->value = seen;
        if (!is_folder || !is_other_kind(file))
            *RT_PUSH(in->arena, files->at, files->count) = file;
    }
    return true;
}

bool rt_paths_load(rt_reading *in, rt_words paths, const char *kind, rt_yaml_files *files)
{
    rt_table seen = {.arena = in->arena};
    *files = (rt_yaml_files){0};
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.at[i];
        if (strncmp(path, "ref:", 4) == 0) {
            rt_str rule = {path + 4, strcspn(path + 4, "@")};
            if (!find_reference(in->arena, rule, in->err))
                return false;
            path = installed(in->arena,
                             rt_format(in->arena, "share/ruletrace/%s/%.*s", kind, RT_FMT(rule)));
        }
        if (!load_path(in, path, &seen, files))
            return false;
    }
    return true;
}
