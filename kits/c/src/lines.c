/* Reports the flags of the watched lines, and clears them for the next step. */
#include "lines.h"

#include "module.h"

#ifdef RT_TELLS_LINES

#include <stdlib.h>

typedef struct {
    const void *headers; /* by which it is known */
    rt_watched watched;
} watched_module;

typedef struct {
    uint32_t number;
    rt_numeral text; /* after a bracket */
} step_in_hand;

/* Patched code stays patched, so this lasts as long as the process. */
static struct {
    rt_arena arena, scratch;
    const rt_value *list; /* NULL if nothing is watched */
    RT_ARRAY(watched_module) modules;
    size_t described;   /* how many of them */
    step_in_hand *step; /* in memory that a forked child shares, as the flags are */
    bool is_asked;      /* by the request in hand */
    rt_buf lines;       /* the items so far; each starts with "]," to close the one before it */
    rt_buf code;
} watching;

static void watch_new_modules(void)
{
    rt_elf *loaded;
    for (size_t i = 0, count = rt_elf_list(&watching.scratch, &loaded); i < count; i++) {
        bool is_known = false;
        for (size_t j = i; !is_known && j < i + watching.modules.count; j++) /* mostly it is at i */
            is_known =
                watching.modules.at[j % watching.modules.count].headers == loaded[i].headers.at;
        if (is_known)
            continue;
        watched_module added = {loaded[i].headers.at,
                                rt_watch_module(&watching.arena, watching.list, &loaded[i])};
        *RT_PUSH(&watching.arena, watching.modules.at, watching.modules.count) = added;
    }
    rt_arena_reset(&watching.scratch);
}

/* Before the game's own constructors, so that their lines are seen, and it has no threads yet. */
__attribute__((constructor(101))) static void start_watching(void)
{
    const char *path = getenv("RULETRACE_WATCH");
    if (!path)
        return;
    watching.step = rt_probe_map_flags((uintptr_t)&watching, sizeof *watching.step);
    watching.list = watching.step ? rt_watch_read_list(&watching.arena, path) : NULL;
    if (watching.list)
        watch_new_modules();
}

static void describe_new_modules(void)
{
    watch_new_modules();
    while (watching.described < watching.modules.count)
        rt_watch_describe(&watching.modules.at[watching.described++].watched, &watching.code);
}

bool rt_lines_start(void)
{
    bool can_tell = false;
    if (watching.list)
        describe_new_modules();
    RT_FOR_EACH (watched_module, module, watching.modules)
        can_tell |= module->watched.has_line_table;
    if (!can_tell)
        watching.list = NULL;
    return can_tell;
}

static void enter_step(uint32_t number)
{
    watching.step->number = number;
    rt_numeral_set(&watching.step->text, '[', number);
}

void rt_lines_begin_request(void)
{
    watching.is_asked = watching.list != NULL;
    if (!watching.is_asked)
        return;
    describe_new_modules(); /* which an earlier game may have loaded */
    enter_step(0);
    RT_FOR_EACH (watched_module, module, watching.modules)
        if (module->watched.count)
            memset(module->watched.flags, 0, module->watched.count);
}

void rt_lines_end_request(rt_buf *reply)
{
    if (watching.is_asked && watching.code.len) {
        rt_buf_printf(reply, ",\"code\":[%s]", rt_buf_cstr(&watching.code));
        watching.code.len = 0;
    }
    watching.is_asked = false;
}

static char *put_numeral(char *out, const rt_numeral *numeral)
{
    size_t len = numeral->len;
    memcpy(out, numeral, sizeof *numeral);
    return out + len;
}

/* Adds an item for each entry that has a flag set among the first `count`. A step may take only a
 * tenth of a microsecond, so this reads whole words, and formats nothing. */
static void collect_flags(const rt_watched *watched, size_t count)
{
    rt_buf *items = &watching.lines;
    int64_t entry = -1;
    for (size_t i = 0; i < count; i += RT_FLAGS_PER_WORD) {
        uint64_t set;
        memcpy(&set, watched->flags + i, sizeof set);
        if (!set)
            continue;
        memset(watched->flags + i, 0, sizeof set);
        char *out = rt_buf_room(items, (size_t)RT_FLAGS_PER_WORD * 4 * sizeof(rt_numeral));
        for (const rt_flag_name *names = watched->names + i; set; set &= set - 1) {
            const rt_flag_name *name = &names[__builtin_ctzll(set) / 8];
            if (name->entry != entry && name->line_text.len) {
                entry = name->entry;
                *out++ = ']';
                *out++ = ',';
                out = put_numeral(put_numeral(out, &watching.step->text), &name->entry_text);
            }
            out = put_numeral(out, &name->line_text);
        }
        items->len = (size_t)(out - items->at);
    }
}

void rt_lines_next_step(void)
{
    if (!watching.is_asked)
        return;
    RT_FOR_EACH (watched_module, module, watching.modules)
        if (module->watched.step_count)
            collect_flags(&module->watched, module->watched.step_count);
    enter_step(watching.step->number + 1);
}

void rt_lines_end_game(rt_buf *reply)
{
    if (!watching.is_asked)
        return;
    RT_FOR_EACH (watched_module, module, watching.modules)
        collect_flags(&module->watched, module->watched.count);
    rt_buf *items = &watching.lines;
    rt_buf_puts(reply, ",\"lines\":[");
    if (items->len)
        rt_buf_add(reply, (rt_str){items->at + strlen("],"), items->len - strlen("],")});
    rt_buf_puts(reply, items->len ? "]]" : "]");
    items->len = 0;
}

void rt_lines_snapshot(void)
{
    RT_FOR_EACH (watched_module, module, watching.modules)
        if (watching.is_asked && module->watched.count)
            memcpy(module->watched.flags_snapshot, module->watched.flags, module->watched.count);
}

void rt_lines_restore(void)
{
    RT_FOR_EACH (watched_module, module, watching.modules)
        if (watching.is_asked && module->watched.count)
            memcpy(module->watched.flags, module->watched.flags_snapshot, module->watched.count);
}

#else

bool rt_lines_start(void)
{
    return false;
}

void rt_lines_begin_request(void)
{
}

void rt_lines_end_request(rt_buf *reply)
{
    (void)reply;
}

void rt_lines_next_step(void)
{
}

void rt_lines_end_game(rt_buf *reply)
{
    (void)reply;
}

void rt_lines_snapshot(void)
{
}

void rt_lines_restore(void)
{
}

#endif
