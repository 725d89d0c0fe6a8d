/* All that `check` judges: golden cases, and the properties of corpora. */
#ifndef RT_INPUT_SUITE_H
#define RT_INPUT_SUITE_H

#include "input/corpus.h"

bool rt_document_is_corpus(const rt_node *document);

/* Loads the cases and corpora in `paths`, where ref:RULE stands for both, and the corpora alone in
 * `corpus_paths`. The suite gets the golden cases, then the properties, and then RULE/save-and-load
 * for each rule of the corpus. Set the corpus's seed and count, and the suite's tolerances, first.
 *
 * It is no error if there are no cases: the caller knows best what to say then. */
RT_MUST_USE bool rt_suite_load(rt_reading *in, rt_words paths, rt_words corpus_paths,
                               rt_suite *suite, rt_corpus *corpus);

#endif
