/* A game for the benchmark of cost: a hero fights on, step after step. The argument "new" changes
 * what a second critical hit does to a poisoned hero. At its end the program adds the number of
 * steps that it played to the file steps.log. */
#include <ruletrace/kit.h>

#include <stdio.h>
#include <string.h>

static bool is_new;
static long long steps_played;

static void play_game(rt_play *play)
{
    static const char *const moves[] = {"strike", "guard", "drink", NULL};
    int64_t hp = rt_in_int(rt_given(play), "hp", 1, INT32_MAX, 1000);
    int64_t armour = rt_in_int(rt_given(play), "armour", 0, 9, 0), criticals = 0;
    bool is_poisoned = false;
    for (rt_in *step; hp > 0 && (step = rt_next_step(play)); steps_played++) {
        int move = rt_in_word(step, "move", moves, 0);
        int64_t damage = rt_roll(play, "damage", 1, 12) + rt_in_int(step, "foe", 0, 20, 0);
        is_poisoned = move != 2 && (is_poisoned || rt_chance(play, "poison", 1, 10));
        if (rt_chance(play, "critical", 1, 50) && ++criticals == 2)
            damage *= is_new && is_poisoned ? 3 : 2;
        hp -= damage / (move == 1 ? 2 : 1) * (10 - armour) / 10;
        rt_out_int(rt_outcome(play), "hp", hp);
        rt_out_bool(rt_outcome(play), "poisoned", is_poisoned);
        rt_out_bool(rt_outcome(play), "wounded", hp < 2000);
    }
}

int main(int argc, char **argv)
{
    static const rt_rule rules[] = {{"game", NULL, play_game}};
    is_new = argc > 1 && strcmp(argv[1], "new") == 0;
    int status = rt_serve("game", NULL, rules, 1);
    FILE *log = fopen("steps.log", "a");
    return log && fprintf(log, "%lld\n", steps_played) > 0 && fclose(log) == 0 ? status : 1;
}
