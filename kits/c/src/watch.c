/* Chooses the lines of a module that the watch list asks for, and gives each a flag.
 *
 * A file is watched wholly as asked, or not at all. If any of that code is optimized or cannot be
 * patched, the file is only reported as loaded, so that no statement seems to have no code. */
#include "sources.h"

#include "core/json.h"

#ifdef RT_TELLS_LINES

/* ---- Functions ---- */

static void choose_functions(rt_source *source)
{
    for (size_t i = 0; rt_value_is(source->ranges, RT_LIST) && i < source->ranges->count; i++) {
        const rt_value *range = source->ranges->items[i];
        if (!rt_value_is(range, RT_LIST) || range->count != 2)
            continue;
        size_t first = (size_t)range->items[0]->integer, last = (size_t)range->items[1]->integer;
        for (size_t line = first; line <= last && line < source->line_count; line++)
            source->lines[line].is_asked_for = true;
    }
    source_function *innermost = NULL;
    for (size_t line = 0; line < source->line_count; line++) {
        while (innermost && innermost->last < line)
            innermost = innermost->outer;
        if (source->lines[line].starts_here) {
            source->lines[line].starts_here->outer = innermost;
            innermost = source->lines[line].starts_here;
        }
        if (innermost && source->lines[line].is_asked_for)
            innermost->is_asked_for = true;
    }
}

static watch_level level_of(const rt_source *source, const source_function *function)
{
    if (!function || source->is_unseen)
        return UNWATCHED;
    return function->is_asked_for ? BY_STEP : source->wants_all ? BY_GAME : UNWATCHED;
}

/* ---- Flags ---- */

/* Returns how many lines are watched. */
static size_t choose_lines(watcher *self)
{
    size_t count = 0;
    for (size_t i = 0; i < self->watched.sources.count; i++)
        choose_functions(self->watched.sources.at[i]);
    RT_FOR_EACH (source_row, row, self->rows) {
        source_line *line = &row->source->lines[row->line];
        watch_level level = level_of(row->source, row->function);
        count += level != UNWATCHED && line->level == UNWATCHED;
        line->level = RT_MAX(line->level, level);
    }
    return count;
}

static void give_flags(rt_watched *watched, watch_level level)
{
    for (size_t i = 0; i < watched->sources.count; i++) {
        rt_source *source = watched->sources.at[i];
        for (size_t line = 0; line < source->line_count; line++)
            if (source->lines[line].level == level)
                source->lines[line].flag = &watched->flags[watched->count++];
    }
    while (watched->count % RT_FLAGS_PER_WORD)
        watched->count++;
}

static void name_flags(rt_watched *watched, const rt_source *source)
{
    for (size_t line = 0; !source->is_unseen && line < source->line_count; line++) {
        if (!source->lines[line].flag)
            continue;
        rt_flag_name *name = &watched->names[source->lines[line].flag - watched->flags];
        name->entry = source->entry;
        rt_numeral_set(&name->entry_text, ',', source->entry);
        rt_numeral_set(&name->line_text, ',', (uint32_t)line);
    }
}

/* Drops the other rows, and returns the size of the functions that have the rest. A lambda's line
 * has not run when only the function around it has. */
static size_t keep_watched_rows(watcher *self)
{
    size_t kept = 0, size = 0;
    RT_FOR_EACH (source_row, row, self->rows) {
        if (row->source->lines[row->line].level == UNWATCHED ||
            (row->function && level_of(row->source, row->function) == UNWATCHED))
            continue;
        if (kept == 0 || self->rows.at[kept - 1].symbol != row->symbol)
            size += row->symbol->size;
        self->rows.at[kept++] = *row;
    }
    self->rows.count = kept;
    return size;
}

/* Takes those of a function off the rising list. */
static rt_addresses take_pads(rt_addresses *pads, const rt_symbol *function)
{
    rt_addresses taken = {0};
    for (; pads->count > 0 && *pads->at < function->start + function->size;
         pads->at++, pads->count--)
        if (*pads->at >= function->start && taken.count++ == 0)
            taken.at = pads->at;
    return taken;
}

/* With no memory for `copies`, every function fails. */
static void install_probes(watcher *self, uint8_t *copies, rt_addresses pads)
{
    rt_arena arena = {0};
    const source_row *rows = self->rows.at;
    for (size_t first = 0, end = 0; first < self->rows.count; first = end, rt_arena_reset(&arena)) {
        rt_probed_function function = {.code = *rows[first].symbol};
        function.landing_pads = take_pads(&pads, &function.code);
        for (; end < self->rows.count && rows[end].symbol == rows[first].symbol; end++)
            *RT_PUSH(&arena, function.probes.at, function.probes.count) =
                (rt_probe){rows[end].start, rows[end].source->lines[rows[end].line].flag};
        if (!copies || !rt_probe_install(&arena, &function, &copies))
            for (size_t i = first; i < end; i++)
                rows[i].source->is_unseen = true;
    }
    rt_arena_free(&arena);
}

static void watch_lines(watcher *self, size_t count)
{
    rt_watched *watched = &self->watched;
    size_t code_size = keep_watched_rows(self);
    uintptr_t near = self->rows.at[0].start;
    rt_addresses pads = {0};
    uint8_t *copies = NULL;
    count += (size_t)2 * RT_FLAGS_PER_WORD; /* for the padding */
    watched->flags = rt_probe_map_flags(near, count);
    if (watched->flags && rt_landing_pads(&self->scratch, self->elf, &pads)) {
        copies = rt_probe_map_copies(near, code_size);
        give_flags(watched, BY_STEP);
        watched->step_count = watched->count;
        give_flags(watched, BY_GAME);
    }
    install_probes(self, copies, pads);
    watched->flags_snapshot = RT_NEW(self->arena, uint8_t, count);
    watched->names = RT_NEW(self->arena, rt_flag_name, count);
    for (size_t i = 0; i < watched->sources.count; i++)
        name_flags(watched, watched->sources.at[i]);
}

rt_watched rt_watch_module(rt_arena *arena, const rt_value *list, rt_elf *elf)
{
    watcher self = {.arena = arena, .list = list, .elf = elf};
    if (rt_elf_open(&self.scratch, elf)) {
        rt_sources_read(&self);
        size_t count = choose_lines(&self);
        if (count > 0)
            watch_lines(&self, count);
        rt_elf_close(elf);
    }
    rt_arena_free(&self.scratch);
    return self.watched;
}

/* ---- Describing ---- */

static void add_number(rt_arena *arena, rt_value *list, size_t number)
{
    rt_list_add(arena, list, rt_value_int(arena, (int64_t)number));
}

static rt_value *describe_source(rt_arena *arena, const rt_source *source)
{
    rt_value *item = rt_value_new(arena, RT_MAP), *functions = rt_value_new(arena, RT_LIST);
    rt_value *lines = rt_value_new(arena, RT_LIST), *loading = rt_value_new(arena, RT_LIST);
    for (size_t i = 0; !source->is_unseen && i < source->line_count; i++) {
        const source_line *line = &source->lines[i];
        if (level_of(source, line->starts_here) != UNWATCHED) {
            rt_value *function = rt_value_new(arena, RT_LIST);
            rt_list_add(arena, function, rt_value_text(arena, rt_str_of(line->starts_here->name)));
            add_number(arena, function, i);
            add_number(arena, function, line->starts_here->last);
            rt_list_add(arena, functions, function);
        }
        if (line->flag)
            add_number(arena, lines, i);
        if (line->flag && *line->flag)
            add_number(arena, loading, i);
    }
    rt_map_put(arena, item, RT_STR("file"), rt_value_int(arena, source->entry));
    rt_map_put(arena, item, RT_STR("path"), rt_value_text(arena, rt_str_of(source->path)));
    if (functions->count) {
        rt_map_put(arena, item, RT_STR("functions"), functions);
        rt_map_put(arena, item, RT_STR("lines"), lines);
        rt_map_put(arena, item, RT_STR("loading"), loading);
    }
    return item;
}

void rt_watch_describe(const rt_watched *watched, rt_buf *code)
{
    rt_arena arena = {0};
    for (size_t i = 0; i < watched->sources.count; i++, rt_arena_reset(&arena)) {
        rt_buf_puts(code, code->len ? "," : "");
        rt_json_write(code, describe_source(&arena, watched->sources.at[i]));
    }
    rt_arena_free(&arena);
}

#endif
