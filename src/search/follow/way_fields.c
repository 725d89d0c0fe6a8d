/* The odds of a field are told apart by a sum of its values' digests, each times its chance. */
#include "search/follow/way_fields.h"

#include "core/digest.h"

#include <math.h>

static const double ROUNDING = 1e-9; /* of those sums */

const char rt_rejected_words[] = "the step is rejected", rt_over_words[] = "the game is over",
           rt_options_words[] = "options";

static void visit_leaves(rt_buf *path, const rt_value *value, rt_leaf_visitor *visit, void *context)
{
    if (value->type < RT_LIST || (value->count == 0 && path->len))
        visit(context, rt_buf_str(path), value);
    for (size_t i = 0; value->type >= RT_LIST && i < value->count; i++) {
        size_t len = value->type == RT_MAP ? rt_path_push_key(path, value->members[i].key)
                                           : rt_path_push_index(path, i);
        visit_leaves(path, value->type == RT_MAP ? value->members[i].value : value->items[i], visit,
                     context);
        path->len = len;
    }
}

void rt_way_visit_fields(rt_buf *path, const rt_way *way, rt_leaf_visitor *visit, void *context)
{
    static const rt_value yes = {.type = RT_BOOL, .flag = true};
    const char *words = way->step.outcome  ? rt_options_words
                        : way->is_rejected ? rt_rejected_words
                                           : rt_over_words;
    path->len = 0;
    if (way->step.outcome)
        visit_leaves(path, way->step.outcome, visit, context);
    rt_buf_putc(path, '\0');
    rt_buf_puts(path, words);
    if (!way->step.outcome || (way->step.options && way->step.options->count))
        visit(context, rt_buf_str(path), way->step.outcome ? way->step.options : &yes);
}

/* For each field, a sum for each hidden state that is the same if its odds are. */
typedef struct {
    rt_table sums;
    size_t states, state;
    double chance;
    rt_buf text;
} field_sums;

static void add_to_sum(void *context, rt_str path, const rt_value *leaf)
{
    field_sums *self = context;
    rt_table_entry *entry = rt_table_put(&self->sums, path);
    double *sums = entry->value =
        entry->value ? entry->value : RT_NEW(self->sums.arena, double, self->states);
    self->text.len = 0;
    rt_json_write(&self->text, leaf);
    sums[self->state] +=
        self->chance * (1 + (double)(rt_digest(rt_buf_str(&self->text)) >> 11) * 0x1p-53);
}

void rt_add_hidden_fields(const rt_filter *filter, rt_table *hidden)
{
    rt_arena arena = {0};
    rt_buf path = {0};
    field_sums self = {.sums.arena = &arena, .states = filter->kept.count};
    for (; self.state < self.states; self.state++) {
        RT_FOR_EACH (rt_listed_way, it, filter->kept.at[self.state].listing->ways) {
            self.chance = rt_fraction_real(&it->chance);
            rt_way_visit_fields(&path, &it->way, add_to_sum, &self);
        }
    }
    for (size_t i = 0; i < self.sums.count; i++) {
        const double *sums = self.sums.entries[i].value;
        for (size_t k = 1; k < self.states; k++)
            if (fabs(sums[k] - sums[0]) > ROUNDING)
                rt_table_put(hidden, self.sums.entries[i].key)->value = hidden;
    }
    rt_buf_free(&path);
    rt_buf_free(&self.text);
    rt_arena_free(&arena);
}
