/* A dungeon crawl along one corridor: the hero stands at 0, and a monster comes nearer. */
#ifndef GAME_H
#define GAME_H

#include <stdbool.h>

enum { PACK_SIZE = 4, BOOK_SIZE = 3, MAX_DEPTH = 8, CORRIDOR = 4 };
enum { MONSTERS = 30, WEAPONS = 14, ARMOURS = 10, RINGS = 12, ITEMS = 16, SPELLS = 16 };

enum element { PHYSICAL, FIRE, COLD, SHOCK, VENOM, HOLY };
enum trait { UNDEAD = 1, FLYING = 2, FAST = 4, REGROWS = 8, METAL = 16, MINDLESS = 32, BIG = 64 };
enum attack { PLAIN, POISONS, RUSTS, STEALS, DRAINS, FREEZES, BREATHES, SHOOTS, GAZES, BURSTS };
enum brand { NO_BRAND, REACH, CLEAVE, STUN, BACKSTAB, VAMPIRIC, SLAYING, RANGED };
enum timer { POISONED, ASLEEP, SLOWED, HASTED, AFRAID, BLIND, SHIELDED, ENRAGED, TIMERS };
enum ring {
    R_NONE,
    R_ACCURACY,
    R_PROTECTION,
    R_REGENERATION,
    R_WIZARDRY,
    R_THORNS,
    R_GREED,
    R_FREE_ACTION,
    R_EMBERS,
    R_STEALTH,
    R_SUSTENANCE,
    R_SECOND_LIFE
};
enum item {
    I_NONE,
    I_HEALING,
    I_ANTIDOTE,
    I_MANA,
    I_SPEED,
    I_RAGE,
    I_RATION,
    I_MUSHROOM,
    I_HOLY_WATER,
    I_FIRE_FLASK,
    I_SMOKE_BOMB,
    I_WHETSTONE,
    I_ARMOUR_KIT,
    I_NET,
    I_WAR_HORN,
    I_TROLL_BLOOD
};
enum spell {
    S_NONE,
    S_SPARK,
    S_FIREBALL,
    S_FROST,
    S_LIGHTNING,
    S_STING,
    S_SMITE,
    S_SLEEP,
    S_TERROR,
    S_BLINK,
    S_MEND,
    S_STONESKIN,
    S_SIPHON,
    S_SHATTER,
    S_QUAKE,
    S_MIDAS
};

struct monster {
    const char *name;
    int hp, armour, damage, experience, traits;
    enum attack attack;
    enum element resists, fears;
};

struct weapon {
    const char *name;
    int damage, accuracy;
    enum element element;
    enum brand brand;
};

struct armour {
    const char *name;
    int protection, weight;
    enum element resists;
};

struct spell_row {
    const char *name;
    int cost, power, range;
    enum element element;
};

extern const struct monster monsters[MONSTERS];
extern const struct weapon weapons[WEAPONS];
extern const struct armour armours[ARMOURS];
extern const struct spell_row spells[SPELLS];
extern const char *const ring_names[RINGS], *const item_names[ITEMS];

struct creature {
    int hp, max_hp, timers[TIMERS];
};

struct game {
    struct creature hero, foe;
    int weapon, armour, ring, pack[PACK_SIZE], book[BOOK_SIZE], lairs[MAX_DEPTH], lair_count;
    int mana, food, gold, experience, level, sharpness, rust, depth, distance, turn;
};

static inline const struct monster *foe_kind(const struct game *g)
{
    return &monsters[g->lairs[g->depth]];
}

static inline bool foe_is(const struct game *g, int trait)
{
    return (foe_kind(g)->traits & trait) != 0;
}

static inline void heal(struct creature *who, int amount)
{
    who->hp += amount;
    if (who->hp > who->max_hp)
        who->hp = who->max_hp;
}

/* The adapter supplies the dice. */
int roll(const char *label, int lo, int hi);
bool percent(const char *label, int chance);

int hurt_foe(struct game *g, int damage, enum element element);
bool in_reach(const struct game *g);
void strike(struct game *g);
int spell_cost(const struct game *g, int spell);
void cast(struct game *g, int spell);
void use(struct game *g, int slot);
void enter_lair(struct game *g);
void end_turn(struct game *g);

#endif
