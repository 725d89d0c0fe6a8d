/* A game that goes on from a checkpoint counts its steps from there, until it is joined. */
#include "model/lines.h"

rt_line_hits rt_line_hits_copy(rt_arena *arena, rt_line_hits hits, size_t later)
{
    rt_line_hits copy = {hits.count ? RT_NEW(arena, rt_line_hit, hits.count) : NULL, hits.count};
    for (size_t i = 0; i < hits.count; i++) {
        copy.at[i] = hits.at[i];
        copy.at[i].step += (uint32_t)later;
    }
    return copy;
}
