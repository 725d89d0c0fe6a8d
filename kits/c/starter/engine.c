/* A small engine to start from. Make the rule call your game, and give the game these dice. */
#include <ruletrace/kit.h>

enum { STRIKE, WAIT };
static const char *const moves[] = {"strike", "wait"};

/* Writes an outcome for each step. A rule of one step needs no loop. */
static void duel(rt_play *play)
{
    int64_t hp = rt_in_int(rt_given(play), "hp", 1, 1000, 10);
    int64_t accuracy = rt_in_int(rt_given(play), "accuracy", 0, 100, 75);

    while (hp > 0 && rt_next_step(play)) {
        size_t move = rt_choose(play, "move", moves, 2); /* the step's own, or else a fair pick */
        if (move == STRIKE && rt_chance(play, "hit", accuracy, 100)) {
            int64_t damage = rt_roll(play, "damage", 1, 6);
            hp = damage < hp ? hp - damage : 0;
        }
        rt_out_int(rt_outcome(play), "hp", hp);
    }
}

int main(void)
{
    static const rt_rule rules[] = {{"duel", NULL, duel}};
    return rt_serve("my-game", "0.1.0", rules, 1);
}
