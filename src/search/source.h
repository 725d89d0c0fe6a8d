/* Where scenarios come from: a corpus, a complete run or a list. All are read by number. */
#ifndef RT_SEARCH_SOURCE_H
#define RT_SEARCH_SOURCE_H

#include "engine/pool.h"
#include "input/corpus.h"
#include "search/pins.h"
#include "store/reader.h"

/* What it is made from is borrowed. */
typedef struct {
    int64_t total;
    const rt_corpus *corpus;
    const rt_scenario *list; /* with a corpus, those that come after its own */
    const rt_run *run;
    rt_store *store;
    rt_reader *reader;
    const rt_stored *stored; /* for a run, the trace behind the last scenario */
    bool leaves_moves_open;  /* a run's scenarios come without the moves that were made in it */
    rt_pins *pins;           /* or NULL. Once they are complete, its scenarios come with those */
    rt_buf text;
    rt_arena arena;
} rt_source;

rt_source rt_source_of_corpus(const rt_corpus *corpus);
rt_source rt_source_of_run(rt_store *store, const rt_run *run);
rt_source rt_source_of_list(const rt_scenario *list, size_t count);
void rt_source_free(rt_source *source);

/* The scenario lasts until the next call. One from a run comes with its moves preferred, and one
 * from real play also with its draws forced. */
RT_MUST_USE bool rt_source_get(rt_source *source, int64_t number, rt_scenario *scenario,
                               rt_error *err);

/* Gives the description of the corpus behind it, in the arena, or NULL if there is none. */
RT_MUST_USE bool rt_source_corpus(const rt_source *source, rt_arena *arena,
                                  const rt_corpus_description **corpus, rt_error *err);

/* Fails, with the reason, if the engine has no way to run the scenario. */
RT_MUST_USE bool rt_pool_can_run(const rt_pool *pool, const rt_scenario *scenario, rt_error *err);

#endif
