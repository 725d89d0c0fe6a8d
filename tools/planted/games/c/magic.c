/* Spells and items. */
#include "game.h"

int spell_cost(const struct game *g, int spell)
{
    int cost = spells[spell].cost + armours[g->armour].weight / 3;
    if (g->ring == R_WIZARDRY && cost > 1)
        cost--;
    return cost;
}

static void charm(struct game *g, enum timer timer, int turns)
{
    if (foe_is(g, MINDLESS))
        return;
    if (percent("charm", foe_is(g, BIG) ? 50 : 85))
        g->foe.timers[timer] = turns;
}

void cast(struct game *g, int spell)
{
    const struct spell_row *row = &spells[spell];
    int power = row->power + g->level / 2;
    g->mana -= spell_cost(g, spell);
    switch (spell) {
    case S_FIREBALL:
        hurt_foe(g, roll("spell", power / 2, power), FIRE);
        if (g->distance == 1 && armours[g->armour].resists != FIRE)
            g->hero.hp -= 3;
        break;
    case S_FROST:
        if (hurt_foe(g, power, COLD) >= 5)
            g->foe.timers[SLOWED] = 4;
        break;
    case S_STING:
        if (hurt_foe(g, power, VENOM) > 1)
            g->foe.timers[POISONED] += 5;
        break;
    case S_SLEEP:
        charm(g, ASLEEP, power);
        break;
    case S_TERROR:
        charm(g, AFRAID, power);
        break;
    case S_BLINK:
        g->distance = CORRIDOR;
        break;
    case S_MEND:
        heal(&g->hero, armours[g->armour].resists == HOLY ? power + 5 : power);
        break;
    case S_STONESKIN:
        g->hero.timers[SHIELDED] = power;
        break;
    case S_SIPHON:
        if (!foe_is(g, UNDEAD))
            heal(&g->hero, hurt_foe(g, power, COLD) / 2);
        break;
    case S_SHATTER:
        hurt_foe(g, foe_is(g, METAL) ? power * 3 : power, PHYSICAL);
        break;
    case S_QUAKE:
        if (!foe_is(g, FLYING))
            hurt_foe(g, power, PHYSICAL);
        g->hero.hp -= roll("rubble", 0, 2);
        break;
    case S_MIDAS:
        if (g->foe.hp <= power) {
            g->gold += g->foe.hp * 4;
            g->foe.hp = 0;
        }
        break;
    default:
        hurt_foe(g, roll("spell", power / 2, power), row->element);
    }
}

void use(struct game *g, int slot)
{
    int item = g->pack[slot];
    g->pack[slot] = I_NONE;
    switch (item) {
    case I_HEALING:
        if (g->hero.hp == g->hero.max_hp)
            g->hero.max_hp += 2;
        heal(&g->hero, 15);
        break;
    case I_ANTIDOTE:
        g->hero.timers[POISONED] = g->hero.timers[BLIND] = 0;
        break;
    case I_MANA:
        g->mana += 8;
        break;
    case I_SPEED:
        g->hero.timers[HASTED] = 6;
        g->hero.timers[SLOWED] = 0;
        break;
    case I_RAGE:
        g->hero.timers[ENRAGED] = 7;
        break;
    case I_RATION:
        g->food += 30;
        break;
    case I_MUSHROOM:
        g->food += 8;
        if (percent("mushroom", 30))
            g->hero.timers[BLIND] = 4;
        break;
    case I_HOLY_WATER:
        if (g->foe.hp > 0 && foe_is(g, UNDEAD))
            hurt_foe(g, 12, HOLY);
        else
            heal(&g->hero, 4);
        break;
    case I_FIRE_FLASK:
        hurt_foe(g, 11 - g->distance, FIRE);
        break;
    case I_SMOKE_BOMB:
        g->foe.timers[BLIND] = 5;
        break;
    case I_WHETSTONE:
        g->sharpness += weapons[g->weapon].brand == STUN ? 1 : 2;
        break;
    case I_ARMOUR_KIT:
        g->rust = g->rust > 0 ? 0 : -1;
        break;
    case I_NET:
        g->foe.timers[SLOWED] = foe_is(g, FLYING) ? 8 : 4;
        break;
    case I_WAR_HORN:
        g->foe.timers[ASLEEP] = 0;
        charm(g, AFRAID, 4);
        break;
    case I_TROLL_BLOOD:
        heal(&g->hero, g->hero.max_hp / 2);
        g->hero.timers[POISONED] += 3;
        break;
    }
}
