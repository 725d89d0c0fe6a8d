/* A file looks meant for us by its name, or by a header or keys of ours near its start. */
#include "input/stray.h"

#include "input/sheet/sheet.h"
#include "os/files.h"

bool rt_file_read_start(const char *path, rt_buf *start, rt_error *err)
{
    if (rt_file_size(path) == 0)
        return true;
    rt_input *input = rt_input_open(path, err);
    bool ok = input && rt_input_read(input, start, err);
    rt_input_close(input);
    return ok;
}

static bool matches_any(rt_arena *arena, const char *name, const char *globs)
{
    rt_words each = rt_words_split(arena, rt_str_of(globs), ' ');
    for (size_t i = 0; i < each.count; i++)
        if (rt_glob_match(rt_str_of(each.at[i]), rt_str_of(name)))
            return true;
    return false;
}

static bool has_key(rt_arena *arena, rt_str text, const char *key)
{
    return rt_str_contains(text, rt_str_of(rt_format(arena, "%s:", key))) ||
           rt_str_contains(text, rt_str_of(rt_format(arena, "\"%s\"", key)));
}

static bool has_our_keys(rt_arena *arena, rt_str start)
{
    rt_buf bytes = {0};
    rt_encoding encoding;
    rt_error broken;
    bool has_text = rt_encoding_decode("", start, &encoding, &bytes, &broken) || bytes.len;
    rt_str text = rt_buf_str(&bytes);
    bool found = has_text && has_key(arena, text, "rule") &&
                 (has_key(arena, text, "cases") || has_key(arena, text, "scenarios"));
    rt_buf_free(&bytes);
    return found;
}

static const char *advice_for_tables(rt_arena *arena, const char *name, rt_str start)
{
    if (matches_any(arena, name, "*.xlsx *.xlsm *.xlsb *.xls *.ods *.fods *.numbers *.gsheet"))
        return "a spreadsheet must be saved as CSV, in UTF-8";
    if (!has_our_keys(arena, start) &&
        (matches_any(arena, name, "*.csv.* *.tsv.*") || rt_sheet_has_cases(start)))
        return "a table's name must end in .csv or .tsv";
    return NULL;
}

bool rt_stray_check(rt_arena *arena, const char *path, rt_str bytes, rt_error *err)
{
    const char *name = rt_lower_case(arena, rt_str_of(rt_path_name(path)));
    const char *advice = advice_for_tables(arena, name, bytes);
    return !advice || rt_bad_input(err, "%s: %s", path, advice);
}

const char *rt_stray_advice(rt_arena *arena, const char *path, rt_str start)
{
    const char *name = rt_lower_case(arena, rt_str_of(rt_path_name(path)));
    if (matches_any(arena, name, "~$* *~ #*# *.md *.rst *.html ruletrace.y*"))
        return NULL; /* what editors leave, and pages that may quote a case */
    if (rt_sheet_is_named(name))
        return "it has no expect. column";
    const char *advice = advice_for_tables(arena, name, start);
    if (advice)
        return advice;
    if (matches_any(arena, name, "*.yaml?* *.yml?* *.json?* *.ndjson *.toml") ||
        has_our_keys(arena, start))
        return "only .yaml, .yml, .json, .csv and .tsv files are";
    return NULL;
}
