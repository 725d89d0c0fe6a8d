/* Structs to JSON and back: every kind of row, and documents that are old or damaged. */
#include "unit.h"

#include "core/chance.h"
#include "core/schema.h"

typedef enum { SWORD, BOW } weapon;

typedef struct {
    int64_t x, y;
} place;

typedef struct {
    const char *name;
    weapon weapon;
    place place;
} unit;

typedef struct {
    bool won;
    int64_t turns;
    uint64_t seed;
    double share;
    rt_str title;
    rt_words tags;
    const rt_value *given;
    RT_ARRAY(unit) units;
} battle;

typedef struct {
    const char *note, *saved_as;
    rt_str log;
    int64_t line;
    const rt_value *old;
    RT_ARRAY(place) path;
    const place *goal, *start;
    bool has_score;
    int64_t score;
} extras;

static const char *const weapon_names[] = {"sword", "bow"};

RT_ENUM_SCHEMA(weapon, weapon_names);

RT_STRUCT_SCHEMA(place,
    {RT_FIELD(place, x)},
    {RT_FIELD(place, y)});

RT_STRUCT_SCHEMA(unit,
    {RT_FIELD(unit, name), .key = "unit"},
    {RT_FIELD_OF(unit, weapon, weapon)},
    {RT_FIELD_OF(unit, place, place), .flattened = true});

RT_STRUCT_SCHEMA(battle,
    {RT_FIELD(battle, won)},
    {RT_FIELD(battle, turns)},
    {RT_FIELD(battle, seed)},
    {RT_FIELD(battle, share)},
    {RT_FIELD(battle, title)},
    {RT_FIELD(battle, tags)},
    {RT_FIELD(battle, given)},
    {RT_ARRAY_OF(battle, units, unit)});

RT_STRUCT_SCHEMA(extras,
    {RT_FIELD(extras, note), .optional = true},
    {RT_FIELD(extras, saved_as), .null_if_unset = true},
    {RT_FIELD(extras, log), .optional = true},
    {RT_FIELD(extras, line), .optional = true},
    {RT_FIELD(extras, old), .optional = true},
    {RT_ARRAY_OF(extras, path, place), .optional = true},
    {RT_POINTER_TO(extras, goal, place)},
    {RT_POINTER_TO(extras, start, place), .flattened = true},
    {RT_FIELD(extras, score), RT_ONLY_IF(extras, has_score)});

static const char whole_battle[] =
    "{'given':{'hp':[1]},'seed':'00000000000000ff','share':0.5,'tags':['a','b'],"
    "'title':'a\\u0000b','turns':-3,'units':[{'unit':'Ann','weapon':'bow','x':1,'y':2}],'won':"
    "true}";

static void assert_round_trip(const rt_schema *schema, const char *text)
{
    void *read = rt_arena_zeroed(&arena, 1, schema->size);
    assert_true(rt_schema_read(schema, json(text), read, &arena));
    assert_json(rt_schema_write(schema, read, &arena), text);
}

TEST(every_type_is_written)
{
    unit ann = {"Ann", BOW, {1, 2}};
    battle all = {true,
                  -3,
                  255,
                  0.5,
                  RT_STR("a\0b"),
                  rt_words_split(&arena, RT_STR("a b"), ' '),
                  json("{'hp':[1]}"),
                  {&ann, 1}};
    assert_json(rt_schema_write(&battle_schema, &all, &arena), whole_battle);
    assert_round_trip(&battle_schema, whole_battle);
}

TEST(unset_members_are_written_as_their_rows_say)
{
    assert_json(rt_schema_write(&battle_schema, &(battle){0}, &arena),
                "{'given':null,'seed':'0000000000000000','share':0,'tags':[],'title':'','turns':0,"
                "'units':[],'won':false}");
    assert_json(rt_schema_write(&unit_schema, &(unit){0}, &arena),
                "{'unit':'','weapon':'sword','x':0,'y':0}");
    assert_json(rt_schema_write(&extras_schema, &(extras){.score = 7}, &arena),
                "{'saved_as':null}");
}

TEST(presence_survives_a_round_trip)
{
    assert_round_trip(&extras_schema, "{'saved_as':null}");
    assert_round_trip(&extras_schema, "{'note':'','old':null,'saved_as':'','score':0}");
    assert_round_trip(&extras_schema, "{'goal':{'x':0,'y':0},'old':false,'saved_as':null}");
    assert_round_trip(&extras_schema,
                      "{'line':1,'log':'l','path':[{'x':1,'y':2}],'saved_as':'a','x':0,'y':0}");
}

TEST(missing_null_and_unknown_keys_are_tolerated)
{
    battle read = {.turns = 9};
    assert_true(rt_schema_read(&battle_schema, json("{'later':1,'tags':null,'units':[{}]}"), &read,
                               &arena));
    assert_int_equal(read.turns, 9);
    assert_int_equal(read.units.count, 1);
    assert_string_equal(read.units.at[0].name, "");
}

TEST(damage_is_reported_and_the_rest_is_read)
{
    static const char *const damaged[] = {"'won':1",
                                          "'seed':'ff'",
                                          "'share':'1'",
                                          "'title':[]",
                                          "'tags':'a'",
                                          "'tags':[1]",
                                          "'units':{}",
                                          "'units':[7]",
                                          "'units':[{'x':1.5}]",
                                          "'units':[{'weapon':'axe'}]"};
    for (size_t i = 0; i < RT_COUNT(damaged); i++) {
        battle read = {0};
        const rt_value *document = json(rt_format(&arena, "{%s,'turns':4}", damaged[i]));
        REQUIRE(!rt_schema_read(&battle_schema, document, &read, &arena), "%s passed", damaged[i]);
        assert_int_equal(read.turns, 4);
    }
}

TEST(any_document_leaves_a_struct_that_can_be_written)
{
    for (int i = 0; i < 2000; i++) {
        rt_value *document = json(whole_battle);
        document->members[random_below(document->count)].value = random_value(3);
        battle read = {0};
        bool is_sound = rt_schema_read(&battle_schema, document, &read, &arena);
        RT_FOR_EACH (unit, one, read.units)
            REQUIRE(one->name, "no name, from a %s document", is_sound ? "sound" : "damaged");
        assert_non_null(rt_schema_write(&battle_schema, &read, &arena));
    }
}

TEST(an_array_that_was_read_can_grow)
{
    extras read = {0};
    assert_true(
        rt_schema_read(&extras_schema, json("{'path':[{'x':0},{'x':1},{'x':2}]}"), &read, &arena));
    for (int64_t x = 3; x < 20; x++)
        *RT_PUSH(&arena, read.path.at, read.path.count) = (place){x, 0};
    for (size_t i = 0; i < 20; i++)
        assert_int_equal(read.path.at[i].x, i);
}

TEST(a_stored_chance_gets_its_probability_back)
{
    rt_chance chance = {0};
    assert_true(rt_schema_read(&rt_chance_schema, json("'3/4'"), &chance, &arena));
    assert_true(chance.probability == 0.75);
    assert_json(rt_schema_write(&rt_chance_schema, &chance, &arena), "'3/4'");
    assert_false(rt_schema_read(&rt_chance_schema, json("'often'"), &chance, &arena));
}

RUN_TESTS(CASE(every_type_is_written), CASE(unset_members_are_written_as_their_rows_say),
          CASE(presence_survives_a_round_trip), CASE(missing_null_and_unknown_keys_are_tolerated),
          CASE(damage_is_reported_and_the_rest_is_read),
          CASE(any_document_leaves_a_struct_that_can_be_written),
          CASE(an_array_that_was_read_can_grow), CASE(a_stored_chance_gets_its_probability_back))
