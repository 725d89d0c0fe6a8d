/* Blows, monsters' turns and the passing of time. */
#include "game.h"

int hurt_foe(struct game *g, int damage, enum element element)
{
    const struct monster *kind = foe_kind(g);
    if (element == PHYSICAL)
        damage -= kind->armour;
    else if (element == kind->resists)
        damage /= 3;
    else if (element == kind->fears)
        damage += damage / 2;
    if (element == FIRE && g->ring == R_EMBERS)
        damage += 3;
    if (damage < 1)
        damage = 1;
    g->foe.hp -= damage;
    g->foe.timers[ASLEEP] = 0;
    return damage;
}

static int hurt_hero(struct game *g, int damage, enum element element)
{
    if (element == PHYSICAL)
        damage -= roll("armour", 0, armours[g->armour].protection) - g->rust;
    else if (element == armours[g->armour].resists)
        damage /= 2;
    if (g->ring == R_PROTECTION)
        damage--;
    if (g->hero.timers[SHIELDED])
        damage -= 3;
    if (damage <= 0)
        return 0;
    g->hero.hp -= damage;
    return damage;
}

bool in_reach(const struct game *g)
{
    enum brand brand = weapons[g->weapon].brand;
    return brand == RANGED || g->distance <= (brand == REACH ? 2 : 1);
}

void strike(struct game *g)
{
    const struct weapon *weapon = &weapons[g->weapon];
    int accuracy = weapon->accuracy + (g->ring == R_ACCURACY ? 15 : 0);
    if (g->hero.timers[BLIND])
        accuracy /= 2;
    if (foe_is(g, FLYING) && weapon->brand != RANGED)
        accuracy -= 10;
    if (!g->foe.timers[ASLEEP] && !percent("hero/hit", accuracy))
        return;
    int damage = roll("hero/damage", 2, weapon->damage) + g->sharpness + g->level;
    if (g->hero.timers[ENRAGED])
        damage += 4;
    if (weapon->brand == BACKSTAB && (g->foe.timers[ASLEEP] || g->foe.timers[BLIND]))
        damage *= 3;
    if (weapon->brand == SLAYING && foe_is(g, BIG))
        damage *= 2;
    if (weapon->brand == CLEAVE)
        damage += foe_kind(g)->armour / 2;
    damage = hurt_foe(g, damage, weapon->element);
    if (weapon->brand == VAMPIRIC && !foe_is(g, UNDEAD | METAL))
        heal(&g->hero, damage / 3);
    if (weapon->brand == STUN && percent("stun", 25))
        g->foe.timers[SLOWED] += 2;
}

static void after_bite(struct game *g, int damage)
{
    switch (foe_kind(g)->attack) {
    case POISONS:
        if (armours[g->armour].resists != VENOM)
            g->hero.timers[POISONED] += 3;
        break;
    case RUSTS:
        if (armours[g->armour].weight >= 3 && g->rust < 3)
            g->rust++;
        break;
    case STEALS:
        g->gold -= g->gold / 3;
        g->foe.timers[AFRAID] = 3;
        break;
    case DRAINS:
        heal(&g->foe, damage / 2);
        g->mana -= g->mana > 0;
        break;
    case FREEZES:
        if (g->ring != R_FREE_ACTION && percent("freeze", 40))
            g->hero.timers[SLOWED] = 3;
        break;
    default:
        break;
    }
    if (g->ring == R_THORNS)
        g->foe.hp -= 2;
}

static void foe_acts(struct game *g)
{
    const struct monster *kind = foe_kind(g);
    if (g->foe.timers[ASLEEP] || (g->foe.timers[SLOWED] && g->turn % 2))
        return;
    if (g->foe.timers[AFRAID]) {
        g->distance += g->distance < CORRIDOR;
    } else if (kind->attack == BREATHES && g->distance <= 3 && g->turn % 4 == 0) {
        hurt_hero(g, kind->damage + 2, FIRE);
    } else if (kind->attack == GAZES && !g->hero.timers[BLIND] && percent("gaze", 30)) {
        g->hero.timers[BLIND] = 3;
    } else if (g->distance > 1 && kind->attack == SHOOTS && percent("shoot", 60)) {
        hurt_hero(g, roll("foe/damage", 1, kind->damage) - 1, PHYSICAL);
    } else if (g->distance > 1) {
        g->distance -= foe_is(g, FAST) && g->distance > 2 ? 2 : 1;
    } else if (percent("foe/hit", g->foe.timers[BLIND] ? 30 : 70 + armours[g->armour].weight)) {
        int damage = hurt_hero(g, roll("foe/damage", 1, kind->damage), PHYSICAL);
        if (damage > 0)
            after_bite(g, damage);
    }
}

static void foe_dies(struct game *g)
{
    const struct monster *kind = foe_kind(g);
    if (kind->attack == BURSTS && g->distance <= 2)
        hurt_hero(g, 9, kind->resists);
    int gold = roll("gold", 0, kind->experience);
    g->gold += g->ring == R_GREED ? gold * 2 : gold;
    g->experience += kind->experience;
    while (g->experience >= g->level * 15) {
        g->experience -= g->level++ * 15;
        g->hero.max_hp += 4;
        g->mana += 3;
    }
    if (g->pack[0] == I_NONE && percent("drop", 25))
        g->pack[0] = roll("loot", 1, ITEMS - 1);
    g->foe = (struct creature){0};
}

static void tick(struct creature *who)
{
    if (who->timers[POISONED])
        who->hp--;
    for (int i = 0; i < TIMERS; i++)
        if (who->timers[i] > 0)
            who->timers[i]--;
}

void enter_lair(struct game *g)
{
    g->foe = (struct creature){.hp = foe_kind(g)->hp, .max_hp = foe_kind(g)->hp};
    g->distance = roll("distance", 2, CORRIDOR);
    if (percent("asleep", g->ring == R_STEALTH ? 70 : 20 - 2 * armours[g->armour].weight))
        g->foe.timers[ASLEEP] = 5;
}

void end_turn(struct game *g)
{
    g->turn++;
    if (g->foe.hp > 0 && !(g->hero.timers[HASTED] && g->turn % 2)) {
        foe_acts(g);
        if (g->hero.timers[SLOWED] && g->turn % 3 == 0)
            foe_acts(g);
        if (foe_is(g, REGROWS) && !g->foe.timers[POISONED])
            heal(&g->foe, 1);
    }
    tick(&g->hero);
    tick(&g->foe);
    if (g->foe.hp <= 0 && g->foe.max_hp > 0)
        foe_dies(g);
    if (g->food == 0)
        g->hero.hp--;
    else if (g->ring != R_SUSTENANCE || g->turn % 3 == 0)
        g->food--;
    if (g->hero.hp > 0 && g->turn % (g->ring == R_REGENERATION ? 2 : 6) == 0)
        heal(&g->hero, 1);
    if (g->turn % 4 == 0)
        g->mana++;
    if (g->hero.hp <= 0 && g->ring == R_SECOND_LIFE) {
        g->hero.hp = g->hero.max_hp / 3;
        g->ring = R_NONE;
    }
}
