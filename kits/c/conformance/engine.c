/* The engine of the conformance suite. docs/new-kit.md says what it must do. */
#include <ruletrace/kit.h>

#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WEIGHTS = 16 };

static int64_t integer(rt_in *in, const char *key)
{
    return rt_in_int(in, key, INT64_MIN, INT64_MAX, 0);
}

static rt_in *list(rt_in *in, const char *key)
{
    return rt_in_list(in, key, 0, SIZE_MAX);
}

/* The kit's readers are typed, so `*types` has a letter for each value, in the order of writing. */
static void copy(rt_in *in, const char *from, rt_out *out, const char *to, const char **types)
{
    char type = *(*types)++;
    if (type == 'i') {
        rt_out_int(out, to, integer(in, from));
    } else if (type == 'r') {
        rt_out_real(out, to, rt_in_real(in, from, -HUGE_VAL, HUGE_VAL, 0));
    } else if (type == 'b') {
        rt_out_bool(out, to, rt_in_bool(in, from, false));
    } else if (type == 't') {
        rt_out_text(out, to, rt_in_text(in, from, ""));
    } else if (type == 'l') {
        rt_in *items = list(in, from);
        rt_out *copies = rt_out_list(out, to);
        for (size_t i = 0; i < rt_in_count(items); i++)
            copy(rt_in_item(items, i), NULL, copies, NULL, types);
    } else if (type == 'm') {
        rt_in *fields = rt_in_map(in, from);
        rt_out *copies = rt_out_map(out, to);
        rt_in_allow_unknown(fields);
        for (size_t i = 0; i < rt_in_count(fields); i++)
            copy(fields, rt_in_key(fields, i), copies, rt_in_key(fields, i), types);
    } else {
        rt_out_null(out, to);
    }
}

static size_t read_reals(rt_in *call, double *weights)
{
    rt_in *items = rt_in_list(call, "weights", 0, MAX_WEIGHTS);
    for (size_t i = 0; i < rt_in_count(items); i++)
        weights[i] = rt_in_real(rt_in_item(items, i), NULL, -HUGE_VAL, HUGE_VAL, 0);
    return rt_in_count(items);
}

static void perform_all(rt_play *play, rt_in *calls, rt_out *results);

typedef struct {
    rt_in *call;
    rt_out *results;
} bot_context;

static size_t bot(rt_play *play, size_t count, void *context)
{
    bot_context *self = context;
    perform_all(play, list(self->call, "bot"), self->results);
    return (size_t)rt_in_int(self->call, "index", 0, (int64_t)count, 0);
}

static size_t settle(rt_out *options, const char *name, rt_in *call, rt_out *results)
{
    double weights[MAX_WEIGHTS];
    if (rt_in_has(call, "bot"))
        return rt_choose_from_with_bot(options, name, bot, &(bot_context){call, results});
    if (rt_in_has(call, "weights"))
        return rt_choose_from_weighted(options, name, weights, read_reals(call, weights));
    return rt_choose_from(options, name);
}

static void choose(rt_play *play, const char *name, rt_in *call, rt_out *results)
{
    rt_in *offered = list(call, "value");
    const char *start = rt_in_text(call, "types", "") + 1, *types = start;
    rt_out *options = rt_options(play);
    for (size_t i = 0; i < rt_in_count(offered); i++)
        copy(rt_in_item(offered, i), NULL, options, NULL, &types);
    if (rt_in_has(call, "bot") && rt_in_has(call, "weights"))
        rt_fail(play, "%s: no call takes both", name);
    size_t chosen = settle(options, name, call, results);
    for (size_t i = 0; i <= chosen && i < rt_in_count(offered); i++)
        copy(rt_in_item(offered, i), NULL, i == chosen ? results : rt_options(play), NULL, &start);
}

static size_t pick(rt_play *play, const char *label, rt_in *call)
{
    int64_t weights[MAX_WEIGHTS];
    rt_in *items = rt_in_list(call, "weights", 0, MAX_WEIGHTS);
    for (size_t i = 0; i < rt_in_count(items); i++)
        weights[i] = integer(rt_in_item(items, i), NULL);
    return rt_pick(play, label, weights, rt_in_count(items));
}

static void copy_value(rt_in *call, rt_out *list)
{
    if (rt_in_has(call, "value"))
        copy(call, "value", list, NULL, &(const char *){rt_in_text(call, "types", "")});
}

static const char *sum_name;

static int64_t sum(rt_play *play, int64_t n, int64_t hi)
{
    if (n == 0)
        return 0;
    int64_t first = rt_roll(play, sum_name, 1, hi);
    return first + rt_pool2(play, sum_name, sum, n - 1, hi);
}

static void pool(rt_play *play, const char *kind, const char *name, rt_in *call, rt_out *results)
{
    if (strcmp(kind, "pool-sum") == 0) {
        sum_name = name;
        rt_out_int(results, NULL,
                   rt_pool2(play, name, sum, integer(call, "n"), integer(call, "hi")));
        return;
    }
    rt_out *arguments = rt_begin_pool(play, name);
    if (strcmp(kind, "pool-list") == 0) {
        rt_out_list(arguments, NULL);
        rt_out_int(rt_out_list(rt_end_pool(play), NULL), NULL, 1);
        rt_out *items = rt_out_list(results, NULL);
        rt_out_int(items, NULL, 1);
        rt_out_int(items, NULL, 2);
        return;
    }
    if (strcmp(kind, "pool") == 0) {
        copy_value(call, arguments);
        perform_all(play, list(call, "calls"), results);
        copy_value(call, rt_end_pool(play));
    } else if (strcmp(kind, "pool-outcome") == 0) {
        rt_next_step(play);
        rt_end_pool(play);
    } else if (integer(call, "n")) {
        rt_out_real(arguments, NULL, NAN);
        rt_end_pool(play);
    } else {
        rt_out_real(rt_end_pool(play), NULL, NAN);
    }
    copy(call, "value", results, NULL, &(const char *){rt_in_text(call, "types", "n")});
}

static jmp_buf *handler;

static void attempt(rt_play *play, rt_in *calls, rt_out *results)
{
    jmp_buf here, *outer = handler;
    size_t open_pools = rt_count_open_pools(play);
    handler = &here;
    if (setjmp(here) == 0)
        perform_all(play, calls, results);
    else
        rt_abandon_pools(play, open_pools);
    handler = outer;
}

static void perform(rt_play *play, rt_in *call, rt_out *results)
{
    const char *kind = rt_in_text(call, "call", ""), *text = rt_in_text(call, "text", "");
    if (strcmp(kind, "roll") == 0) {
        int64_t lo = integer(call, "lo"), hi = integer(call, "hi");
        rt_out_int(results, NULL, rt_roll(play, text, lo, hi)); /* marker: roll */
    } else if (strcmp(kind, "chance") == 0) {
        rt_out_bool(results, NULL, rt_chance(play, text, integer(call, "n"), integer(call, "d")));
    } else if (strcmp(kind, "pick") == 0) {
        rt_out_int(results, NULL, (int64_t)pick(play, text, call));
    } else if (strcmp(kind, "pick-decimal") == 0) {
        double weights[MAX_WEIGHTS];
        size_t count = read_reals(call, weights);
        rt_out_int(results, NULL, (int64_t)rt_pick_real(play, text, weights, count));
    } else if (strcmp(kind, "choose") == 0) {
        choose(play, text, call, results);
    } else if (strncmp(kind, "pool", strlen("pool")) == 0) {
        pool(play, kind, text, call, results);
    } else if (strcmp(kind, "echo") == 0) {
        copy_value(call, results);
    } else if (strcmp(kind, "seed") == 0) {
        char digits[17];
        snprintf(digits, sizeof digits, "%016" PRIx64, rt_seed(play));
        rt_out_text(results, NULL, digits);
    } else if (strcmp(kind, "nan") == 0) {
        rt_out_real(results, NULL, NAN);
    } else {
        if (strcmp(kind, "note") == 0)
            rt_note(play, "%s", text); /* marker: note */
        else if (strcmp(kind, "print") == 0)
            fputs(text, stdout);
        else if (strcmp(kind, "try") == 0)
            attempt(play, list(call, "calls"), results);
        else if (strcmp(kind, "throw") == 0 && handler)
            longjmp(*handler, 1);
        else if (strcmp(kind, "reject") == 0)
            rt_reject(play, "%s", text); /* marker: reject */
        else if (strcmp(kind, "fail") == 0)
            rt_fail(play, "%s", text); /* marker: fail */
        else
            rt_fail(play, "%s: %s", kind, text);
        rt_out_null(results, NULL);
    }
}

static void perform_all(rt_play *play, rt_in *calls, rt_out *results)
{
    for (size_t i = 0; i < rt_in_count(calls) && rt_accept(play); i++) {
        rt_in_allow_unknown(rt_in_item(calls, i));
        perform(play, rt_in_item(calls, i), results);
    }
}

static void script(rt_play *play)
{
    int64_t played = integer(rt_given(play), "played");
    perform_all(play, list(rt_given(play), "calls"), NULL);
    for (rt_in *step; (step = rt_next_step(play));) {
        rt_in *calls = list(step, "calls");
        rt_out *results = rt_out_list(rt_outcome(play), "results");
        rt_in_allow_unknown(step);
        perform_all(play, calls, results);
        played++;
        rt_out *state = rt_state(play);
        if (state)
            rt_out_int(state, "played", played); /* marker: state */
        if (rt_in_bool(step, "last", false))
            return;
    }
}

static void once(rt_play *play)
{
    rt_out_int(rt_outcome(play), "x", rt_roll(play, "d", 1, 6)); /* marker: once */
}

int main(void)
{
    static const rt_rule rules[] = {{"once", "2e", once},
                                    {"script", NULL, script},
                                    {"bots", NULL, script},
                                    {"pools", NULL, script},
                                    {"exceptions", NULL, script}};
    bool has_own_dice = getenv("OWN_DICE"); /* marker: loading */
    return (has_own_dice ? rt_serve_with_own_dice : rt_serve)("conformance", "1.0", rules, 5);
}
