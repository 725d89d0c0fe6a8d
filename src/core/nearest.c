/* Edit distance over the first bytes of two words, where a swap of neighbours is one edit. */
#include "core/nearest.h"

enum { COMPARED_BYTES = 64 };

static bool same_letter(char a, char b)
{
    return a == b || ((a ^ b) == 0x20 && rt_is_ascii_letter(a));
}

static size_t edit_distance(rt_str a, rt_str b)
{
    size_t rows = RT_MIN(a.len, COMPARED_BYTES), columns = RT_MIN(b.len, COMPARED_BYTES);
    unsigned char edits[COMPARED_BYTES + 1][COMPARED_BYTES + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int best = (int)(i + j);
            if (i && j) {
                best = edits[i - 1][j - 1] + !same_letter(a.at[i - 1], b.at[j - 1]);
                best = RT_MIN(best, RT_MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a.at[i - 1] == b.at[j - 2] && a.at[i - 2] == b.at[j - 1])
                best = RT_MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[rows][columns];
}

void rt_nearest_offer(rt_nearest *nearest, rt_str known)
{
    size_t distance = edit_distance(nearest->wrong, known);
    if (!nearest->best.at || distance < nearest->distance) {
        nearest->best = known;
        nearest->distance = distance;
    }
}

bool rt_nearest_is_close(const rt_nearest *nearest)
{
    rt_str best = nearest->best, wrong = nearest->wrong;
    bool shortened =
        wrong.len >= 3 && best.len > wrong.len && !memcmp(best.at, wrong.at, wrong.len);
    size_t compared = RT_MIN(RT_MAX(best.len, wrong.len), COMPARED_BYTES);
    return best.at && (shortened || nearest->distance <= (compared + 2) / 3);
}

const char *rt_nearest_hint(const rt_nearest *nearest, rt_arena *arena)
{
    if (!rt_nearest_is_close(nearest))
        return "";
    return rt_format(arena, " (did you mean \"%.*s\"?)", RT_FMT(nearest->best));
}
