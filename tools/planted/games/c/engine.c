/* The adapter of a dungeon crawl. */
#include "game.h"

#include <ruletrace/kit.h>

#include <stdio.h>
#include <string.h>

enum verb { WAIT, STRIKE, ADVANCE, RETREAT, DESCEND, CAST, USE };
enum { MAX_MOVES = CAST + BOOK_SIZE + PACK_SIZE, MAX_NUMBER = 100000 };

typedef struct {
    enum verb verb;
    int object;
    char text[32];
} move;

static const char *const verbs[] = {"wait",    "strike", "advance", "retreat",
                                    "descend", "cast",   "use"};
static const char *const timer_names[TIMERS] = {"poisoned", "asleep", "slowed",   "hasted",
                                                "afraid",   "blind",  "shielded", "enraged"};
static const char *monster_words[MONSTERS + 1], *weapon_words[WEAPONS + 1],
    *armour_words[ARMOURS + 1], *spell_words[SPELLS + 1], *ring_words[RINGS + 1],
    *item_words[ITEMS + 1];

static rt_play *playing;

int roll(const char *label, int lo, int hi)
{
    return (int)rt_roll(playing, label, lo, hi);
}

bool percent(const char *label, int chance)
{
    return rt_chance(playing, label, chance, 100);
}

static int number(rt_in *in, const char *key, int fallback)
{
    return (int)rt_in_int(in, key, -MAX_NUMBER, MAX_NUMBER, fallback);
}

static void read_creature(rt_in *in, struct creature *who)
{
    who->hp = number(in, "hp", 0);
    who->max_hp = number(in, "max_hp", who->hp);
    for (int i = 0; i < TIMERS; i++)
        who->timers[i] = number(in, timer_names[i], 0);
}

static int read_words(rt_in *in, const char *key, const char *const *words, int *into, size_t max)
{
    rt_in *list = rt_in_list(in, key, 0, max);
    size_t count = 0;
    for (; count < rt_in_count(list) && count < max; count++)
        into[count] = rt_in_word(rt_in_item(list, count), NULL, words, 0);
    return (int)count;
}

static void read_game(rt_in *in, struct game *g)
{
    read_creature(rt_in_map(in, "hero"), &g->hero);
    read_creature(rt_in_map(in, "foe"), &g->foe);
    g->weapon = rt_in_word(in, "weapon", weapon_words, 0);
    g->armour = rt_in_word(in, "armour", armour_words, 0);
    g->ring = rt_in_word(in, "ring", ring_words, R_NONE);
    read_words(in, "pack", item_words, g->pack, PACK_SIZE);
    read_words(in, "book", spell_words, g->book, BOOK_SIZE);
    g->lair_count = read_words(in, "lairs", monster_words, g->lairs, MAX_DEPTH);
    g->mana = number(in, "mana", 0);
    g->food = number(in, "food", 50);
    g->gold = number(in, "gold", 0);
    g->experience = number(in, "experience", 0);
    g->level = (int)rt_in_int(in, "level", 1, MAX_NUMBER, 1);
    g->sharpness = number(in, "sharpness", 0);
    g->rust = number(in, "rust", 0);
    g->depth = (int)rt_in_int(in, "depth", 0, MAX_DEPTH - 1, 0);
    g->distance = number(in, "distance", 0);
    g->turn = number(in, "turn", 0);
}

static void write_creature(rt_out *out, const struct creature *who)
{
    rt_out_int(out, "hp", who->hp);
    rt_out_int(out, "max_hp", who->max_hp);
    for (int i = 0; i < TIMERS; i++)
        if (who->timers[i])
            rt_out_int(out, timer_names[i], who->timers[i]);
}

static void write_words(rt_out *list, const char *const *words, const int *items, int count)
{
    for (int i = 0; i < count; i++)
        rt_out_text(list, NULL, words[items[i]]);
}

static void write_outcome(rt_out *out, const struct game *g)
{
    write_creature(rt_out_map(out, "hero"), &g->hero);
    write_creature(rt_out_map(out, "foe"), &g->foe);
    write_words(rt_out_list(out, "pack"), item_words, g->pack, PACK_SIZE);
    rt_out_int(out, "mana", g->mana);
    rt_out_int(out, "food", g->food);
    rt_out_int(out, "gold", g->gold);
    rt_out_int(out, "experience", g->experience);
    rt_out_int(out, "level", g->level);
    rt_out_int(out, "depth", g->depth);
    rt_out_int(out, "distance", g->distance);
}

static void write_state(rt_out *out, const struct game *g)
{
    write_outcome(out, g);
    rt_out_text(out, "weapon", weapon_words[g->weapon]);
    rt_out_text(out, "armour", armour_words[g->armour]);
    rt_out_text(out, "ring", ring_words[g->ring]);
    write_words(rt_out_list(out, "book"), spell_words, g->book, BOOK_SIZE);
    write_words(rt_out_list(out, "lairs"), monster_words, g->lairs, g->lair_count);
    rt_out_int(out, "sharpness", g->sharpness);
    rt_out_int(out, "rust", g->rust);
    rt_out_int(out, "turn", g->turn);
}

/* Adds a move unless it is there already, and returns the new count. */
static size_t offer(move *moves, size_t count, enum verb verb, int object, const char *name)
{
    move *next = &moves[count];
    *next = (move){.verb = verb, .object = object};
    snprintf(next->text, sizeof next->text, "%s%s%s", verbs[verb], *name ? " " : "", name);
    for (size_t i = 0; i < count; i++)
        if (strcmp(moves[i].text, next->text) == 0)
            return count;
    return count + 1;
}

static move choose_move(const struct game *g)
{
    move moves[MAX_MOVES];
    bool fights = g->foe.hp > 0;
    size_t count = offer(moves, 0, !fights ? DESCEND : in_reach(g) ? STRIKE : ADVANCE, 0, "");
    if (!fights)
        count = offer(moves, count, WAIT, 0, "");
    else if (g->distance < CORRIDOR)
        count = offer(moves, count, RETREAT, 0, "");
    for (int i = 0; fights && i < BOOK_SIZE; i++) {
        int spell = g->book[i];
        if (spell && spell_cost(g, spell) <= g->mana && g->distance <= spells[spell].range)
            count = offer(moves, count, CAST, spell, spell_words[spell]);
    }
    for (int i = 0; fights && i < PACK_SIZE; i++)
        if (g->pack[i])
            count = offer(moves, count, USE, i, item_words[g->pack[i]]);
    const char *texts[MAX_MOVES];
    for (size_t i = 0; i < count; i++)
        texts[i] = moves[i].text;
    return moves[rt_choose(playing, "move", texts, count)];
}

static void make_move(struct game *g, move chosen)
{
    if (chosen.verb == STRIKE) {
        strike(g);
    } else if (chosen.verb == CAST) {
        cast(g, chosen.object);
    } else if (chosen.verb == USE) {
        use(g, chosen.object);
    } else if (chosen.verb == DESCEND) {
        g->depth++;
        enter_lair(g);
    } else if (chosen.verb != WAIT) {
        g->distance += chosen.verb == ADVANCE ? -1 : 1;
    }
    end_turn(g);
}

static bool is_over(const struct game *g)
{
    return g->hero.hp <= 0 || (g->foe.hp <= 0 && g->depth + 1 >= g->lair_count);
}

static void crawl(rt_play *play)
{
    struct game g = {0};
    playing = play;
    read_game(rt_given(play), &g);
    if (g.turn == 0)
        enter_lair(&g);
    while (!is_over(&g) && rt_next_step(play)) {
        make_move(&g, choose_move(&g));
        write_outcome(rt_outcome(play), &g);
        rt_out *state = rt_state(play);
        if (state)
            write_state(state, &g);
    }
}

int main(void)
{
    static const rt_rule rules[] = {{"crawl", NULL, crawl}};
    for (int i = 0; i < MONSTERS; i++)
        monster_words[i] = monsters[i].name;
    for (int i = 0; i < WEAPONS; i++)
        weapon_words[i] = weapons[i].name;
    for (int i = 0; i < ARMOURS; i++)
        armour_words[i] = armours[i].name;
    for (int i = 0; i < SPELLS; i++)
        spell_words[i] = spells[i].name;
    memcpy(ring_words, ring_names, sizeof ring_names);
    memcpy(item_words, item_names, sizeof item_names);
    return rt_serve("crawl", NULL, rules, 1);
}
