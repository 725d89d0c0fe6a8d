/* Files that are compiled into the program. The build generates their table. */
#ifndef RT_CORE_ASSETS_H
#define RT_CORE_ASSETS_H

#include "core/text.h"

typedef struct {
    const char *path; /* as in the source tree */
    rt_str text;      /* NUL-terminated */
} rt_asset;

/* In order of path, and ended by a NULL one. */
extern const rt_asset rt_assets[];

/* The next asset after `previous`, or the first after NULL, whose path starts with `prefix`. */
static inline const rt_asset *rt_asset_next(const char *prefix, const rt_asset *previous)
{
    for (const rt_asset *asset = previous ? previous + 1 : rt_assets; asset->path; asset++)
        if (strncmp(asset->path, prefix, strlen(prefix)) == 0)
            return asset;
    return NULL;
}

#endif
