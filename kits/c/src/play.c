/* Steps and dice. The reply is written as the rule runs: a step opens with its first draw, or when
 * it ends, and a failure takes back all that was written. */
#include "play.h"

#include "core/limits.h"
#include "core/number.h"

#define BOT_SEED_MASK UINT64_C(0x626f74) /* "bot" */

void rt_reject(rt_play *play, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!rt_play_is_over(play))
        play->rejection = rt_vformat(play->arena, format, arguments);
    va_end(arguments);
}

void rt_fail(rt_play *play, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!rt_play_is_over(play))
        play->failure = rt_vformat(play->arena, format, arguments);
    va_end(arguments);
}

uint64_t rt_seed(const rt_play *play)
{
    return play->dice.seed;
}

rt_in *rt_given(rt_play *play)
{
    return play->given;
}

static void open_step(rt_play *play)
{
    rt_buf_puts(play->reply, play->steps_finished ? ",{" : "{");
}

static void clear_outcome(rt_play *play)
{
    play->outcome = rt_out_root(play, play->arena, RT_MAP);
}

static void finish_step(rt_play *play)
{
    if (play->step_draws)
        rt_buf_puts(play->reply, "],");
    else
        open_step(play);
    rt_buf_puts(play->reply, "\"outcome\":");
    rt_json_write(play->reply, play->outcome.value);
    rt_buf_putc(play->reply, '}');
    play->step_draws = 0;
    play->steps_finished++;
    rt_dice_enter_step(&play->dice, (uint32_t)play->steps_finished);
    clear_outcome(play);
}

/* Finishes the step in hand, if one has begun. Tells whether the scenario is still on. */
static bool try_to_finish_step(rt_play *play)
{
    if (!rt_accept(play) || play->steps_finished == play->steps_begun)
        return !rt_play_is_over(play);
    rt_play_forbid_in_pool(play, NULL);
    if (rt_play_is_over(play))
        return false;
    finish_step(play);
    return true;
}

rt_in *rt_next_step(rt_play *play)
{
    if (play->bot)
        rt_fail(play, "it asked for the next step");
    if (!try_to_finish_step(play))
        return NULL;
    play->wants_more_steps = play->steps_begun == play->steps->count;
    if (play->wants_more_steps)
        return NULL;
    if (play->steps_begun > 0)
        rt_lines_next_step();
    play->step = rt_in_root(play, play->steps->items[play->steps_begun++]);
    play->step->allows_unknown = play->choices != NULL;
    return play->step;
}

void rt_play_run(rt_play *play, const rt_rule *rule)
{
    rt_buf *reply = play->reply;
    size_t start = reply->len;
    rt_buf_puts(reply, ",\"steps\":[");
    clear_outcome(play);
    play->generator.arena = play->arena;
    rt_stand_in_use(play);
    rule->play(play);
    rt_stand_in_use(NULL);
    if (play->steps_begun == 0)
        rt_next_step(play);
    try_to_finish_step(play);

    if (play->failure) {
        reply->len = start;
        rt_buf_puts(reply, ",\"error\":");
        rt_json_write_text(reply, rt_str_of(play->failure));
        rt_buf_puts(reply, ",\"step\":");
        rt_number_write_int(reply, (int64_t)rt_play_step_in_hand(play));
        rt_play_write_lists(play);
        return;
    }
    rt_buf_puts(reply, play->step_draws ? "]}]" : "]");
    rt_play_write_pools(play);
    if (play->rejection) {
        rt_buf_puts(reply, ",\"rejected\":");
        rt_json_write_text(reply, rt_str_of(play->rejection));
    } else if (play->steps_finished < play->steps->count ||
               (!play->wants_more_steps && rt_play_saves(play, play->steps_finished - 1))) {
        rt_buf_puts(reply, ",\"done\":true");
    }
    rt_play_write_lists(play);
}

static bool may_roll(rt_play *play, const char *label, int64_t lo, int64_t hi)
{
    if (!rt_dice_range_is_valid(lo, hi))
        rt_fail(play, "the roll \"%s\" has the range %lld..%lld, which is empty or too wide", label,
                (long long)lo, (long long)hi);
    else if (play->steps_finished == play->steps->count)
        rt_fail(play, "the roll \"%s\" comes after the last step", label);
    else if (play->draws == RT_MAX_DRAWS && !play->bot)
        rt_fail(play, "more than %d draws in one scenario", RT_MAX_DRAWS);
    return !rt_play_is_over(play);
}

/* Rolls, and reports the draw. `cuts` is NULL for a plain roll. */
static int64_t draw(rt_play *play, const char *label, int64_t lo, int64_t hi, const int64_t *cuts,
                    size_t cut_count)
{
    rt_str name = rt_str_of(label);
    if (!may_roll(play, label, lo, hi)) {
        /* Nothing is reported now, but a rule that rolls until it succeeds must still end. */
        bool valid = rt_dice_range_is_valid(lo, hi);
        return valid ? rt_dice_value(play->draws++, 0, name, 0, lo, hi) : lo;
    }
    if (play->bot)
        return rt_dice_value(play->dice.seed ^ BOT_SEED_MASK, play->dice.offset + play->dice.step,
                             play->bot->name, play->bot->rolls++, lo, hi);
    int64_t value = rt_dice_roll(&play->dice, name, rt_dice_count(&play->dice, name), lo, hi);

    rt_buf *reply = play->reply;
    if (play->step_draws == 0)
        open_step(play);
    rt_buf_puts(reply, play->step_draws ? ",[" : "\"draws\":[[");
    rt_json_write_text(reply, name);
    const int64_t numbers[] = {lo, hi, value};
    for (size_t i = 0; i < RT_COUNT(numbers); i++) {
        rt_buf_putc(reply, ',');
        rt_number_write_int(reply, numbers[i]);
    }
    if (cuts) {
        rt_buf_puts(reply, ",[");
        for (size_t i = 0; i < cut_count; i++) {
            if (i)
                rt_buf_putc(reply, ',');
            rt_number_write_int(reply, cuts[i]);
        }
        rt_buf_putc(reply, ']');
    }
    rt_buf_putc(reply, ']');
    play->step_draws++;
    play->draws++;
    return value;
}

int64_t rt_roll(rt_play *play, const char *label, int64_t lo, int64_t hi)
{
    return draw(play, label, lo, hi, NULL, 0);
}

bool rt_chance(rt_play *play, const char *label, int64_t n, int64_t d)
{
    return draw(play, label, 0, d > 0 ? d - 1 : -1, &n, n > 0 && n < d) < n;
}

size_t rt_pick(rt_play *play, const char *label, const int64_t *weights, size_t count)
{
    /* A bot may pick very often, so it takes no memory for cuts that are never reported. */
    int64_t *cuts = play->bot ? NULL : RT_NEW(play->arena, int64_t, count), total = 0;
    size_t cut_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (weights[i] < 0 || weights[i] > INT64_MAX - total) {
            rt_fail(play, "the pick \"%s\" has a weight that is negative or too large", label);
            return 0;
        }
        if (cuts && weights[i] && total)
            cuts[cut_count++] = total;
        total += weights[i];
    }
    int64_t rest = draw(play, label, 0, total - 1, cuts, cut_count);
    for (size_t i = 0; i < count; i++) {
        rest -= weights[i];
        if (rest < 0)
            return i;
    }
    return 0;
}

size_t rt_pick_real(rt_play *play, const char *label, const double *weights, size_t count)
{
    rt_arena *arena = play->bot ? &play->bot->arena : play->arena;
    const int64_t *whole = rt_weights_read(play, arena, "pick", label, weights, count);
    return whole ? rt_pick(play, label, whole, count) : 0;
}
