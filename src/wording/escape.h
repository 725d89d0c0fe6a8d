/* Keeping text from acting on whatever shows it. Control characters, characters that reorder text
 * and broken UTF-8 are spelt out as escapes, in every kind of report. */
#ifndef RT_WORDING_ESCAPE_H
#define RT_WORDING_ESCAPE_H

#include "core/text.h"

/* The length of the character at the start of `str` if it is safe to show, and otherwise 0. */
size_t rt_printable_length(rt_str str);

/* Appends the escape for a character that is not, and returns its length. */
size_t rt_escape_unprintable(rt_buf *out, rt_str str);

/* The word as a shell must be given it, spelt with only characters that any report shows as they
 * are. */
const char *rt_shell_word(rt_arena *arena, const char *word);

/* Appends text for XML or HTML. It is safe as an element's text and inside an attribute's quotes.
 */
void rt_markup_text(rt_buf *out, rt_str text);

#endif
