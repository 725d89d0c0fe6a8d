/* Vox Populi: whether a melee kill captures the defender. See docs/rules/unit-capture.md.
 *
 * Both editions read the same battle. `chance` rolls against a ratio of strengths; `surround`
 * counts the enemies around the defender, and drives off the units stacked with it. */
#include "editions.h"

enum { SIDES = 6, MAX_STACKED = 8, MAX_STRENGTH = 10000, NOWHERE = -1 };

enum { MELEE, RANGED };
static const char *const attacks[] = {"melee", "ranged", NULL};

typedef enum { LAND_UNIT, SHIP, EMBARKED, KINDS } unit_kind;
static const char *const kinds[] = {"land", "sea", "embarked", NULL};
static const char *const domains[] = {"land", "sea", NULL};

typedef enum { LAND, MOUNTAIN, ENCAMPMENT, CANAL, WATER, POLDER, BLOCKED } terrain;
static const char *const terrains[] = {"land",  "mountain", "encampment", "canal",
                                       "water", "polder",   "blocked",    NULL};

typedef struct {
    unit_kind kind[MAX_STACKED];
    int count;
} stack;

typedef struct {
    terrain terrain;
    stack enemies, friends;
} tile;

typedef struct {
    unit_kind domain;
    int64_t strength;
} fighter;

typedef struct {
    bool melee, killed;
    fighter attacker, defender;
    bool can_capture, capturable, crosses_mountains, city_state;
    stack stacked;
    tile neighbours[SIDES]; /* clockwise from the attacker */
} battle;

static stack read_stack(rt_in *in, const char *key)
{
    rt_in *list = rt_in_list(in, key, 0, MAX_STACKED);
    stack units = {.count = (int)rt_in_count(list)};
    for (int i = 0; i < units.count; i++)
        units.kind[i] = (unit_kind)rt_in_word(rt_in_item(list, (size_t)i), NULL, kinds, LAND_UNIT);
    return units;
}

static fighter read_fighter(rt_in *in)
{
    unit_kind domain = (unit_kind)rt_in_word(in, "domain", domains, LAND_UNIT);
    return (fighter){domain, rt_in_int(in, "strength", 1, MAX_STRENGTH, 10)};
}

static battle read_battle(rt_in *given)
{
    battle b;
    b.melee = rt_in_word(given, "attack", attacks, MELEE) == MELEE;
    b.killed = rt_in_bool(given, "killed", true);

    rt_in *attacker = rt_in_map(given, "attacker");
    b.attacker = read_fighter(attacker);
    b.can_capture = rt_in_bool(attacker, "can_capture", true);

    rt_in *defender = rt_in_map(given, "defender");
    b.defender = read_fighter(defender);
    b.capturable = rt_in_bool(defender, "capturable", true);
    b.crosses_mountains = rt_in_bool(defender, "crosses_mountains", false);
    b.city_state = rt_in_bool(defender, "city_state", false);
    b.stacked = read_stack(given, "stacked");

    rt_in *neighbours = rt_in_list(given, "neighbours", SIDES, SIDES);
    int usual = b.defender.domain == LAND_UNIT ? LAND : WATER;
    for (size_t side = 0; side < SIDES; side++) {
        rt_in *neighbour = rt_in_item(neighbours, side);
        b.neighbours[side].terrain = (terrain)rt_in_word(neighbour, "terrain", terrains, usual);
        b.neighbours[side].enemies = read_stack(neighbour, "enemies");
        b.neighbours[side].friends = read_stack(neighbour, "friends");
    }
    return b;
}

static int count_kind(const stack *units, unit_kind kind)
{
    int count = 0;
    for (int i = 0; i < units->count; i++)
        count += units->kind[i] == kind;
    return count;
}

static bool can_enter(const battle *b, unit_kind kind, terrain ground, bool retreating)
{
    switch (ground) {
    case LAND:
        return kind == LAND_UNIT;
    case MOUNTAIN:
        return kind == LAND_UNIT && b->crosses_mountains;
    case ENCAMPMENT:
        return kind == LAND_UNIT && !b->city_state;
    case CANAL:
        return kind != EMBARKED;
    case WATER:
        return kind != LAND_UNIT;
    case POLDER:
        return kind != LAND_UNIT || retreating;
    case BLOCKED:
        break;
    }
    return false;
}

static bool is_melee_in_own_domain(const battle *b)
{
    return b->melee && b->attacker.domain == b->defender.domain;
}

static bool may_capture(const battle *b)
{
    return is_melee_in_own_domain(b) && b->can_capture && b->capturable;
}

static int64_t chance_by_strength(const battle *b)
{
    if (!may_capture(b) || b->stacked.count > 0)
        return 0;
    int64_t chance = 10 + b->attacker.strength * 40 / b->defender.strength;
    return chance < 80 ? chance : 80;
}

static bool is_surrounded(const battle *b)
{
    int surrounders = 1, enterable = 0;
    for (int side = 0; side < SIDES; side++) {
        const tile *neighbour = &b->neighbours[side];
        surrounders += count_kind(&neighbour->enemies, b->defender.domain);
        enterable += can_enter(b, b->defender.domain, neighbour->terrain, false);
    }
    return 2 * surrounders >= enterable;
}

/* The side that a unit retreats to, as far from the attacker as it can, or NOWHERE. */
static int retreat(const battle *b, unit_kind kind, bool taken[SIDES][KINDS])
{
    static const int order[] = {3, 2, 4, 1, 5};
    for (size_t i = 0; i < sizeof order / sizeof order[0]; i++) {
        int side = order[i];
        const tile *neighbour = &b->neighbours[side];
        if (can_enter(b, kind, neighbour->terrain, true) && neighbour->enemies.count == 0 &&
            count_kind(&neighbour->friends, kind) == 0 && !taken[side][kind]) {
            taken[side][kind] = true;
            return side;
        }
    }
    return NOWHERE;
}

static void write_outcome(rt_out *outcome, const battle *b, int64_t chance, bool captured)
{
    rt_out_int(outcome, "chance", chance);
    rt_out_bool(outcome, "captured", captured);
    rt_out_bool(outcome, "attacker_advances",
                is_melee_in_own_domain(b) && b->killed && !captured && b->stacked.count == 0);

    rt_out *fates = rt_out_list(outcome, "stacked");
    bool taken[SIDES][KINDS] = {{false}};
    for (int i = 0; i < b->stacked.count; i++) {
        rt_out *unit = rt_out_map(fates, NULL);
        int side = captured ? retreat(b, b->stacked.kind[i], taken) : NOWHERE;
        rt_out_text(unit, "fate", !captured ? "stays" : side == NOWHERE ? "killed" : "retreats");
        if (side != NOWHERE)
            rt_out_int(unit, "to", side);
    }
}

static void play_chance(rt_play *play)
{
    battle b = read_battle(rt_given(play));
    while (rt_next_step(play) && rt_accept(play)) {
        int64_t chance = chance_by_strength(&b);
        bool captured = b.killed && chance > 0 && rt_roll(play, "capture", 1, 100) <= chance;
        write_outcome(rt_outcome(play), &b, chance, captured);
    }
}

static void play_surround(rt_play *play)
{
    battle b = read_battle(rt_given(play));
    while (rt_next_step(play)) {
        bool certain = may_capture(&b) && is_surrounded(&b);
        write_outcome(rt_outcome(play), &b, certain ? 100 : 0, b.killed && certain);
    }
}

int main(int argc, char **argv)
{
    static const rt_rule editions[] = {
        {"unit-capture", "chance", play_chance},
        {"unit-capture", "surround", play_surround},
    };
    return serve_edition(argc, argv, editions, sizeof editions / sizeof editions[0]);
}
