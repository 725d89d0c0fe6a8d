/* How a run was made. A part that does not apply is NULL, and so is all of it for real play. */
#ifndef RT_STORE_ORIGIN_H
#define RT_STORE_ORIGIN_H

#include "engine/protocol.h"
#include "input/corpus.h"

typedef struct {
    const char *command; /* what the engine's name stood for */
    const rt_greeting *greeting;
    const char *commit; /* of the engine's folder */
    const rt_corpus_description *corpus;

    /* What it was read from, or NULL. It is written back as it is, so that a run loses nothing by
     * passing through a release that does not know all its keys. */
    const rt_value *document;
} rt_origin;

extern const rt_schema rt_origin_schema;

/* NULL, or what differs between two origins so that their traces cannot be one run. An engine is
 * known by its greeting, and strictly, by its command and commit too. */
const char *rt_origins_differ(const rt_origin *a, const rt_origin *b, bool strictly);

#endif
