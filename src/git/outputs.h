/* Giving a checkout output folders of its own. A build tool that is told to use one folder for all
 * its builds would put the revision's program in place of the user's, and both would then agree. */
#ifndef RT_GIT_OUTPUTS_H
#define RT_GIT_OUTPUTS_H

#include "git/redirection.h"

/* As rt_redirect_prepare(). */
RT_MUST_USE bool rt_outputs_prepare(rt_arena *arena, const char *scratch, rt_error *err);

/* Adds the changes to `environment`, and the user's folders that are replaced to `replaced`. Makes
 * the new folders. */
RT_MUST_USE bool rt_outputs_redirect(const rt_redirection *how, rt_arena *arena,
                                     rt_words *environment, rt_words *replaced, rt_error *err);

/* What stands for an absolute path in `root`, which is the checkout or the target. */
const char *rt_output_within(const rt_redirection *how, rt_arena *arena, const char *root,
                             const char *path);

#endif
