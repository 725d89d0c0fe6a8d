/* A battle of Risk, fought to the end. No army stays at home, both sides roll the most dice that
 * they may, and ties go to the defender. A step is one round.
 *
 * The rule "battle" rolls the dice themselves. "quick-battle" has the same odds, from one weighted
 * pick a round, and so three branches where the dice have 7,776. */
#include <ruletrace/kit.h>

enum { MOST_ATTACKING = 3, MOST_DEFENDING = 2, FACES = 6 };

typedef int round_rule(rt_play *play, int attacking, int defending);

static int least(int64_t a, int b)
{
    return a < b ? (int)a : b;
}

/* Puts a die among those before it, the highest first. */
static void insert(int *dice, int count, int face)
{
    for (; count > 0 && dice[count - 1] < face; count--)
        dice[count] = dice[count - 1];
    dice[count] = face;
}

static int attacker_losses(const int *attack, int attacking, const int *defence, int defending)
{
    int losses = 0;
    for (int i = 0; i < least(attacking, defending); i++)
        losses += attack[i] <= defence[i];
    return losses;
}

static int roll_round(rt_play *play, int attacking, int defending)
{
    int attack[MOST_ATTACKING] = {0}, defence[MOST_DEFENDING] = {0};
    for (int i = 0; i < attacking; i++)
        insert(attack, i, (int)rt_roll(play, "attack", 1, FACES));
    for (int i = 0; i < defending; i++)
        insert(defence, i, (int)rt_roll(play, "defence", 1, FACES));
    return attacker_losses(attack, attacking, defence, defending);
}

/* For each number of dice, how many of their falls cost the attacker 0, 1 or 2 armies. */
static int64_t falls[MOST_ATTACKING + 1][MOST_DEFENDING + 1][MOST_DEFENDING + 1];

static void count_falls(int attacking, int defending)
{
    int all = 1;
    for (int i = 0; i < attacking + defending; i++)
        all *= FACES;
    for (int fall = 0; fall < all; fall++) {
        int attack[MOST_ATTACKING] = {0}, defence[MOST_DEFENDING] = {0};
        for (int i = 0, rest = fall; i < attacking + defending; i++, rest /= FACES)
            insert(i < attacking ? attack : defence, i < attacking ? i : i - attacking,
                   rest % FACES);
        falls[attacking][defending][attacker_losses(attack, attacking, defence, defending)]++;
    }
}

static int pick_round(rt_play *play, int attacking, int defending)
{
    return (int)rt_pick(play, "losses", falls[attacking][defending], MOST_DEFENDING + 1);
}

static void write_armies(rt_out *out, int64_t attackers, int64_t defenders)
{
    rt_out_int(out, "attackers", attackers);
    rt_out_int(out, "defenders", defenders);
}

static void fight(rt_play *play, round_rule *play_round)
{
    int64_t attackers = rt_in_int(rt_given(play), "attackers", 1, 10000, 3);
    int64_t defenders = rt_in_int(rt_given(play), "defenders", 1, 10000, 2);
    while (attackers > 0 && defenders > 0 && rt_next_step(play)) {
        int attacking = least(attackers, MOST_ATTACKING),
            defending = least(defenders, MOST_DEFENDING);
        int losses = play_round(play, attacking, defending);
        attackers -= losses;
        defenders -= least(attacking, defending) - losses;
        write_armies(rt_outcome(play), attackers, defenders);
        rt_out *state = rt_state(play);
        if (state)
            write_armies(state, attackers, defenders);
    }
}

static void battle(rt_play *play)
{
    fight(play, roll_round);
}

static void quick_battle(rt_play *play)
{
    fight(play, pick_round);
}

int main(void)
{
    static const rt_rule rules[] = {{"battle", NULL, battle}, {"quick-battle", NULL, quick_battle}};
    for (int attacking = 1; attacking <= MOST_ATTACKING; attacking++)
        for (int defending = 1; defending <= MOST_DEFENDING; defending++)
            count_falls(attacking, defending);
    return rt_serve("risk", "1.0", rules, 2);
}
