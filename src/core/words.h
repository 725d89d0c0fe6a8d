/* Lists of words, and what is done with single ones: matching a glob, quoting for the shell. */
#ifndef RT_CORE_WORDS_H
#define RT_CORE_WORDS_H

#include "core/text.h"

/* A zeroed list is empty. The words are borrowed. */
typedef struct {
    const char **at;
    size_t count;
} rt_words;

void rt_words_add(rt_arena *arena, rt_words *words, const char *word);
bool rt_words_have(rt_words words, rt_str word);

/* Adds a copy of the word, unless it is there already. */
void rt_words_add_once(rt_arena *arena, rt_words *words, rt_str word);
void rt_words_sort(rt_words words);

/* The parts of `text` between separators, trimmed of spaces, less the empty ones. */
rt_words rt_words_split(rt_arena *arena, rt_str text, char separator);
const char *rt_words_join(rt_arena *arena, rt_words words, const char *separator);

/* A copy in the arena, with the letters of ASCII in lower case, or in upper. */
const char *rt_lower_case(rt_arena *arena, rt_str text);
const char *rt_upper_case(rt_arena *arena, rt_str text);

/* `*` matches any run of characters, `?` any one, and all else itself. A backslash before
 * either of them, or before another backslash, makes that match only itself. */
bool rt_glob_match(rt_str glob, rt_str text);

/* The glob that matches this text alone. */
const char *rt_glob_quote(rt_arena *arena, rt_str text);

/* The word as /bin/sh must be given it: as it is where that is safe, and otherwise quoted. */
const char *rt_shell_quote(rt_arena *arena, const char *word);

/* "" for 1, and "s" for any other count. */
const char *rt_plural(int64_t count);

#endif
