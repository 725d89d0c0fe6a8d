/* The edit from one revision of a bisect to another, for a diff of their builds. */
#ifndef RT_JOBS_BISECT_EDIT_H
#define RT_JOBS_BISECT_EDIT_H

#include "jobs/bisect/builder.h"
#include "jobs/diff/known_edit.h"

/* The new end has been built. Sets `known`, which lives in the builder's arena, or is NULL for
 * versions. */
RT_MUST_USE bool rt_bisect_read_edit(const rt_builder *builder, const char *const ids[2],
                                     rt_known_edit **known, rt_error *err);

/* Lets the diff build the new side, which is `id`, with changes undone. The builder counts those.
 */
void rt_bisect_allow_undoing(rt_builder *builder, const char *id, rt_known_edit *known);

/* Starts a build, which watches the changes unless `known` is NULL. `engine` is room for what the
 * pool borrows. */
RT_MUST_USE rt_pool *rt_bisect_open_side(rt_known_edit *known, int side, const rt_built *built,
                                         rt_engine *engine, rt_error *err);

#endif
