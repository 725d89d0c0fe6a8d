/* Serves the games in C. The first process in a folder writes reached.log, with a line for each
 * rule that has applied, and the steps that it had played by then. */
#include "game.h"

#include <stdio.h>
#include <string.h>

enum { MOST_RULES = 256, MOST_OPTIONS = 128, LONGEST_OPTION = 48, STATE_INTS = 64 };

static rt_play *current;
static FILE *reached;
static long long steps_played;
static char texts[MOST_OPTIONS][LONGEST_OPTION];
static const char *options[MOST_OPTIONS];
static int codes[MOST_OPTIONS];
static size_t option_count;

bool rule(const char *name, bool applies)
{
    static const char *seen[MOST_RULES];
    if (!applies)
        return false;
    size_t at = 0;
    while (seen[at] && seen[at] != name)
        at++;
    if (!seen[at] && reached) {
        fprintf(reached, "%lld %s\n", steps_played, name);
        fflush(reached);
    }
    seen[at] = name;
    return true;
}

int roll(const char *label, int lo, int hi)
{
    return (int)rt_roll(current, label, lo, hi);
}

bool one_in(const char *label, int times)
{
    return rt_chance(current, label, 1, times);
}

void offer(int code, const char *verb, const char *object)
{
    snprintf(texts[option_count], LONGEST_OPTION, "%s%s%s", verb, *object ? " " : "", object);
    options[option_count] = texts[option_count];
    codes[option_count++] = code;
}

int choose(const char *name)
{
    size_t count = option_count;
    option_count = 0;
    return codes[rt_choose(current, name, options, count)];
}

void show(const char *key, int number)
{
    rt_out_int(rt_outcome(current), key, number);
}

void show_text(const char *key, const char *text)
{
    if (text)
        rt_out_text(rt_outcome(current), key, text);
    else
        rt_out_null(rt_outcome(current), key);
}

static void write_list(rt_out *map, const char *key, const int *numbers, int count)
{
    rt_out *list = rt_out_list(map, key);
    for (int i = 0; i < count; i++)
        rt_out_int(list, NULL, numbers[i]);
}

void show_list(const char *key, const int *numbers, int count)
{
    write_list(rt_outcome(current), key, numbers, count);
}

static void play_game(rt_play *play, game_step *step, bool saves)
{
    int state[STATE_INTS];
    rt_in *saved = rt_in_list(rt_given(play), "state", 0, STATE_INTS), *input;
    for (size_t i = 0; i < STATE_INTS; i++)
        state[i] = (int)rt_in_int(rt_in_item(saved, i), NULL, INT32_MIN, INT32_MAX, 0);
    current = play;
    for (bool goes_on = true; goes_on && (input = rt_next_step(play));) {
        steps_played++;
        goes_on = step(state, input);
        rt_out *out = saves ? rt_state(play) : NULL;
        if (out)
            write_list(out, "state", state, STATE_INTS);
    }
}

#define RULE(game, saves)                  \
    static void play_##game(rt_play *play) \
    {                                      \
        play_game(play, game, saves);      \
    }

RULE(deck, false)
RULE(roguelike, true)
RULE(tactics, false)
RULE(economy, true)
RULE(monsters, false)
RULE(adventure, true)
RULE(rally, false)
RULE(farm, true)

int main(void)
{
    static const rt_rule rules[] = {
        {"deck", NULL, play_deck},         {"roguelike", NULL, play_roguelike},
        {"tactics", NULL, play_tactics},   {"economy", NULL, play_economy},
        {"monsters", NULL, play_monsters}, {"adventure", NULL, play_adventure},
        {"rally", NULL, play_rally},       {"farm", NULL, play_farm}};
    reached = fopen("reached.log", "wx");
    return rt_serve("games", NULL, rules, COUNT(rules));
}
