/* From where to where the paths of a command in a checkout are led. */
#ifndef RT_GIT_REDIRECTION_H
#define RT_GIT_REDIRECTION_H

#include "git/repository.h"

typedef struct {
    const rt_git *git;
    const char *scratch, *checkout;      /* folders; the first holds the second */
    const char *target;                  /* the checkout, or a folder that stands in for it */
    const char *inner;                   /* the command's folder, from the top of either */
    bool is_strict, installs_with_maven; /* as in rt_checkout */
} rt_redirection;

#endif
