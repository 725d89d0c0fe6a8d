/* Dominions 5: whether an army thinks a battle worth its gems. See docs/rules/gem-usage.md.
 *
 * The enemy is weighed once, in the first step. Later steps move only the round and the rout. */
#include "editions.h"

enum { MAX_ENTRIES = 1000, MAX_CHASSIS = 1000000, MAX_COUNT = 100000, DEFAULT_CHASSIS = 5 };
enum { MAX_LEVEL = 99, MAX_CARRIED = 10000, MAX_ROUND = 1000, FREE_SPENDING_ROUND = 8 };

typedef enum { V5_53, V5_54 } edition;

enum { NO_SPELL, RETURNING, VORTEX_OF_RETURNING, OTHER_SPELL };
static const char *const spells[] = {"none", "returning", "vortex-of-returning", "other", NULL};

static const char *const magic_paths[] = {"fire",   "air",   "water",  "earth",
                                          "astral", "death", "nature", "blood"};

typedef enum { STANDS, RETREATS, RETURNS_AT_ONCE } retreat_class;

enum { MAGE, ITEMS, PATHS, SUM, CHASSIS, TRIGGERS };
static const char *const trigger_names[] = {"mage", "items", "paths", "sum", "chassis"};

typedef struct {
    int64_t chassis, levels, gems, blood_slaves, items; /* `levels` leaves out holy */
    bool berserk, scripted_retreat, returns_on_damage, casts_returning;
} commander;

typedef struct {
    int64_t friendly_chassis, troop_chassis;
    commander commanders[MAX_ENTRIES];
    size_t commander_count;
} armies;

typedef struct {
    int64_t hostile_chassis, paths, gems, items;
    bool fired[TRIGGERS];
} verdict;

static int64_t read_chassis(rt_in *unit)
{
    return rt_in_int(unit, "chassis", 0, MAX_CHASSIS, DEFAULT_CHASSIS);
}

static int64_t read_troops(rt_in *given, const char *key)
{
    rt_in *squads = rt_in_list(given, key, 0, MAX_ENTRIES);
    int64_t total = 0;
    for (size_t i = 0; i < rt_in_count(squads); i++) {
        rt_in *squad = rt_in_item(squads, i);
        int64_t chassis = read_chassis(squad);
        total += chassis * rt_in_int(squad, "count", 0, MAX_COUNT, 1);
    }
    return total;
}

static commander read_commander(rt_in *in)
{
    commander c = {.chassis = read_chassis(in)};
    rt_in *paths = rt_in_map(in, "paths");
    for (size_t i = 0; i < sizeof magic_paths / sizeof magic_paths[0]; i++)
        c.levels += rt_in_int(paths, magic_paths[i], 0, MAX_LEVEL, 0);
    rt_in_int(paths, "holy", 0, MAX_LEVEL, 0);

    c.gems = rt_in_int(in, "gems", 0, MAX_CARRIED, 0);
    c.blood_slaves = rt_in_int(in, "blood_slaves", 0, MAX_CARRIED, 0);
    c.items = rt_in_int(in, "items", 0, MAX_CARRIED, 0);
    c.berserk = rt_in_bool(in, "berserk", false);
    c.scripted_retreat = rt_in_bool(in, "scripted_retreat", false);
    c.returns_on_damage = rt_in_bool(in, "returns_on_damage", false);
    int spell = rt_in_word(in, "first_spell", spells, NO_SPELL);
    c.casts_returning = spell == RETURNING || spell == VORTEX_OF_RETURNING;
    return c;
}

static void read_armies(rt_in *given, armies *field)
{
    field->friendly_chassis = read_troops(given, "friendly");
    field->troop_chassis = read_troops(given, "hostile_troops");
    rt_in *commanders = rt_in_list(given, "hostile_commanders", 0, MAX_ENTRIES);
    field->commander_count = rt_in_count(commanders);
    for (size_t i = 0; i < field->commander_count; i++)
        field->commanders[i] = read_commander(rt_in_item(commanders, i));
}

static retreat_class retreat_of(const commander *c)
{
    if (c->berserk)
        return STANDS;
    if (c->scripted_retreat && c->casts_returning)
        return RETURNS_AT_ONCE;
    return c->scripted_retreat || c->returns_on_damage ? RETREATS : STANDS;
}

static void weigh_commander(rt_play *play, edition version, const commander *c, verdict *v)
{
    int64_t carried = c->gems + c->blood_slaves / 2;
    v->hostile_chassis += c->chassis;
    if (version == V5_53)
        v->gems += carried;
    retreat_class retreat = retreat_of(c);
    if (retreat == RETURNS_AT_ONCE)
        return;

    int64_t paths = retreat == RETREATS ? c->levels - 2 : c->levels;
    if (paths < 0)
        paths = 0;
    int64_t gems = carried < 5 * paths ? carried : 5 * paths;
    v->paths += paths;
    v->hostile_chassis += 15 * paths;
    if (version == V5_54)
        v->gems += gems;
    if (paths >= 4 && gems > 0 && rt_roll(play, "mage", 1, 3) + 4 <= paths + gems)
        v->fired[MAGE] = true;

    if (retreat == STANDS) {
        v->items += c->items;
        if (c->items >= 4 && rt_roll(play, "items", 1, 2) + 3 <= c->items)
            v->fired[ITEMS] = true;
    }
}

static verdict weigh_enemy(rt_play *play, edition version, const armies *field)
{
    verdict v = {.hostile_chassis = field->troop_chassis};
    for (size_t i = 0; i < field->commander_count; i++)
        weigh_commander(play, version, &field->commanders[i], &v);
    v.fired[PATHS] = v.paths >= 10 && v.gems > 0;
    v.fired[SUM] = v.gems + 3 * v.items + v.paths >= 16;
    v.fired[CHASSIS] = (v.hostile_chassis + 2) * 5 >= field->friendly_chassis;
    return v;
}

static void write_outcome(rt_out *outcome, const armies *field, const verdict *v, int64_t round,
                          bool routed)
{
    bool triggered = false;
    rt_out *triggers = rt_out_list(outcome, "triggers");
    for (int i = 0; i < TRIGGERS; i++) {
        if (v->fired[i]) {
            rt_out_text(triggers, NULL, trigger_names[i]);
            triggered = true;
        }
    }
    rt_out_bool(outcome, "use_gems", !routed && (triggered || round >= FREE_SPENDING_ROUND));

    rt_out *retreat = rt_out_list(outcome, "retreat");
    for (size_t i = 0; i < field->commander_count; i++)
        rt_out_int(retreat, NULL, retreat_of(&field->commanders[i]));

    rt_out *totals = rt_out_map(outcome, "totals");
    rt_out_int(totals, "friendly_chassis", field->friendly_chassis);
    rt_out_int(totals, "hostile_chassis", v->hostile_chassis);
    rt_out_int(totals, "paths", v->paths);
    rt_out_int(totals, "gems", v->gems);
    rt_out_int(totals, "items", v->items);
}

static void play_battle(rt_play *play, edition version)
{
    armies field;
    read_armies(rt_given(play), &field);
    verdict v = {0};
    int64_t round = 1;
    bool routed = false, weighed = false;
    for (rt_in *step; (step = rt_next_step(play)); weighed = true) {
        round = rt_in_int(step, "round", round, MAX_ROUND, round);
        routed = rt_in_bool(step, "routed", false) || routed;
        if (rt_accept(play) && !weighed)
            v = weigh_enemy(play, version, &field);
        write_outcome(rt_outcome(play), &field, &v, round, routed);
    }
}

static void play_5_53(rt_play *play)
{
    play_battle(play, V5_53);
}

static void play_5_54(rt_play *play)
{
    play_battle(play, V5_54);
}

int main(int argc, char **argv)
{
    static const rt_rule editions[] = {
        {"gem-usage", "5.53", play_5_53},
        {"gem-usage", "5.54", play_5_54},
    };
    return serve_edition(argc, argv, editions, sizeof editions / sizeof editions[0]);
}
