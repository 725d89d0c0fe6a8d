/* Questions about what a template can yield. */
#ifndef RT_INPUT_TEMPLATE_QUERY_H
#define RT_INPUT_TEMPLATE_QUERY_H

#include "input/template.h"

/* The alternatives of a $one-of or an $each, with those of nested ones in their place; or else the
 * template alone. They come as they are listed, unless all are plain numbers: then the one nearest
 * to 0 is first. */
rt_choices rt_template_choices(rt_arena *arena, const rt_template *shape);

/* The first of those that can yield the value, with its position; or NULL. */
const rt_template *rt_template_find_choice(const rt_template *shape, const rt_value *value,
                                           size_t *position);

/* The template of a field or an item, by its position. NULL if the whole is fixed. */
const rt_template *rt_template_of_part(const rt_template *shape, size_t index);

bool rt_template_admits(const rt_template *shape, const rt_value *value);
/* Whether it can yield a list that starts with these items. */
bool rt_template_admits_start(const rt_template *shape, const rt_value *list);
/* Of a $list: moves `combination` on, and round, to the first in which it yields all these items.
 * False if there is none. */
bool rt_template_find_combination(const rt_template *shape, const rt_value *list,
                                  int64_t *combination);
/* Whether the two yield the same values. Either may be NULL. */
bool rt_template_equal(const rt_template *a, const rt_template *b);

/* The most steps that an entry's template for them gives a game. */
size_t rt_longest_game(const rt_template *steps);

/* Whether the template lets any step stand at any place. */
bool rt_steps_are_alike(const rt_template *steps);

/* What it yields for a key and a combination. NULL if a unique list cannot be filled. */
const rt_value *rt_template_value(rt_arena *arena, const rt_template *shape, uint64_t key,
                                  int64_t combination);

/* The simplest value that it yields: the shortest lists, the first choices, false, and the numbers
 * nearest to 0. Whatever part of `like` fits is kept instead; `like` may be NULL. The items of a
 * unique list are not made distinct. */
const rt_value *rt_template_simplest(rt_arena *arena, const rt_template *shape,
                                     const rt_value *like);

#endif
