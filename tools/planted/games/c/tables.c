/* Monsters and equipment. */
#include "game.h"

const struct monster monsters[MONSTERS] = {
    {"cave rat", 5, 0, 3, 2, 0, PLAIN, PHYSICAL, PHYSICAL},
    {"jackal", 6, 0, 3, 3, FAST, PLAIN, PHYSICAL, FIRE},
    {"kobold", 8, 1, 4, 3, 0, SHOOTS, PHYSICAL, PHYSICAL},
    {"bat", 4, 0, 2, 2, FLYING | FAST, PLAIN, PHYSICAL, SHOCK},
    {"adder", 7, 1, 3, 4, 0, POISONS, VENOM, COLD},
    {"goblin", 10, 1, 5, 4, 0, PLAIN, PHYSICAL, PHYSICAL},
    {"cutpurse", 9, 1, 3, 5, FAST, STEALS, PHYSICAL, VENOM},
    {"skeleton", 12, 2, 5, 6, UNDEAD | MINDLESS, PLAIN, COLD, HOLY},
    {"zombie", 18, 0, 5, 6, UNDEAD | MINDLESS, PLAIN, VENOM, FIRE},
    {"gas spore", 3, 0, 1, 3, FLYING | MINDLESS, BURSTS, VENOM, FIRE},
    {"rust beetle", 11, 3, 3, 6, METAL, RUSTS, PHYSICAL, SHOCK},
    {"giant wasp", 8, 1, 4, 6, FLYING | FAST, POISONS, VENOM, COLD},
    {"orc archer", 13, 2, 6, 7, 0, SHOOTS, PHYSICAL, PHYSICAL},
    {"floating eye", 9, 0, 2, 5, FLYING, GAZES, PHYSICAL, SHOCK},
    {"ice sprite", 10, 1, 4, 7, FLYING, FREEZES, COLD, FIRE},
    {"hell hound", 16, 2, 6, 10, FAST, BREATHES, FIRE, COLD},
    {"ghoul", 17, 1, 6, 9, UNDEAD, FREEZES, VENOM, HOLY},
    {"ochre jelly", 20, 0, 4, 8, REGROWS | MINDLESS, RUSTS, SHOCK, COLD},
    {"ogre", 26, 1, 9, 12, BIG, PLAIN, PHYSICAL, VENOM},
    {"wraith", 15, 3, 5, 12, UNDEAD | FLYING, DRAINS, COLD, HOLY},
    {"troll", 24, 2, 8, 15, REGROWS | BIG, PLAIN, PHYSICAL, FIRE},
    {"harpy", 14, 1, 5, 9, FLYING, STEALS, PHYSICAL, SHOCK},
    {"clockwork bomb", 8, 4, 2, 8, METAL | MINDLESS, BURSTS, FIRE, SHOCK},
    {"basilisk", 22, 3, 6, 16, 0, GAZES, VENOM, COLD},
    {"yeti", 25, 2, 8, 14, BIG, FREEZES, COLD, FIRE},
    {"vampire", 23, 2, 7, 18, UNDEAD | REGROWS, DRAINS, COLD, HOLY},
    {"manticore", 27, 2, 8, 18, BIG | FLYING, SHOOTS, VENOM, PHYSICAL},
    {"iron golem", 30, 5, 9, 22, METAL | MINDLESS | BIG, PLAIN, FIRE, SHOCK},
    {"wyvern", 28, 3, 8, 22, FLYING | BIG, POISONS, PHYSICAL, COLD},
    {"red dragon", 38, 4, 11, 35, FLYING | BIG, BREATHES, FIRE, COLD},
};

/* clang-format off */
const struct weapon weapons[WEAPONS] = {
    {"dagger", 5, 90, PHYSICAL, BACKSTAB},
    {"short sword", 7, 85, PHYSICAL, NO_BRAND},
    {"spear", 7, 80, PHYSICAL, REACH},
    {"battle axe", 10, 70, PHYSICAL, CLEAVE},
    {"mace", 8, 75, PHYSICAL, STUN},
    {"sling", 4, 75, PHYSICAL, RANGED},
    {"longbow", 7, 70, PHYSICAL, RANGED},
    {"flame tongue", 8, 80, FIRE, NO_BRAND},
    {"frost pike", 8, 75, COLD, REACH},
    {"storm hammer", 9, 70, SHOCK, STUN},
    {"viper fang", 5, 90, VENOM, BACKSTAB},
    {"sun blade", 8, 85, HOLY, NO_BRAND},
    {"black scythe", 9, 65, COLD, VAMPIRIC},
    {"giant slayer", 8, 80, PHYSICAL, SLAYING},
};

const struct armour armours[ARMOURS] = {
    {"robe", 0, 0, PHYSICAL},
    {"leather", 1, 1, PHYSICAL},
    {"chain mail", 2, 3, PHYSICAL},
    {"plate", 4, 6, PHYSICAL},
    {"fur cloak", 1, 1, COLD},
    {"dragon scale", 3, 3, FIRE},
    {"snakeskin", 1, 0, VENOM},
    {"mithril coat", 3, 1, PHYSICAL},
    {"vestments", 1, 0, HOLY},
    {"bone harness", 2, 2, COLD},
};
/* clang-format on */

const struct spell_row spells[SPELLS] = {
    [S_NONE] = {"none", 0, 0, 0, PHYSICAL},
    [S_SPARK] = {"spark", 1, 4, 3, SHOCK},
    [S_FIREBALL] = {"fireball", 5, 14, 4, FIRE},
    [S_FROST] = {"frost", 3, 7, 3, COLD},
    [S_LIGHTNING] = {"lightning", 4, 11, 4, SHOCK},
    [S_STING] = {"sting", 2, 3, 2, VENOM},
    [S_SMITE] = {"smite", 4, 9, 2, HOLY},
    [S_SLEEP] = {"sleep", 3, 4, 3, PHYSICAL},
    [S_TERROR] = {"terror", 3, 3, 2, PHYSICAL},
    [S_BLINK] = {"blink", 2, 0, 2, PHYSICAL},
    [S_MEND] = {"mend", 4, 10, 4, HOLY},
    [S_STONESKIN] = {"stoneskin", 3, 6, 4, PHYSICAL},
    [S_SIPHON] = {"siphon", 4, 8, 1, COLD},
    [S_SHATTER] = {"shatter", 4, 6, 2, PHYSICAL},
    [S_QUAKE] = {"quake", 6, 16, 4, PHYSICAL},
    [S_MIDAS] = {"midas", 5, 8, 1, PHYSICAL},
};

const char *const ring_names[RINGS] = {"none",     "accuracy", "protection", "regeneration",
                                       "wizardry", "thorns",   "greed",      "free action",
                                       "embers",   "stealth",  "sustenance", "second life"};

const char *const item_names[ITEMS] = {
    "none",        "healing potion", "antidote",   "mana potion", "speed potion",
    "rage potion", "ration",         "mushroom",   "holy water",  "fire flask",
    "smoke bomb",  "whetstone",      "armour kit", "net",         "war horn",
    "troll blood"};
