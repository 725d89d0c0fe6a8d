/* The game of test_luck.py, which starts it thousands of times.
 *
 * A rare event has an effect if rules/bug is there. rules/shuffle changes the games in one of three
 * harmless ways: by idle moves, by another label for the roll, or by other dice of the game's own.
 */
#include <ruletrace/kit.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 32 };

static struct {
    char bug[WORD_BYTES], shuffle[WORD_BYTES], how[WORD_BYTES], effect[WORD_BYTES];
    char odds[WORD_BYTES], wide[WORD_BYTES];
} rules = {.odds = "100"};

static void read_rule(const char *path, char *word)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    if (fgets(word, WORD_BYTES, file))
        word[strcspn(word, "\n")] = '\0';
    fclose(file);
}

static bool is(const char *word, const char *expected)
{
    return strcmp(word, expected) == 0;
}

static uint64_t stir(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15 + 1;
    return bits ^ bits >> 29;
}

static bool strikes(rt_play *play)
{
    rt_out *moves = rt_options(play);
    rt_out_text(moves, NULL, "strike");
    rt_out_text(moves, NULL, "wait");
    for (long idle = is(rules.how, "move") ? strtol(rules.shuffle, NULL, 10) : 0; idle > 0; idle--)
        rt_out_int(moves, NULL, idle);
    return rt_choose_from(moves, "move") == 0;
}

static bool is_critical(rt_play *play, uint64_t *own)
{
    int64_t odds = strtol(rules.odds, NULL, 10);
    char label[2 * WORD_BYTES];
    snprintf(label, sizeof label, "crit%s", is(rules.how, "label") ? rules.shuffle : "");
    if (is(rules.how, "own"))
        return (*own = stir(*own)) % (uint64_t)odds == 0;
    return *rules.wide ? rt_roll(play, label, 0, odds - 1) == odds / 2
                       : rt_chance(play, label, 1, odds);
}

static void play_game(rt_play *play)
{
    uint64_t own = rt_seed(play);
    for (const char *letter = rules.shuffle; *letter; letter++)
        own = stir(own + (uint64_t)*letter);
    bool marked = rt_in_bool(rt_given(play), "marked", false), bug = *rules.bug;
    while (rt_next_step(play)) {
        if (strikes(play))
            marked |= is_critical(play, &own);
        if (marked && bug && is(rules.effect, "crash"))
            rt_fail(play, "marked");
        rt_out_bool(rt_outcome(play), "bad", marked && bug);
        rt_out_bool(rt_outcome(play), "marked", marked);
        rt_out *state = rt_state(play);
        if (state)
            rt_out_bool(state, "marked", marked && !(bug && is(rules.effect, "unsaved")));
    }
}

int main(void)
{
    static const rt_rule rule = {"r", NULL, play_game};
    read_rule("rules/bug", rules.bug);
    read_rule("rules/shuffle", rules.shuffle);
    read_rule("rules/how", rules.how);
    read_rule("rules/effect", rules.effect);
    read_rule("rules/odds", rules.odds);
    read_rule("rules/wide", rules.wide);
    return (is(rules.how, "own") ? rt_serve_with_own_dice : rt_serve)("game", NULL, &rule, 1);
}
