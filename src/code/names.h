/* The names in and around each change, and finding them in the texts of a game. A name is one to
 * four words in a row, in lower case and with nothing between them, so that "Black Sludge",
 * `blacksludge` and ITEM_BLACK_SLUDGE meet. All lives in the arena. */
#ifndef RT_CODE_NAMES_H
#define RT_CODE_NAMES_H

#include "code/edit.h"
#include "core/table.h"

/* What a name weighs in the change itself, or in what encloses it. Other names weigh less. */
#define RT_OWN_NAME 1.0

typedef struct {
    size_t change;
    double weight;
} rt_name_use;

typedef struct {
    size_t index; /* from 0, in the order of arrival */
    RT_ARRAY(rt_name_use) uses;
    int64_t texts;  /* that it has been found in */
    bool is_a_text; /* it is all of one of those, or the larger part */
} rt_name;

typedef RT_ARRAY(double) rt_numbers;

typedef struct {
    rt_arena *arena;
    const rt_code_edit *edit;
    rt_table by_text;    /* to each rt_name */
    rt_numbers *numbers; /* for each change, those in it and in the conditions around it */
    rt_table found;      /* from a game's text to its rt_name_matches */
} rt_names;

rt_names rt_names_of(rt_arena *arena, const rt_code_edit *edit);

/* A function or a constant is most often reached by way of some other name, such as the card that
 * has it as its effect. This adds the names around the few places in these files that use what the
 * changes define, or the words that they add. */
void rt_names_add_uses(rt_names *names, rt_words paths);

typedef struct {
    const rt_name *name;
    double part; /* of the text that it makes up, up to 1 */
} rt_name_match;

typedef RT_ARRAY(rt_name_match) rt_name_matches;

/* They last as long as `scratch`, at least. */
rt_name_matches rt_names_match(rt_names *names, rt_arena *scratch, rt_str text);

/* From 0 to 1: how surely the text means this name. A word that many texts share means little. */
double rt_name_match_strength(rt_name_match match);

/* 0 if the change does not have it. */
double rt_name_weight(const rt_name *name, size_t change);

#endif
