/* A battle of Risk, fought to the end. No army stays at home, both sides roll the most dice that
 * they may, and ties go to the defender. A step is one round.
 *
 * A round's five dice can fall in 7,776 ways, but all that matters is how many armies the attacker
 * loses. So a round is a pool, and exact odds follow three branches for it. */
#include <ruletrace/kit.h>

enum { MOST_ATTACKING = 3, MOST_DEFENDING = 2, FACES = 6 };

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Puts a die among those before it, the highest first. */
static void insert(int64_t *dice, int count, int64_t face)
{
    for (; count > 0 && dice[count - 1] < face; count--)
        dice[count] = dice[count - 1];
    dice[count] = face;
}

/* Returns the attacker's losses. */
static int64_t roll_round(rt_play *play, int64_t attacking, int64_t defending)
{
    int64_t attack[MOST_ATTACKING] = {0}, defence[MOST_DEFENDING] = {0}, losses = 0;
    for (int i = 0; i < attacking; i++)
        insert(attack, i, rt_roll(play, "attack", 1, FACES));
    for (int i = 0; i < defending; i++)
        insert(defence, i, rt_roll(play, "defence", 1, FACES));
    for (int i = 0; i < least(attacking, defending); i++)
        losses += attack[i] <= defence[i];
    return losses;
}

static void write_armies(rt_out *out, int64_t attackers, int64_t defenders)
{
    rt_out_int(out, "attackers", attackers);
    rt_out_int(out, "defenders", defenders);
}

static void battle(rt_play *play)
{
    int64_t attackers = rt_in_int(rt_given(play), "attackers", 1, 10000, 3);
    int64_t defenders = rt_in_int(rt_given(play), "defenders", 1, 10000, 2);
    while (attackers > 0 && defenders > 0 && rt_next_step(play)) {
        int64_t attacking = least(attackers, MOST_ATTACKING);
        int64_t defending = least(defenders, MOST_DEFENDING);
        int64_t losses = rt_pool2(play, "round", roll_round, attacking, defending);
        attackers -= losses;
        defenders -= least(attacking, defending) - losses;
        write_armies(rt_outcome(play), attackers, defenders);
        rt_out *state = rt_state(play);
        if (state)
            write_armies(state, attackers, defenders);
    }
}

int main(void)
{
    static const rt_rule rules[] = {{"battle", NULL, battle}};
    return rt_serve("risk", "1.0", rules, 1);
}
