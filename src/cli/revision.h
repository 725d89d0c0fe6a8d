/* The engine git:REVISION[:ENGINE]: one of the project's, checked out and built in that revision.
 */
#ifndef RT_CLI_REVISION_H
#define RT_CLI_REVISION_H

#include "input/project.h"
#include "search/source.h"

/* Whether an engine's spelling or command has that form. */
bool rt_revision_is_named(const char *text);

/* The name of the project's engine that such a text means. NULL on error. */
RT_MUST_USE const char *rt_revision_engine_name(rt_reading *in, const rt_project *project,
                                                const char *text);

/* Builds the revision that the engine's definition names. Then sets its definition and its command
 * to what that engine is there, and its control. All lasts as long as the program. */
RT_MUST_USE bool rt_revision_build(rt_reading *in, const rt_project *project, int64_t timeout_ms,
                                   rt_engine *engine);

/* If the engine, which is one of the project's, runs a product that is older than a change since
 * `old`, which is git:REVISION, builds a copy of the work tree and moves the engine there. Sets
 * `newer` to the changed file, or to NULL. */
RT_MUST_USE bool rt_revision_refresh(rt_reading *in, const rt_project *project, const char *old,
                                     int64_t timeout_ms, rt_engine *engine, const char **newer);

/* Runs the project's `build` in the work tree. */
RT_MUST_USE bool rt_revision_build_work_tree(rt_reading *in, const rt_project *project,
                                             int64_t timeout_ms);

/* Fails if the pool's engine has a control that plays all of the source just as it does. Its code
 * then comes from outside the checkout, and says nothing about the revision. */
RT_MUST_USE bool rt_revision_verify(rt_pool *pool, rt_source *source, rt_error *err);

#endif
