/* A key is a name too, as in a hand that is a map from cards to counts. So is a number that a
 * player chooses, which may be an id. */
#include "search/aim/mentions.h"

#include <inttypes.h>

typedef struct {
    rt_names *names;
    rt_arena *arena;
    rt_mention next; /* all but its match */
    rt_mentions found;
} finder;

static void find_in_text(finder *self, rt_mention mention, rt_str text)
{
    const rt_name_matches matches = rt_names_match(self->names, self->arena, text);
    RT_FOR_EACH (rt_name_match, match, matches) {
        mention.match = *match;
        *RT_PUSH(self->arena, self->found.at, self->found.count) = mention;
    }
}

static void find_in(finder *self, const rt_value *value)
{
    if (!value)
        return;
    bool is_outcome = self->next.kind == RT_NAMED_IN_OUTCOME;
    if (rt_value_is(value, RT_TEXT))
        find_in_text(self, self->next, rt_value_str(value));
    if (rt_value_is(value, RT_INT) && (self->next.choice.len || value == self->next.value))
        find_in_text(self, self->next,
                     rt_str_of(rt_format(self->arena, "%" PRId64, value->integer)));
    RT_EACH (item, value)
        find_in(self, item);
    for (size_t i = 0; rt_value_is(value, RT_MAP) && i < value->count; i++) {
        const rt_member *member = &value->members[i];
        const rt_mention field = {
            .kind = RT_NAMED_FIELD, .step = self->next.step, .value = member->value};
        find_in_text(self, is_outcome ? field : self->next, member->key);
        find_in(self, member->value);
    }
}

static void find_in_step(finder *self, uint32_t at, const rt_step *step)
{
    for (size_t i = 0; step->options && i < step->options->count; i++) {
        const rt_member *choice = &step->options->members[i];
        RT_EACH (option, choice->value) {
            bool is_taken = rt_value_equal(option, rt_map_get(step->choices, choice->key));
            self->next = (rt_mention){.kind = is_taken ? RT_NAMED_IN_INPUT : RT_NAMED_OPTION,
                                      .step = at,
                                      .choice = choice->key,
                                      .value = option};
            find_in(self, option);
        }
    }
    for (size_t i = 0; i < step->draw_count; i++)
        find_in_text(self, (rt_mention){.kind = RT_NAMED_DRAW, .step = at, .draw = &step->draws[i]},
                     step->draws[i].label);
    self->next = (rt_mention){.kind = RT_NAMED_IN_OUTCOME, .step = at};
    find_in(self, step->outcome);
}

rt_mentions rt_mentions_in(rt_names *names, rt_arena *arena, const rt_scenario *scenario,
                           rt_steps steps)
{
    finder self = {names, arena, .next.kind = RT_NAMED_IN_GIVEN};
    find_in(&self, rt_json_parse(arena, scenario->given));
    const rt_value *inputs = rt_json_parse(arena, scenario->steps);
    for (uint32_t at = 0; at < steps.count; at++) {
        self.next = (rt_mention){.kind = RT_NAMED_IN_INPUT, .step = at};
        find_in(&self, rt_item(inputs, at));
        find_in_step(&self, at, &steps.at[at]);
    }
    return self.found;
}

rt_mentions rt_mentions_in_value(rt_names *names, rt_arena *arena, const rt_value *value)
{
    finder self = {names, arena, .next = {.kind = RT_NAMED_IN_GIVEN, .value = value}};
    find_in(&self, value);
    return self.found;
}
