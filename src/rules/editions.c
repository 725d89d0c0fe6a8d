/* Choosing an edition. An unknown one is refused before the greeting, with the known ones. */
#include "editions.h"

#include <stdio.h>
#include <string.h>

int serve_edition(int argc, char **argv, const rt_rule *editions, size_t count)
{
    const char *wanted = argc > 1 ? argv[1] : editions[count - 1].edition;
    for (size_t i = 0; i < count; i++)
        if (strcmp(wanted, editions[i].edition) == 0)
            return rt_serve(editions[i].name, RT_VERSION, &editions[i], 1);

    fprintf(stderr, "%s has no edition \"%s\"; it has:", editions[0].name, wanted);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, " %s", editions[i].edition);
    fputc('\n', stderr);
    return 2;
}
