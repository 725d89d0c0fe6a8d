/* What a reader takes for one character, and which way text runs. Broken UTF-8 is no error here:
 * each of its bytes is a character. */
#ifndef RT_WORDING_CHARACTERS_H
#define RT_WORDING_CHARACTERS_H

#include "core/text.h"

/* Whether the code point shows as a blank, as nothing, or only as a part of the one before it. */
bool rt_is_hard_to_see(uint32_t code);

/* Whether it is what decomposed text is made of, such as an accent. */
bool rt_is_combining(uint32_t code);

/* The length of the emoji at the start of the text, with all that is joined to it; or 0. */
size_t rt_emoji_length(rt_str text);

/* The length of the first character, which may be an emoji or a letter with its accents. */
size_t rt_character_length(rt_str text);

/* The length of the words at the start of the text that run from right to left, or 0. It takes in
 * the numbers and punctuation between them, but none after the last. */
size_t rt_right_to_left_length(rt_str text);

/* The length of the start that any output takes as it is, with a column for each byte: printable
 * ASCII that means nothing to markup or to a CI runner. Most text is all of that kind. */
size_t rt_plain_length(rt_str text);

#endif
