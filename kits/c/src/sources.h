/* A module's matching source files, while it is being set up for watching. */
#ifndef RT_KIT_SOURCES_H
#define RT_KIT_SOURCES_H

#include "module.h"

#ifdef RT_TELLS_LINES

/* A function as it is written. A template or an inline function may be compiled several times. */
typedef struct source_function {
    const char *name;
    size_t last;
    struct source_function *outer;
    bool is_asked_for; /* by `lines` */
} source_function;

typedef enum { UNWATCHED, BY_GAME, BY_STEP } watch_level;

typedef struct {
    source_function *starts_here;
    bool is_asked_for;
    watch_level level;
    uint8_t *flag;
} source_line;

struct rt_source {
    const char *path;
    uint32_t entry;
    const rt_value *ranges;
    bool wants_all;
    bool is_unseen; /* some of its code cannot be watched, so none is reported */
    size_t line_count;
    source_line *lines; /* by number */
};

typedef struct {
    uintptr_t start;
    size_t size, line;
    rt_source *source;
    const rt_symbol *symbol;   /* that holds it, or NULL */
    source_function *function; /* NULL if the line is outside it, as for code inlined by force */
} source_row;

typedef struct {
    rt_arena *arena, scratch;
    const rt_value *list;
    const rt_elf *elf;
    rt_value *known; /* from a path, resolved or not, to the index of its source, or to -1 */
    RT_ARRAY(source_row) rows;
    rt_watched watched;
} watcher;

/* Fills in the sources, their functions, and the rows in the order of their addresses. */
void rt_sources_read(watcher *self);

#endif
#endif
