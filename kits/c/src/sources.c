/* Finds the source files of a module that match the watch list, and their functions. */
#include "sources.h"

#include "core/json.h"

#ifdef RT_TELLS_LINES

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SOURCE_LINES = 1 << 22 }; /* only #line goes further, and each line takes memory */

/* ---- Files ---- */

const rt_value *rt_watch_read_list(rt_arena *arena, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    rt_buf text = {0};
    for (size_t got; (got = fread(rt_buf_room(&text, BUFSIZ), 1, BUFSIZ, file)) > 0;)
        text.len += got;
    fclose(file);
    const rt_value *entries = rt_json_parse(arena, rt_buf_finish(&text, arena));
    if (!rt_value_is(entries, RT_LIST))
        return NULL;
    rt_value *list = rt_value_new(arena, RT_MAP);
    for (uint32_t i = 0; i < entries->count; i++) {
        const rt_value *name = rt_map_get(entries->items[i], RT_STR("file"));
        if (!rt_value_is(name, RT_TEXT))
            return NULL;
        rt_value *entry = rt_value_copy(arena, entries->items[i]);
        rt_map_put(arena, entry, RT_STR("index"), rt_value_int(arena, i));
        rt_map_append(arena, list, rt_value_str(name), entry);
    }
    rt_map_sort(list);
    return list;
}

/* Returns its index, or -1 if no entry matches the path. */
static int64_t add_source(watcher *self, const char *path)
{
    const rt_value *entry = rt_map_get(self->list, rt_str_of(path));
    for (const char *end = path; !entry && (end = strchr(end, '/'));)
        entry = rt_map_get(self->list, rt_str_of(++end));
    if (!entry)
        return -1;
    const rt_value *all = rt_map_get(entry, RT_STR("all"));
    rt_source *source = RT_NEW(self->arena, rt_source, 1);
    *source = (rt_source){.path = rt_str_copy(self->arena, rt_str_of(path)).at,
                          .entry = (uint32_t)rt_map_get(entry, RT_STR("index"))->integer,
                          .ranges = rt_map_get(entry, RT_STR("lines")),
                          .wants_all = rt_value_is(all, RT_BOOL) && all->flag};
    *RT_PUSH(self->arena, self->watched.sources.at, self->watched.sources.count) = source;
    return (int64_t)self->watched.sources.count - 1;
}

static int64_t source_index(watcher *self, const char *path)
{
    const rt_value *known = rt_map_get(self->known, rt_str_of(path));
    if (known)
        return known->integer;
    char resolved[PATH_MAX];
    int64_t index = -1;
    if (realpath(path, resolved) && strcmp(path, resolved) != 0)
        index = source_index(self, resolved);
    else if (*path == '/')
        index = add_source(self, path);
    rt_map_put(&self->scratch, self->known, rt_str_copy(&self->scratch, rt_str_of(path)),
               rt_value_int(&self->scratch, index));
    return index;
}

static void add_unit(watcher *self, rt_arena *arena, const rt_unit *unit)
{
    rt_source **sources = RT_NEW(arena, rt_source *, unit->files.count);
    for (size_t i = 0; i < unit->files.count; i++) {
        int64_t index = source_index(self, unit->files.at[i]);
        sources[i] = index < 0 ? NULL : self->watched.sources.at[index];
    }
    self->watched.has_line_table |= unit->is_unoptimized && unit->rows.count > 0;
    RT_FOR_EACH (rt_line_row, row, unit->rows) {
        rt_source *source = sources[row->file];
        if (source && (!unit->is_unoptimized || row->line >= MAX_SOURCE_LINES)) {
            source->is_unseen = true;
        } else if (source) {
            source->line_count = RT_MAX(source->line_count, row->line + 1);
            *RT_PUSH(&self->scratch, self->rows.at, self->rows.count) = (source_row){
                .start = row->start, .size = row->size, .line = row->line, .source = source};
        }
    }
}

static int compare_rows(const void *a, const void *b)
{
    const source_row *left = a, *right = b;
    return (left->start > right->start) - (left->start < right->start);
}

static void read_units(watcher *self)
{
    rt_arena arena = {0};
    for (rt_str info = self->elf->info; info.len > 0; rt_arena_reset(&arena)) {
        rt_unit unit = rt_dwarf_take_unit(&arena, self->elf, &info);
        add_unit(self, &arena, &unit);
    }
    rt_arena_free(&arena);
    for (size_t i = 0; i < self->watched.sources.count; i++) {
        rt_source *source = self->watched.sources.at[i];
        source->lines = RT_NEW(self->arena, source_line, source->line_count);
    }
    if (self->rows.count)
        qsort(self->rows.at, self->rows.count, sizeof *self->rows.at, compare_rows);
}

/* ---- Functions ---- */

/* Any program that uses the C++ library has this. */
extern char *__cxa_demangle(const char *name, char *into, size_t *size, int *status)
    __attribute__((weak));

/* The name as it is written, without the parameters that C++ adds. */
static const char *plain_name(rt_arena *arena, const char *symbol)
{
    bool is_mangled = __cxa_demangle && strncmp(symbol, "_Z", 2) == 0;
    char *full = is_mangled ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *end = full ? strrchr(full, ')') : NULL;
    for (int depth = 1; end && depth > 0 && end > full;) {
        end--;
        depth += (*end == ')') - (*end == '(');
    }
    rt_str name = end ? (rt_str){full, (size_t)(end - full)} : rt_str_of(symbol);
    name = rt_str_copy(arena, name);
    free(full);
    return name.at;
}

static source_function *function_starting_at(watcher *self, const source_row *row)
{
    source_function **function = &row->source->lines[row->line].starts_here;
    if (!*function) {
        *function = RT_NEW(self->arena, source_function, 1);
        (*function)->name = plain_name(self->arena, row->symbol->name);
    }
    return *function;
}

/* Gives each row its function, and drops the rows of code that the linker dropped. A function's
 * closing brace is no code either, if it only returns. */
static void find_functions(watcher *self)
{
    const rt_elf *elf = self->elf;
    size_t next = 0, kept = 0;
    for (size_t i = 0; i < elf->functions.count; i++) {
        const rt_symbol *symbol = &elf->functions.at[i];
        source_row first = {0};
        for (; next < self->rows.count && self->rows.at[next].start < symbol->start + symbol->size;
             next++) {
            source_row row = self->rows.at[next];
            row.symbol = symbol;
            if (row.start < symbol->start)
                continue;
            if (row.start == symbol->start)
                first = row;
            if (first.source && row.source == first.source && row.line >= first.line) {
                row.function = function_starting_at(self, &first);
                row.function->last = RT_MAX(row.function->last, row.line);
            }
            size_t size = RT_MIN(row.size, symbol->start + symbol->size - row.start);
            if (!rt_x86_is_epilogue((rt_str){rt_at_address(row.start), size}))
                self->rows.at[kept++] = row;
        }
    }
    self->rows.count = kept;
}

void rt_sources_read(watcher *self)
{
    self->known = rt_value_new(&self->scratch, RT_MAP);
    read_units(self);
    find_functions(self);
}

#endif
