/* A field is known by a digest of its path, and a text by a digest of its bytes. */
#include "search/shorten/positions.h"

#include "core/dice.h"
#include "core/digest.h"

#include <math.h>

/* The first columns are of the step itself. Its number tells whose turn it is, in a game
 * that does not say. */
enum { EVERY_SECOND, EVERY_THIRD };

enum {
    MOST_COLUMNS = 256, /* so that comparing positions stays cheap beside playing */
    CLOCK_CHANGES = 4,  /* a number that moves one way, in one of so many steps, only counts them */
};

static const double OWN_WEIGHTS[RT_FIRST_FIELD] = {0.1, 0.05, 4, 0.5};
static const double CLOCK_WEIGHT = 0.01;
static const double MOST_JOLTS = 1.5; /* times the spread. For independent values it is 2 */
static const double KEPT_IF_HARMLESS = 0.5, ADDED_IF_HARMFUL = 0.5;

typedef void visitor(void *context, uint64_t path, double value, bool is_number);

static double number_for(uint64_t digest)
{
    return (double)(digest >> 12);
}

static void visit_fields(const rt_value *value, uint64_t path, visitor *visit, void *context)
{
    if (value->type == RT_MAP) {
        for (const rt_member *m = value->members; m < value->members + value->count; m++)
            visit_fields(m->value, rt_dice_mix(path + rt_digest(m->key)), visit, context);
    } else if (value->type == RT_LIST) {
        visit(context, path, value->count, true);
        for (size_t i = 0; i < value->count; i++)
            visit_fields(value->items[i], rt_dice_mix(path + i + 1), visit, context);
    } else if (value->type == RT_TEXT) {
        visit(context, path, number_for(rt_digest(rt_value_str(value))), false);
    } else if (value->type != RT_NULL) {
        visit(context, path, value->type == RT_BOOL ? value->flag : rt_value_real(value), true);
    }
}

/* What one field did in the example. One that is absent is 0. */
typedef struct {
    double last, travelled, jolts; /* the last two add up its changes, and their squares */
    double sum, squares;           /* of its values */
    size_t rises, falls, seen;
    bool is_text;
} history;

static void add_to_history(void *context, uint64_t path, double value, bool is_number)
{
    rt_table *histories = context;
    rt_table_entry *entry = rt_table_put(histories, rt_key_of(&path));
    if (!entry->value)
        *(history *)(entry->value = RT_NEW(histories->arena, history, 1)) =
            (history){.last = value};
    history *field = entry->value;
    field->rises += value > field->last;
    field->falls += value < field->last;
    field->travelled += fabs(value - field->last);
    field->jolts += (value - field->last) * (value - field->last);
    field->sum += value;
    field->squares += value * value;
    field->last = value;
    field->seen++;
    field->is_text |= !is_number;
}

/* A number that is made anew in each step, as a roll is, changes by more than its spread. */
static rt_column_use use_of(const history *past, size_t steps)
{
    size_t changes = past->rises + past->falls;
    bool goes_one_way = !past->is_text && !(past->rises && past->falls);
    bool is_clock = goes_one_way && changes * CLOCK_CHANGES >= steps;
    double spread = past->squares - past->sum * past->sum / (double)past->seen;
    bool adds_up = !past->is_text && changes && (goes_one_way || past->jolts < MOST_JOLTS * spread);
    return (rt_column_use){is_clock ? CLOCK_WEIGHT : 1,
                           adds_up ? past->travelled / (double)changes : 0, is_clock};
}

rt_columns rt_columns_of(rt_arena *arena, rt_steps example)
{
    rt_arena scratch = {0};
    rt_table histories = {.arena = &scratch};
    rt_columns columns = {.by_path.arena = arena, .at = RT_NEW(arena, rt_column_use, MOST_COLUMNS)};
    size_t steps = rt_steps_finished(example);
    for (size_t i = 0; i < steps; i++)
        visit_fields(example.at[i].outcome, 0, add_to_history, &histories);
    for (; columns.count < RT_FIRST_FIELD; columns.count++)
        columns.at[columns.count].weight = OWN_WEIGHTS[columns.count];
    for (size_t i = 0; i < histories.count && columns.count < MOST_COLUMNS; i++) {
        const history *past = histories.entries[i].value;
        if (past->rises + past->falls == 0 && past->seen == steps)
            continue;
        rt_column_use *field = &columns.at[columns.count++];
        *field = use_of(past, steps);
        rt_table_put(&columns.by_path, histories.entries[i].key)->value = field;
    }
    rt_arena_free(&scratch);
    return columns;
}

typedef struct {
    const rt_columns *columns;
    double *row;
} filling;

static void fill_in(void *context, uint64_t path, double value, bool is_number)
{
    const filling *self = context;
    const rt_column_use *field = rt_table_get(&self->columns->by_path, rt_key_of(&path));
    (void)is_number;
    if (field)
        self->row[field - self->columns->at] = value;
}

static void add_to_digest(void *context, uint64_t path, double value, bool is_number)
{
    uint64_t bits;
    (void)is_number;
    memcpy(&bits, &value, sizeof bits);
    *(uint64_t *)context += rt_dice_mix(path ^ bits);
}

rt_position_row rt_position_before(const rt_columns *columns, rt_arena *arena, rt_steps game,
                                   size_t step)
{
    double *row = RT_NEW(arena, double, columns->count);
    const rt_value *options = rt_steps_at(game, step).options;
    const rt_value *outcome = step ? rt_steps_at(game, step - 1).outcome : NULL;
    uint64_t asked = 0, offered = 0;
    for (size_t i = 0; options && i < options->count; i++)
        asked += rt_digest(options->members[i].key);
    if (options)
        visit_fields(options, 0, add_to_digest, &offered);
    row[EVERY_SECOND] = (double)(step % 2);
    row[EVERY_THIRD] = (double)(step % 3);
    row[RT_ASKED] = number_for(asked);
    row[RT_OFFERED] = number_for(offered);
    if (outcome)
        visit_fields(outcome, 0, fill_in, &(filling){columns, row});
    return row;
}

double rt_positions_mismatch(const rt_columns *columns, rt_position_row a, rt_position_row b,
                             double enough)
{
    double sum = 0;
    for (size_t i = 0; i < columns->count && sum <= enough; i++)
        sum += a[i] != b[i] ? columns->at[i].weight : 0;
    return sum;
}

uint64_t rt_position_digest(const rt_columns *columns, rt_position_row position)
{
    uint64_t digest = 0;
    for (size_t i = RT_ASKED; i < columns->count; i++)
        if (!columns->at[i].is_clock)
            add_to_digest(&digest, rt_dice_mix(i), position[i], true);
    return digest;
}

/* The blame for a failure is shared among the fields that differ. */
void rt_columns_learn(rt_columns *columns, rt_position_row a, rt_position_row b, bool did_as_well)
{
    size_t differing = 0;
    for (size_t i = 0; i < columns->count; i++)
        differing += a[i] != b[i];
    for (size_t i = 0; i < columns->count; i++) {
        double *weight = &columns->at[i].weight;
        if (a[i] != b[i])
            *weight = did_as_well ? *weight * KEPT_IF_HARMLESS
                                  : *weight + ADDED_IF_HARMFUL / (double)differing;
    }
}
