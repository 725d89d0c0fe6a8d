/* The common start and end are set aside, and the rest is aligned by dynamic programming. */
#include "wording/align.h"

#include "core/lookup.h"

/* A larger rest is paired by position, so that time stays linear. */
enum { MOST_ALIGNED = 256 };

static void align_rest(rt_texts a, rt_texts b, bool *in_a, bool *in_b)
{
    rt_arena scratch = {0};
    size_t width = b.count + 1;
    uint16_t *longest = RT_NEW(&scratch, uint16_t, (a.count + 1) * width); /* from there on */
    for (size_t i = a.count; i--;)
        for (size_t k = b.count, at = i * width + k - 1; k--; at--)
            longest[at] = (uint16_t)(rt_str_equal(a.at[i], b.at[k])
                                         ? longest[at + width + 1] + 1
                                         : RT_MAX(longest[at + width], longest[at + 1]));
    for (size_t i = 0, k = 0; i < a.count && k < b.count;) {
        if (rt_str_equal(a.at[i], b.at[k]))
            in_a[i++] = in_b[k++] = true;
        else if (longest[(i + 1) * width + k] >= longest[i * width + k + 1])
            i++;
        else
            k++;
    }
    rt_arena_free(&scratch);
}

rt_alignment rt_align(rt_arena *arena, rt_texts first, rt_texts second)
{
    rt_texts a = first, b = second;
    bool *in_a = RT_NEW(arena, bool, a.count + 1), *in_b = RT_NEW(arena, bool, b.count + 1);
    const rt_alignment alignment = {{in_a, in_b}};
    for (; a.count && b.count && rt_str_equal(*a.at, *b.at); a.at++, b.at++, a.count--, b.count--)
        *in_a++ = *in_b++ = true;
    while (a.count && b.count && rt_str_equal(a.at[a.count - 1], b.at[b.count - 1]))
        in_a[--a.count] = in_b[--b.count] = true;
    if (a.count && b.count && RT_MAX(a.count, b.count) <= MOST_ALIGNED)
        align_rest(a, b, in_a, in_b);
    else
        for (size_t i = 0; i < RT_MIN(a.count, b.count); i++)
            in_a[i] = in_b[i] = rt_str_equal(a.at[i], b.at[i]);
    return alignment;
}

rt_texts rt_texts_of(rt_arena *arena, const rt_value *list)
{
    rt_texts texts = {0};
    RT_EACH (item, list)
        *RT_PUSH(arena, texts.at, texts.count) = rt_value_str(item);
    return texts;
}
