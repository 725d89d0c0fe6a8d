/* Comparing the draws of one step. They are paired by identity, never by position, so that one roll
 * more or less is one change, and does not shift all that follow. */
#include "model/compare.h"

#include "core/limits.h"

#include <inttypes.h>
#include <stdlib.h>

/* Some of one side's draws. */
typedef struct {
    const rt_draw *in_order, **by_identity;
    size_t count;
} draw_index;

typedef struct {
    size_t step;
    void (*visit)(void *context, const rt_draw_change *change);
    void *context;
} pairing;

typedef struct {
    rt_arena *arena;
    const rt_compare_options *options;
    rt_draw_change *first, *cause;
    rt_words *labels;
    bool unlogged;
} findings;

bool rt_compare_ignores_draw(const rt_compare_options *options, rt_str label)
{
    for (size_t i = 0; i < options->ignored_draws.count; i++)
        if (rt_glob_match(rt_str_of(options->ignored_draws.at[i]), label))
            return true;
    return false;
}

static bool is_letter(char c)
{
    return rt_is_ascii_letter(c) || (c & 0x80);
}

void rt_label_fold(rt_buf *out, rt_str label)
{
    /* Digits straight after a lone "d" name a die, as in "d20", and are no actor's number. */
    bool in_number = false, in_die = false;
    for (size_t i = 0; i < label.len; i++) {
        bool digit = label.at[i] >= '0' && label.at[i] <= '9';
        if (!digit || in_die)
            rt_buf_putc(out, label.at[i]);
        else if (!in_number)
            rt_buf_putc(out, '*');
        in_number = digit;
        if (!digit)
            in_die = label.at[i] == 'd' && (i == 0 || !is_letter(label.at[i - 1]));
    }
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The length of the number, decimal or hex, or of the quoted text that starts here; or 0. */
static size_t data_at(rt_str line, size_t at)
{
    char first = line.at[at];
    size_t end = at + 1;
    if (is_digit(first) || (first == '-' && end < line.len && is_digit(line.at[end]))) {
        while (end < line.len &&
               (is_digit(line.at[end]) || is_letter(line.at[end]) || line.at[end] == '.'))
            end++;
        return end - at;
    }
    bool opens_quote = (first == '"' || first == '\'') && (at == 0 || !is_letter(line.at[at - 1]));
    const char *close = opens_quote ? memchr(line.at + end, first, line.len - end) : NULL;
    return close ? (size_t)(close - line.at) + 1 - at : 0;
}

void rt_message_fold(rt_buf *out, rt_str message)
{
    rt_str line = rt_str_take_line(&message);
    for (size_t at = 0, len; at < line.len; at += RT_MAX(len, 1)) {
        len = data_at(line, at);
        rt_buf_putc(out, (char)(len ? '*' : line.at[at]));
    }
}

static int compare_identities(const void *left, const void *right)
{
    const rt_draw *a = *(const rt_draw *const *)left, *b = *(const rt_draw *const *)right;
    return a->n != b->n ? (a->n < b->n ? -1 : 1) : rt_str_compare(a->label, b->label);
}

static draw_index index_draws(rt_arena *arena, const rt_step *step, size_t from)
{
    size_t count = step->draw_count - from;
    draw_index index = {count ? &step->draws[from] : NULL, RT_NEW(arena, const rt_draw *, count),
                        count};
    for (size_t i = 0; i < count; i++)
        index.by_identity[i] = &index.in_order[i];
    qsort(index.by_identity, count, sizeof *index.by_identity, compare_identities);
    return index;
}

static const rt_draw *twin_in(const draw_index *index, const rt_draw *draw)
{
    const rt_draw **twin =
        bsearch(&draw, index->by_identity, index->count, sizeof draw, compare_identities);
    return twin ? *twin : NULL;
}

static bool same_cuts(const rt_draw *a, const rt_draw *b)
{
    return a->cut_count == b->cut_count &&
           (!a->cut_count || memcmp(a->cuts, b->cuts, a->cut_count * sizeof *a->cuts) == 0);
}

/* What the game learns from a draw is its branch if it has cuts, and otherwise its value. */
static bool same_result(const rt_draw *a, const rt_draw *b)
{
    if (!a->cuts || !b->cuts)
        return a->value == b->value;
    return a->cut_count == b->cut_count && rt_draw_branch_taken(a) == rt_draw_branch_taken(b);
}

bool rt_draw_change_is_cause(const rt_draw_change *change)
{
    return change->kind <= RT_RENAMED &&
           !same_result(change->draws[RT_BEFORE], change->draws[RT_AFTER]);
}

static void note(const pairing *found, rt_draw_change_kind kind, const rt_draw *old,
                 const rt_draw *new)
{
    found->visit(found->context, &(rt_draw_change){kind, found->step, {old, new}});
}

static void compare_twins(const pairing *found, const rt_draw *old, const rt_draw *new)
{
    if (old->lo != new->lo || old->hi != new->hi)
        note(found, RT_OTHER_RANGE, old, new);
    else if (old->value != new->value)
        note(found, RT_OTHER_VALUE, old, new);
    else if (!same_cuts(old, new))
        note(found, RT_OTHER_CUTS, old, new);
}

static void compare_rest(const pairing *found, const draw_index *old, const draw_index *new)
{
    for (size_t i = 0, k = 0; i < old->count || k < new->count;) {
        const rt_draw *before = i < old->count ? &old->in_order[i] : NULL;
        const rt_draw *after = k < new->count ? &new->in_order[k] : NULL;
        const rt_draw *twin = before ? twin_in(new, before) : NULL;
        bool dropped = before && !twin, added = after && !twin_in(old, after);
        if (dropped && added && before->n == after->n &&
            before->hi - before->lo == after->hi - after->lo) {
            note(found, RT_RENAMED, before, after);
        } else if (added || !twin) {
            note(found, dropped ? RT_DROPPED : RT_ADDED, dropped ? before : NULL,
                 dropped ? NULL : after);
            i += dropped;
            k += !dropped;
            continue;
        } else {
            compare_twins(found, before, twin);
            if (twin != after)
                note(found, RT_REORDERED, before, after);
        }
        i++;
        k++;
    }
}

void rt_compare_each_draw(rt_arena *arena, const rt_compare_options *options,
                          const rt_step steps[2], size_t step,
                          void (*visit)(void *context, const rt_draw_change *change), void *context)
{
    const pairing found = {step, visit, context};
    rt_step views[2];
    for (int side = 0; side < 2; side++)
        views[side] = rt_compare_view(
            arena, options,
            (rt_step){.draws = steps[side].draws, .draw_count = steps[side].draw_count});
    const rt_step *old = &views[RT_BEFORE], *new = &views[RT_AFTER];
    size_t at = 0;
    for (; at < old->draw_count && at < new->draw_count; at++) {
        const rt_draw *before = &old->draws[at], *after = &new->draws[at];
        if (!rt_str_equal(before->label, after->label))
            break;
        compare_twins(&found, before, after);
    }
    if (at < old->draw_count || at < new->draw_count) {
        draw_index old_rest = index_draws(arena, old, at), new_rest = index_draws(arena, new, at);
        compare_rest(&found, &old_rest, &new_rest);
    }
}

static void note_label(findings *found, const rt_draw *draw)
{
    if (!draw || found->labels->count >= RT_MAX_GROUP_FIELDS)
        return;
    rt_buf folded = {0};
    rt_label_fold(&folded, draw->label);
    rt_words_add_once(found->arena, found->labels, rt_buf_str(&folded));
    rt_buf_free(&folded);
}

static bool are_cuts_counted(const findings *found, const rt_draw *old, const rt_draw *new)
{
    if (found->options->counted_cuts.len == 0 || !old->cuts || !new->cuts)
        return false;
    rt_buf folded = {0};
    rt_label_fold(&folded, old->label);
    return rt_str_equal(rt_buf_finish(&folded, found->arena), found->options->counted_cuts);
}

static void note_change(void *context, const rt_draw_change *change)
{
    findings *found = context;
    const rt_draw *old = change->draws[RT_BEFORE], *new = change->draws[RT_AFTER];
    rt_draw_change_kind kind = change->kind;
    if (!found->cause->kind && rt_draw_change_is_cause(change))
        *found->cause = *change;
    if (kind == RT_OTHER_CUTS && !are_cuts_counted(found, old, new))
        return;
    if (!found->first->kind)
        *found->first = *change;
    found->unlogged |= kind == RT_OTHER_RANGE || kind == RT_RENAMED || kind == RT_ADDED;
    note_label(found, old);
    note_label(found, new);
}

bool rt_compare_draws(rt_arena *arena, const rt_compare_options *options, const rt_step steps[2],
                      size_t step, rt_draw_change *first, rt_draw_change *cause, rt_words *labels)
{
    findings found = {arena, options, first, cause, labels, false};
    rt_compare_each_draw(arena, options, steps, step, note_change, &found);
    return found.unlogged;
}

const char *rt_draw_change_describe(rt_arena *arena, const rt_draw_change *change)
{
    const rt_draw *old = change->draws[RT_BEFORE], *new = change->draws[RT_AFTER];
    rt_buf text = {0};
    rt_buf_add(&text, old ? old->label : new->label);
    if (!old || !new) {
        rt_buf_puts(&text, old ? " is no longer rolled" : " is newly rolled");
    } else if (change->kind == RT_RENAMED) {
        rt_buf_printf(&text, " is renamed %.*s", RT_FMT(new->label));
    } else if (change->kind == RT_REORDERED) {
        rt_buf_printf(&text, " is reordered: it now comes after %.*s", RT_FMT(new->label));
    } else if (change->kind == RT_OTHER_VALUE) {
        rt_buf_printf(&text, " has another value: %" PRId64 " -> %" PRId64, old->value, new->value);
    } else {
        rt_buf_puts(&text, ": ");
        rt_draw_describe_odds(&text, old);
        rt_buf_puts(&text, " -> ");
        rt_draw_describe_odds(&text, new);
    }
    return rt_buf_finish(&text, arena).at;
}
