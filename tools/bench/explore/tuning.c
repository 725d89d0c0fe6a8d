/* The games on which heuristics are chosen. Their rules are rare by moves, by dice or by both. */
#include "game.h"

#include <stdlib.h>

/* A deck-builder. Each card has a rule of its own, for when it follows a certain other card. */
bool deck(void *state, rt_in *input)
{
    static const char *const cards[] = {
        "penny",    "dagger", "buckler",  "scout",   "peddler", "torch",  "archer",  "monk",
        "smith",    "thief",  "herald",   "miner",   "witch",   "knight", "banker",  "oracle",
        "catapult", "druid",  "assassin", "paladin", "vampire", "golem",  "phoenix", "dragon"};
    enum { CARDS = COUNT(cards), PLAY = 0, BUY = CARDS, END = 2 * CARDS };
    struct {
        int turn, coins, damage, slain, wounds, played, last, ware, owned[CARDS], hand[CARDS];
    } *g = state;
    (void)input;
    for (int card = 0; card < CARDS; card++) {
        if (g->hand[card])
            offer(PLAY + card, "play", cards[card]);
        if ((card - g->ware + CARDS) % 5 == 0 && g->coins > card / 4)
            offer(BUY + card, "buy", cards[card]);
    }
    offer(END, "end turn", "");
    int move = choose("move"), card = move % CARDS, size = 0;
    if (move < BUY) {
        bool is_combo = rule(cards[card], g->played && g->last == card / 2);
        g->hand[card]--;
        g->coins += 1 + card % 3 + is_combo;
        g->damage += card / 3 * (rule("critical", card > 11 && one_in("critical", 40)) ? 3 : 1);
        g->last = card;
        g->coins += rule("five cards", ++g->played == 5) + rule("hoard", g->coins >= 12);
    } else if (move < END) {
        g->coins -= 1 + card / 4;
        g->wounds -= rule("set of four", ++g->owned[card] == 4 && card > 3);
        g->coins += rule("refund", card > 19 && one_in("refund", 60));
    } else {
        g->wounds += roll("attack", 0, 2) + rule("enraged", g->slain >= 2 && one_in("rage", 25));
        g->coins = g->played = 0;
        g->ware = roll("market", 0, 4);
        g->turn++;
        for (int i = 0; i < CARDS; i++) {
            g->hand[i] = 0;
            size += g->owned[i] + 2 * (i < 3);
        }
        for (int drawn = 0; drawn < 5; drawn++) {
            int at = roll("draw", 0, size - 1), i = 0;
            while ((at -= g->owned[i] + 2 * (i < 3)) >= 0)
                i++;
            rule("four of a kind", ++g->hand[i] == 4 && i > 2);
        }
        rule("thick deck", size >= 40);
    }
    if (g->damage >= 20 + 10 * g->slain) {
        rule("overkill", g->damage >= 32 + 10 * g->slain);
        rule("third boss", ++g->slain == 3);
        rule("fifth boss", g->slain == 5);
        g->damage = 0;
    }
    show("turn", g->turn);
    show("coins", g->coins);
    show("damage", g->damage);
    show("slain", g->slain);
    show("wounds", g->wounds);
    show_text("card", move < END ? cards[card] : NULL);
    show_list("owned", g->owned, CARDS);
    return g->wounds < 40;
}

/* A roguelike with long games, in which each floor is a corridor with the stairs at its end. */
/* NOLINTNEXTLINE(readability-function-size): a game is one list of rules */
bool roguelike(void *state, rt_in *input)
{
    static const char *const foes[] = {NULL, "rat", "kobold", "orc", "wraith", "troll", "lich"};
    static const char *const items[] = {NULL, "potion", "ration", "scroll", "wand", "amulet"};
    enum { EAST, WEST, REST, FIGHT, FLEE, DESCEND, PRAY, USE };
    struct {
        int turn, depth, x, wounds, hunger, xp, gold, foe, foe_hp, poison, blessed, pack[6];
    } *g = state;
    (void)input;
    offer(g->foe ? FIGHT : EAST, g->foe ? "attack" : "east", g->foe ? foes[g->foe] : "");
    offer(g->foe ? FLEE : WEST, g->foe ? "flee" : "west", "");
    offer(REST, "rest", "");
    if (!g->foe && g->x == 5)
        offer(DESCEND, "descend", "");
    if (!g->foe && g->x == 2 && g->depth % 3 == 2)
        offer(PRAY, "pray", "");
    for (int item = 1; item < COUNT(items); item++)
        if (g->pack[item])
            offer(USE + item, "use", items[item]);
    int move = choose("move"), level = g->xp / 10, used = move > USE ? move - USE : 0;
    g->pack[used] -= used > 0;
    g->x = clamp(g->x + (move == EAST) - (move == WEST || move == FLEE), 0, 5);
    g->wounds = clamp(g->wounds - (move == REST) - 10 * (used == 1), 0, 99);
    g->poison *= !rule("cure", used == 1 && g->poison);
    rule("eat when faint", used == 2 && g->hunger > 130);
    g->hunger = used == 2 ? 0 : g->hunger + 1;
    g->blessed |= rule("blessing", move == PRAY && one_in("favour", 30));
    g->wounds *= !rule("miracle", move == PRAY && g->wounds > 20);
    g->foe_hp -= 20 * rule("banish", used == 3 && g->foe == 4);
    g->foe_hp -= 8 * rule("zap a troll", used == 4 && g->foe == 5);
    g->wounds += 5 * rule("backfire", used == 4 && one_in("backfire", 50));
    rule("holy amulet", used == 5 && g->blessed);
    if (move == FIGHT)
        g->foe_hp -=
            roll("hit", 1, 6) + level + 30 * rule("behead", g->foe > 2 && one_in("behead", 100));
    if (g->foe && g->foe_hp <= 0) {
        rule(foes[g->foe], true);
        rule("close call", g->wounds >= 28 + 2 * level);
        g->xp += 2 * g->foe;
        g->gold += roll("gold", 1, 50);
        g->pack[rule("artefact", one_in("artefact", 200)) ? 5 : roll("loot", 1, 4)]++;
        g->foe = 0;
    } else if (g->foe && move != FLEE) {
        g->wounds += roll("bite", 0, g->foe);
        g->poison += 6 * (g->foe == 2 && one_in("venom", 12));
        g->xp -= rule("drain", g->foe == 4 && one_in("drain", 30));
    } else if (move == FLEE) {
        g->foe = 0;
    } else if (move <= WEST && one_in("encounter", 5)) {
        g->foe = clamp(g->depth / 2 + roll("kind", 0, 2), 1, 6);
        g->foe_hp = 3 * g->foe;
    }
    if (move == DESCEND || rule("trapdoor", move == EAST && one_in("trapdoor", 300))) {
        g->x = 0;
        rule("depth 5", ++g->depth == 5);
        rule("depth 9", g->depth == 9);
        rule("depth 13", g->depth == 13);
        rule("poisoned on the stairs", g->poison > 0);
    }
    g->wounds += (g->poison > 0) + rule("starving", g->hunger > 150);
    g->poison -= g->poison > 0;
    rule("rich", g->gold > 500);
    rule("level 8", level >= 8);
    show("turn", ++g->turn);
    show("depth", g->depth);
    show("x", g->x);
    show("hp", 30 + 2 * level - g->wounds);
    show("hunger", g->hunger);
    show("xp", g->xp);
    show("gold", g->gold);
    show("poison", g->poison);
    show("blessed", g->blessed);
    show_text("foe", foes[g->foe]);
    show_list("pack", g->pack + 1, 5);
    return g->wounds < 30 + 2 * level;
}

/* Two sides of three units on a field of 7 by 4, with a river at x = 3 and a hill at 5, 0. */
/* NOLINTNEXTLINE(readability-function-size): a game is one list of rules */
bool tactics(void *state, rt_in *input)
{
    static const char *const units[] = {"lancer", "ranger", "cleric", "ogre", "slinger", "shaman"};
    static const char *const ways[] = {"north", "south", "east", "west"};
    enum { STRIKE = 4, HEAL = 10, BRACE = 16, HP = 8 };
    struct {
        int turn, x[6], y[6], wounds[6], braced[6], charge[6], kills[6], held;
    } *g = state;
    (void)input;
    for (int i = 0; i < 6 && g->turn == 0; i++) {
        g->x[i] = i < 3 ? 0 : 6;
        g->y[i] = i % 3;
    }
    int side = g->turn++ % 2, near[6], adjacent = 0, alive[2] = {0};
    for (int i = 3 * side; i < 3 * side + 3; i++)
        if (g->wounds[i] < HP)
            offer(i, units[i], "");
    int u = choose("unit");
    for (int i = 0; i < 6; i++) {
        near[i] = g->wounds[i] < HP ? abs(g->x[i] - g->x[u]) + abs(g->y[i] - g->y[u]) : 99;
        adjacent += i / 3 != side && near[i] <= 1;
        if (i / 3 != side && near[i] <= (u % 3 == 1 ? 3 : 1))
            offer(STRIKE + i, "strike", units[i]);
        if (i / 3 == side && u % 3 == 2 && near[i] <= 1 && g->wounds[i])
            offer(HEAL + i, "heal", units[i]);
    }
    for (int way = 0; way < 4; way++)
        offer(way, "go", ways[way]);
    offer(BRACE, "brace", "");
    int move = choose("order"), t = (move - STRIKE) % 6;
    if (move < STRIKE) {
        g->x[u] = clamp(g->x[u] + (move == 2) - (move == 3), 0, 6);
        g->y[u] = clamp(g->y[u] + (move == 1) - (move == 0), 0, 3);
        g->wounds[u] += rule("swept away", g->x[u] == 3 && one_in("current", 80));
        rule("break through", g->x[u] == (side ? 0 : 6));
        rule("cleric breaks through", u == 2 && g->x[u] == 6);
    } else if (move < HEAL) {
        int die = roll("attack", 1, 20), damage = die < 6 ? 0 : roll("damage", 1, 3);
        damage += 2 * rule("charge", u % 3 == 0 && g->charge[u] >= 3);
        damage += rule("high ground", u == 1 && g->x[u] == 5 && g->y[u] == 0);
        damage += rule("both in the river", g->x[u] == 3 && g->x[t] == 3);
        damage += 3 * rule("pierce a brace", die == 20 && g->braced[t]);
        damage += rule("last stand", g->wounds[u] == HP - 1 && adjacent >= 2);
        g->wounds[u] += rule("riposte", die == 1 && near[t] <= 1 && g->braced[t] >= 2);
        g->wounds[t] += damage;
        if (g->wounds[t] >= HP) {
            rule("two kills", ++g->kills[u] == 2);
            rule("three kills", g->kills[u] == 3);
            rule("a healer kills", u % 3 == 2);
            g->wounds[t] -= 4 * rule("cheat death", one_in("fate", 50));
        }
    } else if (move < BRACE) {
        rule("heal the dying", g->wounds[t] == HP - 1 && t != u);
        g->wounds[t] -= rule("full heal", g->wounds[t] > 3 && one_in("grace", 20)) ? 4 : 1;
    }
    g->charge[u] = move == 2 + side ? g->charge[u] + 1 : 0;
    g->braced[u] = move == BRACE ? g->braced[u] + 1 : 0;
    g->held = g->x[0] == 5 && g->y[0] == 0 ? g->held + 1 : 0;
    rule("dug in", g->braced[u] == 6);
    rule("surrounded", adjacent == 3);
    rule("hold the hill", g->held == 20);
    for (int i = 0; i < 6; i++)
        alive[i / 3] += g->wounds[i] < HP;
    rule("duel", alive[0] == 1 && alive[1] == 1);
    rule("flawless", alive[side] == 3 && !alive[!side]);
    show("round", g->turn / 2);
    show_text("unit", units[u]);
    show_list("x", g->x, 6);
    show_list("y", g->y, 6);
    show_list("wounds", g->wounds, 6);
    show_list("braced", g->braced, 6);
    return !rule("rout", !alive[0] || !alive[1]);
}

/* A trading town. The corpus generates each step's order, good and amount. */
bool economy(void *state, rt_in *input)
{
    static const char *const orders[] = {"buy", "sell", "build", "borrow", "repay", "wait", NULL};
    static const char *const works[] = {"granary", "sawmill", "foundry", "mint"};
    enum { BUY, SELL, BUILD, BORROW, REPAY };
    struct {
        int day, cash, debt, people, slump, stock[4], price[4], built[4];
    } *g = state;
    int order = rt_in_word(input, "order", orders, 0), i = (int)rt_in_int(input, "good", 0, 3, 0);
    int amount = (int)rt_in_int(input, "amount", 1, 9, 1), price = 5 * (i + 1) + g->price[i];
    g->cash += g->day++ ? 0 : 100;
    if (order == BUY && g->cash >= price * amount) {
        g->cash -= price * amount;
        g->stock[i] += amount;
        g->price[i] += 1 + rule("corner the market", g->stock[i] >= 40);
        rule("last coin", g->cash == 0);
    } else if (order == SELL && g->stock[i] >= amount) {
        g->cash += price * amount;
        g->stock[i] -= amount;
        rule("sell at the peak", g->price[i] >= 10 && amount > 6);
        rule("sell in a slump", g->slump && i == 3);
        g->price[i]--;
    } else if (order == BUILD && g->stock[i] >= 8 && (i == 0 || g->built[i - 1])) {
        g->stock[i] -= 8;
        rule(works[i], true);
        rule("five of a kind", ++g->built[i] == 5);
        g->built[i] += rule("masterwork", i > 0 && one_in("masterwork", 40));
    } else if (order == BORROW && !rule("credit limit", g->debt > 400)) {
        g->cash += 10 * amount;
        g->debt += 11 * amount;
    } else if (order == REPAY && g->cash >= 10 * amount && g->debt) {
        g->cash -= 10 * amount;
        g->debt = rule("paid to the coin", g->debt == 10 * amount)
                      ? 0
                      : clamp(g->debt - 10 * amount, 0, 999);
    }
    g->price[i] = clamp(g->price[i] + roll("drift", -1, 1), -4, 15);
    g->slump = one_in("crash", 250) ? 6 : g->slump - (g->slump > 0);
    g->cash += 2 * g->built[1] + 5 * g->built[2] + 12 * g->built[3];
    g->cash -= 50 * rule("bank run", g->slump == 6 && g->debt > 300);
    g->built[2] -= rule("fire", g->built[2] && one_in("fire", 150));
    if (g->day % 10 == 0) {
        g->people += g->stock[0] > g->people ? g->built[0] : -rule("famine", g->people > 8);
        g->people /= 1 + rule("plague", g->people > 5 && one_in("plague", 30));
    }
    rule("city", g->people >= 20);
    rule("tycoon", g->cash - g->debt > 1000);
    rule("full stores", g->stock[0] > 9 && g->stock[1] > 9 && g->stock[2] > 9 && g->stock[3] > 9);
    show("day", g->day);
    show("cash", g->cash);
    show("debt", g->debt);
    show("people", g->people);
    show("slump", g->slump);
    show_list("stock", g->stock, 4);
    show_list("price", g->price, 4);
    show_list("built", g->built, 4);
    return !rule("bankrupt", g->cash < 0);
}
