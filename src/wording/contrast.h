/* Showing two things that differ so that they never look alike. Results live in the arena, and are
 * plain text for any kind of report. */
#ifndef RT_WORDING_CONTRAST_H
#define RT_WORDING_CONTRAST_H

#include "core/words.h"
#include "wording/align.h"

/* One line for each of the two. A long one is a window around the first difference. */
typedef struct {
    const char *first, *second;
} rt_contrast;

/* In flow style, and "nothing" for NULL. `width` is about the most characters of each. */
rt_contrast rt_contrast_values(rt_arena *arena, const rt_value *first, const rt_value *second,
                               size_t width);

/* The same for names and messages, which get no quotes. */
rt_contrast rt_contrast_texts(rt_arena *arena, rt_str first, rt_str second, size_t width);

/* A line diff, if both are text and one has several lines; otherwise no lines. */
rt_words rt_contrast_lines(rt_arena *arena, const rt_value *first, const rt_value *second);

/* The text with escapes for the characters that cannot be seen, and for a space at either end. What
 * is part of an emoji or of a letter stays as it is. */
const char *rt_reveal(rt_arena *arena, rt_str text);

/* The characters of such a text, of which an escape is one. They borrow from it. */
rt_texts rt_revealed_characters(rt_arena *arena, const char *text);

/* A value that stands alone, in flow style and revealed, cut short past about `width` bytes. */
const char *rt_reveal_value(rt_arena *arena, const rt_value *value, size_t width);

#endif
