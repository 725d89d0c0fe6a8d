/* Choices, notes and saved states. Each is a list in the reply, whose items start with their step.
 */
#include "play.h"

#include "core/choice.h"

/* What settles an open choice. With neither weights nor a bot, it is picked evenly. */
typedef struct {
    bool has_weights;
    const double *weights;
    size_t weight_count;
    rt_bot bot;
    void *context;
} choice_policy;

static rt_value *add_entry(rt_play *play, rt_value **list)
{
    rt_value *entry = rt_value_new(play->arena, RT_LIST);
    if (!*list)
        *list = rt_value_new(play->arena, RT_LIST);
    rt_list_add(play->arena, *list, entry);
    rt_list_add(play->arena, entry, rt_value_int(play->arena, (int64_t)rt_play_step_in_hand(play)));
    return entry;
}

static bool is_of_this_step(const rt_play *play, const rt_value *entry)
{
    return (size_t)entry->items[0]->integer == rt_play_step_in_hand(play);
}

static bool may_choose(rt_play *play, const char *name, const rt_value *options)
{
    if (options->count == 0)
        rt_fail(play, "the choice \"%s\" has no options", name);
    if (play->steps_finished == play->steps->count)
        rt_fail(play, "the choice \"%s\" comes after the last step", name);
    rt_play_forbid_in_pool(play, name);
    const rt_value *made = play->bot ? NULL : play->choices;
    for (size_t i = made ? made->count : 0; i-- > 0 && is_of_this_step(play, made->items[i]);)
        if (rt_str_is(rt_value_str(made->items[i]->items[1]), name))
            rt_fail(play, "the choice \"%s\" is asked for twice in one step", name);
    return !rt_play_is_over(play);
}

rt_out *rt_options(rt_play *play)
{
    rt_arena *arena = play->bot ? &play->bot->arena : play->arena;
    rt_out *options = RT_NEW(arena, rt_out, 1);
    *options = rt_out_root(play, arena, RT_LIST);
    return options;
}

/* The preferred value, if a choice that has it among its options need list no other; or NULL. */
static const rt_value *only_option_to_list(const rt_play *play, const char *name)
{
    size_t step = play->steps_finished;
    if (!play->is_brief || play->bot || step == play->steps->count ||
        rt_map_get(play->steps->items[step], rt_str_of(name)))
        return NULL;
    return rt_preferred_find(play->arena, play->preferred, (uint32_t)step, rt_str_of(name));
}

static rt_value *options_to_list(const rt_play *play, const char *name, const rt_value *options)
{
    const rt_value *only = only_option_to_list(play, name);
    if (!only || rt_choice_find(options, only) == options->count)
        return rt_choice_sort(play->arena, options);
    rt_value *list = rt_value_new(play->arena, RT_LIST);
    rt_list_add(play->arena, list, only);
    return list;
}

/* The weights of the choice's sorted options, from those of the listed ones. NULL on failure. */
static rt_value *weigh_options(const rt_out *options, const char *name, const rt_value *sorted,
                               const choice_policy *policy)
{
    rt_arena *arena = options->arena;
    const rt_value *listed = options->value;
    if (policy->weight_count != listed->count) {
        rt_fail(options->play, "the choice \"%s\" needs one weight for each option", name);
        return NULL;
    }
    const int64_t *whole =
        rt_weights_read(options->play, arena, "choice", name, policy->weights, listed->count);
    if (!whole)
        return NULL;
    int64_t *sums = RT_NEW(arena, int64_t, sorted->count);
    for (size_t i = 0; i < listed->count; i++)
        sums[rt_choice_search(sorted, listed->items[i])] += whole[i];
    rt_value *weights = rt_value_new(arena, RT_LIST);
    for (size_t i = 0; i < sorted->count; i++)
        rt_list_add(arena, weights, rt_value_int(arena, sums[i]));
    return weights;
}

/* A choice that is made while a bot runs is one draw of the bot's. */
static size_t choose_for_bot(const rt_out *options, const char *name, const choice_policy *policy)
{
    const rt_value *sorted = rt_choice_sort(options->arena, options->value);
    size_t at;
    if (policy->has_weights) {
        const rt_value *weights = weigh_options(options, name, sorted, policy);
        if (!weights)
            return 0;
        int64_t total = rt_choice_total(weights, sorted->count);
        at = rt_choice_locate(weights, rt_roll(options->play, name, 0, total - 1));
    } else {
        at = (size_t)rt_roll(options->play, name, 0, (int64_t)sorted->count - 1);
    }
    return rt_choice_find(options->value, sorted->items[at]);
}

/* The bot's option, or NULL on failure. */
static const rt_value *ask_bot(rt_play *play, const char *name, const rt_value *listed,
                               const choice_policy *policy)
{
    rt_arena *arena = play->arena;
    rt_bot_call *call = RT_NEW(arena, rt_bot_call, 1);
    call->name = rt_str_of(name);
    call->outcome = rt_out_root(play, &call->arena, RT_MAP);
    play->bot = call;
    rt_lines_snapshot();
    size_t index = policy->bot(play, listed->count, policy->context);
    rt_lines_restore();
    play->bot = NULL;
    rt_arena_free(&call->arena);

    rt_value *entry = add_entry(play, &play->bots);
    rt_list_add(arena, entry, rt_value_text(arena, call->name));
    rt_list_add(arena, entry, rt_value_int(arena, call->rolls));
    if (index >= listed->count)
        rt_fail(play, "it returned %lu, which is the index of no option", (unsigned long)index);
    if (!rt_play_is_over(play))
        return listed->items[index];
    play->failure = rt_format(arena, "the bot of the choice \"%s\" failed: %s", name,
                              play->failure ? play->failure : play->rejection);
    return NULL;
}

/* Lets the bot or the weights settle a choice that is open. False on failure. */
static bool apply_policy(const rt_out *options, const char *name, const choice_policy *policy,
                         rt_choice *choice)
{
    rt_play *play = options->play;
    if (choice->supplied || choice->preferred || play->is_even)
        return true;
    if (policy->bot)
        choice->preferred = ask_bot(play, name, options->value, policy);
    else if (policy->has_weights)
        choice->weights = weigh_options(options, name, choice->options, policy);
    if (choice->weights) {
        rt_value *entry = add_entry(play, &play->weights);
        rt_list_add(play->arena, entry, rt_value_text(play->arena, choice->name));
        rt_list_add(play->arena, entry, choice->weights);
    }
    return !rt_play_is_over(play);
}

static size_t choose_value(rt_out *options, const char *name, const choice_policy *policy)
{
    rt_play *play = options->play;
    rt_arena *arena = play->arena;
    if (!may_choose(play, name, options->value))
        return 0;
    if (play->bot)
        return choose_for_bot(options, name, policy);
    uint32_t step = (uint32_t)play->steps_finished;
    rt_choice choice = {.seed = play->dice.seed,
                        .step = play->dice.offset + step,
                        .name = rt_str_of(name),
                        .options = options_to_list(play, name, options->value)};
    choice.supplied = rt_map_get(play->steps->items[step], choice.name);
    choice.preferred = rt_preferred_find(arena, play->preferred, step, choice.name);
    if (play->step)
        play->step->allows_unknown = true;
    if (!apply_policy(options, name, policy, &choice))
        return 0;

    const rt_value *chosen = rt_choice_make(&choice);
    rt_value *entry = add_entry(play, &play->choices);
    rt_list_add(arena, entry, rt_value_text(arena, choice.name));
    rt_list_add(arena, entry, choice.options);
    rt_list_add(arena, entry, rt_value_int(arena, (int64_t)play->step_draws));
    if (chosen) {
        rt_list_add(arena, entry, chosen);
        return rt_choice_find(options->value, chosen);
    }
    rt_buf supplied = {0};
    rt_json_write(&supplied, choice.supplied);
    rt_reject(play, "%s: %s is not among the options", name, rt_buf_cstr(&supplied));
    rt_buf_free(&supplied);
    return 0;
}

static size_t choose_text(rt_play *play, const char *name, const char *const *options, size_t count,
                          const choice_policy *policy)
{
    rt_arena scratch = {0}; /* so that a long lookahead takes no more memory than a short one */
    rt_out list = rt_out_root(play, play->bot ? &scratch : play->arena, RT_LIST);
    const rt_value *only = only_option_to_list(play, name);
    size_t first = 0;
    for (size_t i = 0; rt_value_is(only, RT_TEXT) && i < count; i++)
        if (options[i] && rt_str_is(rt_value_str(only), options[i])) {
            first = i;
            count = i + 1;
        }
    for (size_t i = first; i < count; i++)
        rt_out_text(&list, NULL, options[i]);
    size_t chosen = first + choose_value(&list, name, policy);
    if (play->bot)
        rt_arena_free(&scratch);
    return chosen;
}

size_t rt_choose(rt_play *play, const char *name, const char *const *options, size_t count)
{
    return choose_text(play, name, options, count, &(choice_policy){0});
}

size_t rt_choose_from(rt_out *options, const char *name)
{
    return choose_value(options, name, &(choice_policy){0});
}

size_t rt_choose_weighted(rt_play *play, const char *name, const char *const *options,
                          const double *weights, size_t count)
{
    choice_policy policy = {.has_weights = true, .weights = weights, .weight_count = count};
    return choose_text(play, name, options, count, &policy);
}

size_t rt_choose_from_weighted(rt_out *options, const char *name, const double *weights,
                               size_t count)
{
    choice_policy policy = {.has_weights = true, .weights = weights, .weight_count = count};
    return choose_value(options, name, &policy);
}

size_t rt_choose_with_bot(rt_play *play, const char *name, const char *const *options, size_t count,
                          rt_bot bot, void *context)
{
    return choose_text(play, name, options, count,
                       &(choice_policy){.bot = bot, .context = context});
}

size_t rt_choose_from_with_bot(rt_out *options, const char *name, rt_bot bot, void *context)
{
    return choose_value(options, name, &(choice_policy){.bot = bot, .context = context});
}

void rt_note(rt_play *play, const char *format, ...)
{
    if (rt_play_is_over(play) || play->bot)
        return;
    va_list arguments;
    va_start(arguments, format);
    rt_str text = rt_str_of(rt_vformat(play->arena, format, arguments));
    va_end(arguments);
    rt_list_add(play->arena, add_entry(play, &play->notes), rt_value_text(play->arena, text));
}

bool rt_play_saves(const rt_play *play, size_t step)
{
    size_t lo = 0, hi = rt_value_is(play->save, RT_LIST) ? play->save->count : 0;
    while (lo < hi) {
        size_t middle = lo + (hi - lo) / 2, found = (size_t)play->save->items[middle]->integer;
        if (found == step)
            return true;
        if (found < step)
            lo = middle + 1;
        else
            hi = middle;
    }
    return false;
}

/* A second call in one step starts its state anew. */
rt_out *rt_state(rt_play *play)
{
    if (rt_play_is_over(play) || play->bot || !rt_play_saves(play, rt_play_step_in_hand(play)))
        return NULL;
    if (play->states && is_of_this_step(play, play->states->items[play->states->count - 1]))
        play->states->count--;
    rt_lines_snapshot();
    rt_out *state = RT_NEW(play->arena, rt_out, 1);
    *state = rt_out_root(play, play->arena, RT_MAP);
    state->keeps_order = true;
    rt_list_add(play->arena, add_entry(play, &play->states), state->value);
    return state;
}

static void write_list(rt_buf *reply, const char *key, const rt_value *list)
{
    if (list) {
        rt_buf_printf(reply, ",\"%s\":", key);
        rt_json_write(reply, list);
    }
}

void rt_play_write_lists(const rt_play *play)
{
    write_list(play->reply, "choices", play->choices);
    write_list(play->reply, "weights", play->weights);
    write_list(play->reply, "bots", play->bots);
    write_list(play->reply, "notes", play->notes);
    write_list(play->reply, "states", play->states);
    rt_lines_end_game(play->reply);
    if (play->generator.unsaved) {
        rt_buf_puts(play->reply, ",\"unsaved\":");
        rt_json_write_text(play->reply, rt_str_of(play->generator.unsaved));
    }
}
