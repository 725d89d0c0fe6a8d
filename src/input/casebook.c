/* New cases go after the old text, in its encoding and with its line ends. */
#include "input/casebook.h"

#include "input/sheet/sheet.h"
#include "os/files.h"

bool rt_casebook_open(rt_reading *in, const char *path, rt_casebook *book)
{
    *book = (rt_casebook){.path = path, .added.arena = in->arena};
    if (rt_sheet_is_named(path))
        return rt_bad_input(in->err, "--save-cases writes YAML, and %s would be read as a table",
                            path);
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
