/* Holding one game to a stated property: `always`, `sometimes` or `finally`. */
#ifndef RT_SEARCH_STATED_H
#define RT_SEARCH_STATED_H

#include "input/corpus.h"
#include "model/game.h"
#include "search/property.h"

typedef struct {
    int64_t held, missed; /* steps at which it was put to the test, and was true or false */
    bool is_broken;       /* it is false where it must hold, or it cannot be evaluated */
    size_t step;          /* the first that breaks it */
    const char *error;    /* why it cannot be evaluated there, or NULL */
} rt_stated_finding;

/* `entry` made the game, perhaps less some steps. `finally` is judged only if the game is over, or
 * has all the steps that the entry gives. */
rt_stated_finding rt_stated_judge(rt_arena *arena, const rt_stated *stated, const rt_entry *entry,
                                  const rt_game *game);

typedef struct {
    const rt_stated *stated;
    const rt_entry *entry;
} rt_stated_test;

/* Both are of one build. The first borrows its test. */
rt_property rt_stated_property(const rt_stated_test *test);
rt_property rt_no_fault_property(void);

/* Equal for crashes at one place in the engine. It is one line, in the arena. */
rt_str rt_fault_key(rt_arena *arena, const rt_trace *fault);

#endif
