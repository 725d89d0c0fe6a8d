/* A game for the table of all commands. Its `given` says how large its state is, how many options a
 * step has, and how many dice. The argument "new" makes the highest roll do more, from the turn
 * `late` on. It is close to the least that a game can do, so ruletrace's share is at its largest.
 */
#include <ruletrace/kit.h>

#include <stdio.h>
#include <string.h>

enum { MOST = 100000, NAME_BYTES = 16, HIGHEST_ROLL = 12, UNIT_HP = 100 };

typedef struct {
    int64_t hp, turn, late, card, units, options, dice, fields;
} game;

static bool is_new;
static int64_t wounds[MOST];

static const char *numbered(char name[NAME_BYTES], const char *stem, int64_t number)
{
    snprintf(name, NAME_BYTES, "%s%d", stem, (int)number);
    return name;
}

static game load(rt_in *given)
{
    game it = {.hp = rt_in_int(given, "hp", INT32_MIN, INT32_MAX, 100),
               .turn = rt_in_int(given, "turn", 0, INT32_MAX, 0),
               .late = rt_in_int(given, "late", 0, INT32_MAX, 0),
               .card = rt_in_int(given, "card", 0, MOST, 0),
               .units = rt_in_int(given, "units", 0, MOST, 0),
               .options = rt_in_int(given, "options", 0, MOST, 0),
               .fields = rt_in_int(given, "fields", 0, MOST, 0),
               .dice = rt_in_int(given, "dice", 0, MOST, 0)};
    rt_in *saved = rt_in_list(given, "wounds", 0, MOST);
    for (size_t i = 0; i < (size_t)it.units || i < rt_in_count(saved); i++)
        wounds[i] = rt_in_int(rt_in_item(saved, i), NULL, 0, INT32_MAX, 0);
    return it;
}

static void save(rt_out *state, const game *it)
{
    rt_out_int(state, "hp", it->hp);
    rt_out_int(state, "turn", it->turn);
    rt_out_int(state, "late", it->late);
    rt_out_int(state, "card", it->card);
    rt_out_int(state, "units", it->units);
    rt_out_int(state, "options", it->options);
    rt_out_int(state, "dice", it->dice);
    rt_out_int(state, "fields", it->fields);
    rt_out *saved = rt_out_list(state, "wounds");
    for (int64_t i = 0; i < it->units; i++)
        rt_out_int(saved, NULL, wounds[i]);
}

static void tell(rt_out *outcome, const game *it, int64_t damage)
{
    char name[NAME_BYTES];
    rt_out_int(outcome, "turn", it->turn);
    rt_out_int(outcome, "hp", it->hp);
    if (it->card)
        rt_out_int(outcome, numbered(name, "card", it->card), damage);
    for (int64_t i = 0; i < it->fields; i++)
        rt_out_int(outcome, numbered(name, "field", i), it->hp + i);
    rt_out *units = it->units ? rt_out_list(outcome, "units") : NULL;
    for (int64_t i = 0; i < it->units; i++) {
        rt_out *unit = rt_out_map(units, NULL);
        rt_out_text(unit, "name", numbered(name, "unit", i));
        rt_out_int(unit, "hp", UNIT_HP - wounds[i]);
    }
}

static int64_t choose_target(rt_play *play, int64_t count)
{
    char name[NAME_BYTES];
    rt_out *options = rt_options(play);
    for (int64_t i = 0; i < count; i++)
        rt_out_text(options, NULL, numbered(name, "cell", i));
    return (int64_t)rt_choose_from(options, "target");
}

static void play_game(rt_play *play)
{
    char name[NAME_BYTES];
    game it = load(rt_given(play));
    while (rt_next_step(play)) {
        int64_t target = it.options ? choose_target(play, it.options) : it.turn;
        int64_t damage = it.dice ? rt_roll(play, "damage", 1, HIGHEST_ROLL) : HIGHEST_ROLL;
        for (int64_t i = 1; i < it.dice; i++)
            it.hp -= rt_chance(play, numbered(name, "trap", i), 1, 10);
        damage += is_new && damage == HIGHEST_ROLL && it.turn >= it.late;
        it.turn++;
        it.hp -= it.card ? 1 : damage;
        if (it.units)
            wounds[target % it.units] += damage;
        tell(rt_outcome(play), &it, damage);
        rt_out *state = rt_state(play);
        if (state)
            save(state, &it);
    }
}

int main(int argc, char **argv)
{
    static const rt_rule rules[] = {{"game", NULL, play_game}};
    is_new = argc > 1 && strcmp(argv[1], "new") == 0;
    return rt_serve("game", NULL, rules, 1);
}
