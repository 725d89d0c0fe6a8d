/* Players: names that play the same part in a game's fields, as `p1` and `p2`, `white` and `black`,
 * or the digits of `hp1` and `hp2`. One bug shows in the fields of each, so a condition is learnt
 * once, in the first player's terms, and mirrored for the others. */
#ifndef RT_SEARCH_EXPLAIN_PLAYERS_H
#define RT_SEARCH_EXPLAIN_PLAYERS_H

#include "core/limits.h"
#include "core/value.h"
#include "core/words.h"

/* A zeroed one has a single player, with no name. */
typedef struct {
    rt_str names[RT_MAX_PLAYERS];
    size_t count;
    bool are_suffixes; /* they are the digits that end a word, and not whole words */
    bool has_more;     /* than the limit lets it name */
} rt_players;

static inline size_t rt_players_count(const rt_players *players)
{
    return RT_MAX(players->count, 1);
}

typedef enum {
    RT_UNLIKE,
    RT_MAY_BE_PLAYERS,    /* two paths differ in one word */
    RT_LOOK_LIKE_PLAYERS, /* and only in its number, or it names maps with the same keys */
} rt_likeness;

/* Adds the names that tell two folded paths of an outcome apart, unless they are RT_UNLIKE or do
 * not go with the players so far. The names point into the paths. */
rt_likeness rt_players_add(rt_players *players, rt_str first, rt_str second,
                           const rt_value *outcome);

/* The first player that a path names, or 0. */
size_t rt_players_find(const rt_players *players, rt_str path);

/* A key or a path, with the first player's name and another's swapped. Doing it twice undoes it. */
rt_str rt_players_mirror(const rt_players *players, size_t player, rt_str text, rt_arena *arena);

/* The same for a value that is a player's name. */
rt_value rt_players_mirror_value(const rt_players *players, size_t player, rt_value value);

#endif
