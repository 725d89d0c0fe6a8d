/* A field merely counts steps for as long as it has always moved by the same amount, other than 0,
 * over some period of up to four steps. That fits a turn number, a round of several players and a
 * timer. Once it does anything else, it is part of the situation. */
#include "search/explore/situation.h"

#include "core/dice.h"
#include "core/digest.h"

#include <math.h>

/* Keys that are ids make ever more fields. Those past this only tell situations apart. */
enum { MOST_FIELDS = 4096 };
enum { UNSEEN, SEEN_ONCE, STEADY, VARIES }; /* the trend of a field's gain over one period */

typedef struct {
    rt_situations *known;
    rt_arena *arena;
    rt_situation *situation;
    size_t step;
    bool finds_counters;
} walk;

/* Of where a value stands: the first hash leaves positions in lists out. */
typedef struct {
    uint64_t field, exact;
} place;

static rt_field_record *record_of(rt_situations *self, uint64_t hash)
{
    const rt_str key = rt_key_of(&hash);
    rt_field_record *record = rt_table_get(&self->fields, key);
    if (!record && self->fields.count < MOST_FIELDS) {
        record = RT_NEW(self->fields.arena, rt_field_record, 1);
        *record = (rt_field_record){hash, .records = {-INFINITY, -INFINITY}};
        rt_table_put(&self->fields, key)->value = record;
    }
    return record;
}

static void follow_counter(rt_field_record *field, size_t step, int64_t value)
{
    field->run = step == field->next_step && step > 0 ? field->run + 1 : 0;
    field->next_step = step + 1;
    for (size_t back = 0; back < RT_MIN(field->run, RT_COUNTER_PERIODS); back++) {
        int64_t earlier = field->recent[(step - back - 1) % RT_COUNTER_PERIODS];
        int64_t gain = (int64_t)((uint64_t)value - (uint64_t)earlier);
        if (gain == 0 || (field->trends[back] != UNSEEN && gain != field->gains[back]))
            field->trends[back] = VARIES;
        else if (field->trends[back] < STEADY)
            field->trends[back]++;
        field->gains[back] = gain;
    }
    field->recent[step % RT_COUNTER_PERIODS] = value;
}

static uint64_t hash_of(const rt_value *value)
{
    uint64_t bits = value->type == RT_TEXT   ? rt_digest(rt_value_str(value))
                    : value->type == RT_BOOL ? value->flag
                    : value->type == RT_NULL ? 0
                                             : (uint64_t)value->integer;
    return rt_dice_mix(bits + 0x9e3779b97f4a7c15 * (value->type + 1U));
}

/* A clock may run in fractions of a second, so a number that is not whole counts in millionths. */
static int64_t counter_reading(const rt_value *number)
{
    const double millionths = rt_value_real(number) * 1e6;
    return fabs(millionths) < (double)(INT64_MAX / 2) ? llround(millionths) : number->integer;
}

static void add_leaf(walk *self, place at, const rt_value *value)
{
    rt_field_record *field = record_of(self->known, at.field);
    uint64_t hash = hash_of(value), part = rt_dice_mix(at.exact ^ hash);
    self->situation->hash += part;
    if (!field)
        return;
    if (self->finds_counters && at.field == at.exact && rt_value_is_number(value))
        follow_counter(field, self->step, counter_reading(value));
    *RT_PUSH(self->arena, self->situation->features.at, self->situation->features.count) =
        (rt_feature){field, value, rt_dice_mix(at.field ^ hash)};
}

static place below(place at, uint64_t field, uint64_t exact)
{
    return (place){rt_dice_mix(at.field + field), rt_dice_mix(at.exact + exact)};
}

static void add_value(walk *self, place at, const rt_value *value)
{
    if (value->type == RT_MAP) {
        for (size_t i = 0; i < value->count; i++) {
            uint64_t key = rt_digest(value->members[i].key);
            add_value(self, below(at, key, key), value->members[i].value);
        }
    } else if (value->type == RT_LIST) {
        add_leaf(self, below(at, 1, 1), rt_value_int(self->arena, value->count));
        RT_EACH (item, value)
            add_value(self, below(at, 2, item_at + 3), item);
    } else {
        add_leaf(self, at, value);
    }
}

RT_MUST_USE static bool add_cells(walk *self, const rt_game *game, rt_error *err)
{
    const rt_entry *entry = self->known->entry;
    const rt_scope scope = rt_game_scope(game, self->step);
    for (size_t i = 0; i < entry->cells.count; i++) {
        rt_expr_result cell = rt_expr_evaluate(entry->cells.at[i], &scope, self->arena);
        if (cell.status == RT_EXPR_ERROR)
            return rt_node_fail(
                rt_node_get(rt_node_get(entry->node, "explore"), "cells")->pairs[i].value, err,
                "cells: %s%s", cell.message,
                rt_expr_free_lists(self->arena, entry->cells.at[i]).count
                    ? "; a cell is one value, so name the whole list, or use sum, min or max"
                    : "");
        if (cell.status == RT_EXPR_DONE)
            add_value(self, below((place){0, 0}, i + 1, i + 1), cell.value);
    }
    return true;
}

/* This waits for the end of the game, so that a counter is known as one from its first step. */
static void leave_out_counters(rt_situation *situation)
{
    size_t kept = 0;
    RT_FOR_EACH (rt_feature, feature, situation->features)
        if (memchr(feature->field->trends, STEADY, sizeof feature->field->trends))
            situation->hash -= feature->hash; /* outside lists, that is its part of the sum */
        else
            situation->features.at[kept++] = *feature;
    situation->features.count = kept;
}

const rt_situation *rt_situations_of(rt_situations *self, rt_arena *arena, const rt_game *game,
                                     rt_error *err)
{
    rt_situation *situations = RT_NEW(arena, rt_situation, game->finished + 1);
    for (size_t step = 0; step < game->finished; step++) {
        walk at = {self, arena, &situations[step], step, self->entry->cells.count == 0};
        if (at.finds_counters)
            add_value(&at, (place){0, 0}, game->steps.at[step].outcome);
        else if (!add_cells(&at, game, err))
            return NULL;
    }
    for (size_t step = 0; step < game->finished; step++)
        leave_out_counters(&situations[step]);
    return situations;
}
