/* Choices, notes and saved states. Each is a list in the reply, whose items start with their step.
 */
#include "play.h"

#include "core/choice.h"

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
    const rt_value *made = play->choices;
    for (size_t i = made ? made->count : 0; i-- > 0 && is_of_this_step(play, made->items[i]);)
        if (rt_str_is(rt_value_str(made->items[i]->items[1]), name))
            rt_fail(play, "the choice \"%s\" is asked for twice in one step", name);
    return !rt_play_is_over(play);
}

rt_out *rt_options(rt_play *play)
{
    rt_out *options = RT_NEW(play->arena, rt_out, 1);
    *options = (rt_out){.play = play, .value = rt_value_new(play->arena, RT_LIST), .depth = 1};
    return options;
}

/* The preferred value, if a choice that has it among its options need list no other; or NULL. */
static const rt_value *only_option_to_list(const rt_play *play, const char *name)
{
    size_t step = play->steps_finished;
    if (!play->is_brief || step == play->steps->count ||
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

size_t rt_choose_from(rt_out *options, const char *name)
{
    rt_play *play = options->play;
    rt_arena *arena = play->arena;
    if (!may_choose(play, name, options->value))
        return 0;
    uint32_t step = (uint32_t)play->steps_finished;
    rt_choice choice = {.seed = play->dice.seed,
                        .step = play->dice.offset + step,
                        .name = rt_str_of(name),
                        .options = options_to_list(play, name, options->value)};
    choice.supplied = rt_map_get(play->steps->items[step], choice.name);
    choice.preferred = rt_preferred_find(arena, play->preferred, step, choice.name);
    if (play->step)
        play->step->allows_unknown = true;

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

size_t rt_choose(rt_play *play, const char *name, const char *const *options, size_t count)
{
    rt_out *list = rt_options(play);
    const rt_value *only = only_option_to_list(play, name);
    size_t first = 0;
    for (size_t i = 0; rt_value_is(only, RT_TEXT) && i < count; i++)
        if (options[i] && rt_str_is(rt_value_str(only), options[i])) {
            first = i;
            count = i + 1;
        }
    for (size_t i = first; i < count; i++)
        rt_out_text(list, NULL, options[i]);
    return first + rt_choose_from(list, name);
}

void rt_note(rt_play *play, const char *format, ...)
{
    if (rt_play_is_over(play))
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
    if (rt_play_is_over(play) || !rt_play_saves(play, rt_play_step_in_hand(play)))
        return NULL;
    if (play->states && is_of_this_step(play, play->states->items[play->states->count - 1]))
        play->states->count--;
    rt_lines_begin_saving();
    rt_out *state = RT_NEW(play->arena, rt_out, 1);
    *state = (rt_out){
        .play = play, .value = rt_value_new(play->arena, RT_MAP), .depth = 1, .keeps_order = true};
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
    write_list(play->reply, "notes", play->notes);
    write_list(play->reply, "states", play->states);
    rt_lines_end_game(play->reply);
    if (play->generator.unsaved) {
        rt_buf_puts(play->reply, ",\"unsaved\":");
        rt_json_write_text(play->reply, rt_str_of(play->generator.unsaved));
    }
}
