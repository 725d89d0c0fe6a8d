/* The games on which exploring is judged. Nothing may be chosen by its result on these. */
#include "game.h"

#include <stdlib.h>

/* Two monsters fight, and each side has three. Every attack has a rule for one rare case. */
bool monsters(void *state, rt_in *input)
{
    static const char *const attacks[] = {"tackle", "ember",  "soak",  "spark",  "frost", "toxin",
                                          "lull",   "growl",  "focus", "drench", "blaze", "quake",
                                          "mirror", "devour", "gale",  "rest",   "doom",  "nova"};
    static const char *const states[] = {NULL, "burnt", "wet", "numb", "frozen", "sick", "asleep"};
    enum { SWITCH = COUNT(attacks), HP = 40 };
    struct {
        int turn, active[2], boost[2], last[2], weather, wounds[6], status[6];
    } *g = state;
    (void)input;
    int side = g->turn++ % 2, me = 3 * side + g->active[side], it = 3 * !side + g->active[!side];
    for (int i = 0; i < 6; i++)
        offer(me % 3 * 6 + i, attacks[me % 3 * 6 + i], "");
    for (int i = 0; i < 3; i++)
        if (i != g->active[side] && g->wounds[3 * side + i] < HP)
            offer(SWITCH + i, "switch to", (const char *[]){"pup", "newt", "moth"}[i]);
    int move = choose("move");
    if (move >= SWITCH) {
        rule("pass a boost", g->boost[side] >= 3);
        g->active[side] = move - SWITCH;
        g->boost[side] = 0;
    } else if (!one_in("miss", 10)) {
        bool is_critical = one_in("critical", 24);
        bool is_special = g->status[it] == 1 + move * 5 % 6 &&
                          (move % 2 ? g->weather == 1 + move % 4 / 2 : is_critical);
        int damage = move % 6 == 2 ? 0 : roll("damage", 2, 6) + g->boost[side] + 4 * is_critical;
        g->wounds[it] += damage + 5 * rule(attacks[move], is_special);
        if (move % 3 != 2 && one_in("effect", 8))
            g->status[it] = 1 + move % 7 % 6;
        g->weather = move == 9 ? 1 : move == 10 ? 2 : one_in("clears", 6) ? 0 : g->weather;
        g->boost[side] = clamp(g->boost[side] + (move % 6 == 2), 0, 6);
        rule("greatest boost", g->boost[side] == 6);
        rule("boosted critical", g->boost[side] >= 4 && is_critical);
        rule("mirror a nova", move == 12 && g->last[!side] == 17 && g->status[me]);
        g->wounds[it] -= rule("endure", g->wounds[it] == HP && one_in("endure", 30));
    }
    g->last[side] = move;
    g->wounds[me] += g->status[me] == 5 && g->wounds[me] < HP - 1;
    rule("all asleep", g->status[0] == 6 && g->status[3] == 6 && me % 3 + it % 3 == 0);
    for (int i = 0; i < 3 && g->wounds[3 * !side + g->active[!side]] >= HP; i++)
        g->active[!side] = i;
    bool is_won = g->wounds[3 * !side + g->active[!side]] >= HP;
    rule("win by a hair", is_won && g->wounds[me] == HP - 1);
    rule("quick win", is_won && g->turn < 45);
    show("turn", g->turn);
    show_text("status", states[g->status[me]]);
    show_text("foe-status", states[g->status[it]]);
    show("weather", g->weather);
    show_list("active", g->active, 2);
    show_list("boost", g->boost, 2);
    show_list("wounds", g->wounds, 6);
    return !is_won;
}

/* A text adventure. Each third door is locked, and opens to a thing from an earlier room. */
bool adventure(void *state, rt_in *input)
{
    static const char *const rooms[] = {"gate",  "yard",   "well",  "hall",  "pantry", "cellar",
                                        "crypt", "tunnel", "river", "tower", "study",  "roof"};
    static const char *const things[] = {"rope", "lamp", "key",  "bone",
                                         "oar",  "book", "bell", "gem"};
    static const int homes[] = {0, 1, 3, 4, 6, 7, 9, 10}, keys[] = {0, 2, 4};
    enum { ON, BACK, SEARCH, TAKE = 8, DROP = 16, USE = 24, CARRIED = -1, MOST_CARRIED = 3 };
    struct {
        int moves, room, opened, score, lit, ghost, place[COUNT(things)];
    } *g = state;
    (void)input;
    int load = 0;
    for (int i = 0; i < COUNT(things); i++) {
        g->place[i] = g->moves ? g->place[i] : homes[i];
        load += g->place[i] == CARRIED;
    }
    for (int i = 0; i < COUNT(things); i++) {
        if (g->place[i] == g->room && load < MOST_CARRIED)
            offer(TAKE + i, "take", things[i]);
        if (g->place[i] == CARRIED) {
            offer(DROP + i, "drop", things[i]);
            offer(USE + i, "use", things[i]);
        }
    }
    if (g->room < 3 * g->opened + 2)
        offer(ON, "go to", rooms[g->room + 1]);
    if (g->room)
        offer(BACK, "go to", rooms[g->room - 1]);
    offer(SEARCH, "search", "");
    int move = choose("command"), used = move - USE, dropped = move - DROP;
    g->room += (move == ON) - (move == BACK);
    if (move >= TAKE && move < USE)
        g->place[move % 8] = move < DROP ? CARRIED : g->room;
    rule(rooms[g->room], g->room > 2);
    g->opened += g->opened < 3 && g->room == 3 * g->opened + 2 && used == keys[g->opened];
    g->lit = used == 1 ? 10 : g->lit - (g->lit > 0);
    g->ghost = g->room >= 5 && (g->ghost || one_in("ghost", 60));
    g->ghost &= !rule("ring the ghost away", g->ghost && used == 6);
    g->score += rule("read by lamplight", used == 5 && g->lit && g->room == 10);
    g->score += rule("bury the bone", dropped == 3 && g->room == 6);
    g->score += rule("feed the dog", used == 3 && g->room == 1);
    g->score += rule("a wish", dropped == 7 && g->room == 2);
    g->score += rule("runes", move == SEARCH && g->room == 6 && g->lit);
    g->score += rule("hidden coin", move == SEARCH && g->room == 4 && one_in("find", 50));
    g->score += rule("catch a fish", used == 0 && g->room == 8 && one_in("bite", 20));
    rule("lightning", g->room == 11 && g->place[2] == CARRIED && one_in("lightning", 100));
    rule("the ghost takes the lamp", g->ghost && dropped == 1);
    show("moves", ++g->moves);
    show_text("room", rooms[g->room]);
    show("score", g->score);
    show("opened", g->opened);
    show("ghost", g->ghost);
    for (int i = 0; i < COUNT(things); i++)
        show(things[i], g->place[i] == CARRIED);
    return !rule("eaten in the dark", g->room == 7 && !g->lit && one_in("grue", 4));
}

/* A race of three laps, in which a higher gear rolls a greater die, and bends wear the tyres. */
bool rally(void *state, rt_in *input)
{
    enum { UP, DOWN, HOLD, NITRO, PIT, LAP = 120, BEND = 30, WORN = 12 };
    struct {
        int turn, at, gear, wear, heat, nitro, rain, rival, stops, top;
    } *g = state;
    (void)input;
    offer(UP, "shift up", "");
    offer(DOWN, "shift down", "");
    offer(HOLD, "hold", "");
    if (g->nitro < 3 && g->gear >= 3)
        offer(NITRO, "nitro", "");
    if (g->at > LAP / 2 && g->at % LAP < 8 && g->gear < 2)
        offer(PIT, "pit", "");
    int move = choose("move"), from = g->at;
    g->gear = clamp(g->gear + (move == UP) - (move == DOWN), 0, 5);
    int speed = move == PIT ? 0 : roll("speed", 1 + g->gear, 2 + 3 * g->gear) + 8 * (move == NITRO);
    g->at += speed;
    g->rival += roll("rival", 3, 7);
    g->nitro += move == NITRO;
    g->heat = clamp(g->heat + g->gear - 3 + 3 * (move == NITRO), 0, 20);
    g->rain = one_in("rain", 120) ? 12 : g->rain - (g->rain > 0);
    g->top = g->gear == 5 ? g->top + 1 : 0;
    if (g->at / BEND > from / BEND) {
        g->wear += clamp(g->gear - 1, 0, 9) + 2 * rule("aquaplane", g->rain && g->gear >= 4);
        g->wear -= rule("perfect drift", g->gear == 5 && g->at % BEND == 0);
        g->wear += 4 * rule("puncture", g->wear >= 9 && one_in("puncture", 40));
    }
    if (move == PIT) {
        rule("rain tyres", g->rain > 0);
        rule("just in time", g->wear == WORN - 1);
        rule("stuck wheel nut", one_in("nut", 60));
        rule("third stop", ++g->stops == 3);
        g->wear = 0;
    }
    rule("top speed", speed == 25);
    rule("flat out", g->top == 8);
    rule("collision", g->at == g->rival && g->gear >= 4 && one_in("collision", 10));
    rule("lap the rival", g->at - g->rival >= LAP);
    rule("lapped", g->rival - g->at >= 2 * LAP);
    rule("engine fire", g->heat == 20 && one_in("fire", 25));
    bool is_home = rule("finish", g->at >= 3 * LAP);
    rule("win", is_home && g->rival < 3 * LAP);
    rule("photo finish", is_home && abs(g->rival - g->at) <= 1);
    rule("record", is_home && g->turn < 50);
    rule("no stop", is_home && !g->stops);
    show("turn", ++g->turn);
    show("at", g->at);
    show("lap", g->at / LAP);
    show("rival", g->rival);
    show("gear", g->gear);
    show("wear", g->wear);
    show("heat", g->heat);
    show("nitro", g->nitro);
    show("rain", g->rain > 0);
    return !is_home && g->wear < WORN;
}

/* A farm of four plots, over two years. The corpus generates each step's chore and plot. */
bool farm(void *state, rt_in *input)
{
    static const char *const chores[] = {"sow", "water", "reap", "feed", "shop", "sleep", NULL};
    static const char *const seasons[] = {"spring", "summer", "autumn", "winter"};
    static const char *const goods[] = {"hen", "scarecrow", "cow", "greenhouse", "tractor"};
    enum { SOW, WATER, REAP, FEED, SHOP, SLEEP, RIPE = 3 };
    struct {
        int day, money, tired, bought, love, crops, growth[4], dry[4];
    } *g = state;
    int chore = rt_in_word(input, "chore", chores, 0), i = (int)rt_in_int(input, "plot", 0, 3, 0);
    int season = g->day++ / 30 % 4, ripe = 0;
    g->tired = chore == SLEEP ? 0 : g->tired + 1;
    rule("faint", g->tired == 35);
    if (chore == SOW && !g->growth[i] && (season < 3 || rule("sow in winter", g->bought > 3))) {
        g->growth[i] = 1;
        g->dry[i] = 0;
    } else if (chore == WATER && g->growth[i]) {
        g->dry[i] = 0;
        rule("giant crop", ++g->growth[i] == 9);
    } else if (chore == REAP && g->growth[i] >= RIPE) {
        g->money += roll("price", 10, 30) + 50 * rule("golden crop", one_in("golden", 80));
        g->money += 30 * rule("harvest fair", g->day % 120 == 85);
        g->growth[i] = 0;
        rule("twelve crops", ++g->crops == 12);
    } else if (chore == FEED && g->bought) {
        rule("devoted", ++g->love == 25);
        g->money += 2 + 9 * rule("twin calves", g->bought > 2 && one_in("twins", 30));
    } else if (chore == SHOP && g->bought < COUNT(goods) && g->money >= 30 + 15 * g->bought) {
        g->money -= 30 + 15 * g->bought;
        rule(goods[g->bought++], true);
    }
    bool is_storm = season == 1 && one_in("storm", 90);
    for (int plot = 0; plot < 4; plot++) {
        ripe += g->growth[plot] >= RIPE;
        if (++g->dry[plot] > 20 || rule("flattened", is_storm && g->growth[plot] > 4))
            g->growth[plot] = 0;
    }
    rule("all ripe", ripe == 4);
    rule("crows scared", g->bought > 1 && ripe > 1 && one_in("crows", 50));
    g->love -= rule("fox", g->bought && chore == SLEEP && season == 3 && one_in("fox", 40));
    rule("savings", g->money >= 200);
    show("day", g->day);
    show_text("season", seasons[season]);
    show("money", g->money);
    show("tired", g->tired);
    show("bought", g->bought);
    show("love", g->love);
    show_list("growth", g->growth, 4);
    return true;
}
