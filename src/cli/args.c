/* Parsing the command line. getopt_long() is not used: it accepts abbreviations, which a later
 * option would break. */
#include "cli/args.h"

#include "core/limits.h"
#include "core/nearest.h"
#include "core/number.h"
#include "input/golden.h"
#include "wording/escape.h"

const char *rt_option_synopsis(rt_arena *arena, const rt_option *option)
{
    const char *value = option->placeholder
                            ? rt_format(arena, option->kind == RT_TAKES_OPTIONAL ? "[=%s]" : " %s",
                                        option->placeholder)
                            : "";
    return rt_format(arena, "%s--%s%s",
                     option->letter ? rt_format(arena, "-%c, ", option->letter) : "", option->name,
                     value);
}

static bool read_count(rt_str text, uint64_t least, uint64_t most, int64_t *count)
{
    uint64_t number = 0;
    bool valid = rt_number_read_unsigned(text, 10, &number) && number >= least && number <= most;
    *count = valid ? (int64_t)number : 0;
    return valid;
}

static const char *expected_choices(rt_arena *arena, const rt_option *option, rt_str text)
{
    rt_words choices = rt_words_split(arena, rt_str_of(option->choices), ' ');
    rt_words chosen = rt_words_split(arena, text, ',');
    bool valid = chosen.count > 0;
    for (size_t i = 0; i < chosen.count; i++)
        valid &= rt_words_have(choices, rt_str_of(chosen.at[i]));
    if (valid)
        return NULL;
    const char *last = choices.at[--choices.count];
    return rt_format(arena, "some of %s and %s", rt_words_join(arena, choices, ", "), last);
}

/* NULL if the value will do, and otherwise what it should have been. */
static const char *expected_instead(rt_arena *arena, const rt_option *option, const char *value)
{
    rt_str text = rt_str_of(value);
    int64_t count;
    switch (option->kind) {
    case RT_TAKES_COUNT:
        return read_count(text, 1, RT_MAX_SCENARIOS, &count)
                   ? NULL
                   : "a whole number from 1 to 2000000000";
    case RT_TAKES_AMOUNT:
        return read_count(text, 0, RT_MAX_SCENARIOS, &count)
                   ? NULL
                   : "a whole number from 0 to 2000000000";
    case RT_TAKES_JOBS:
        return read_count(text, 1, RT_MAX_JOBS, &count) ? NULL : "a whole number from 1 to 256";
    case RT_TAKES_RECHECK:
        return rt_str_is(text, "all") || read_count(text, 1, RT_MAX_SCENARIOS, &count)
                   ? NULL
                   : "a count, or \"all\"";
    case RT_TAKES_SECONDS:
        return rt_json_amount(text) >= 0.001 && rt_json_amount(text) <= (double)RT_MAX_SECONDS
                   ? NULL
                   : "seconds, from 0.001 to 1000000";
    case RT_TAKES_FACTOR:
        return rt_json_amount(text) > 0 ? NULL : "a number above 0, such as 4 or 0.5";
    case RT_TAKES_CHOICES:
        return expected_choices(arena, option, text);
    case RT_TAKES_SEED:
        return rt_seed_read(text, &(uint64_t){0}) ? NULL
                                                  : "a whole number from 0 to 18446744073709551615";
    case RT_TAKES_SHARD:
        return rt_shard_read(text, &(rt_shard){0}) ? NULL : "I/N, with I from 1 to N";
    default:
        return text.len ? NULL : "a value that is not empty";
    }
}

typedef struct {
    rt_arena *arena;
    const char *command;
    rt_options allowed;
    rt_args *args;
    rt_error *err;
} parser;

/* `spelling` is "-x" or "--name". */
RT_MUST_USE static const rt_option *find_option(const parser *self, rt_str spelling)
{
    rt_nearest nearest = {.wrong = spelling};
    for (rt_options next = self->allowed; *next; next++) {
        const rt_option *option = *next;
        rt_str name = rt_str_of(rt_format(self->arena, "--%s", option->name));
        if (rt_str_equal(spelling, name) || (spelling.len == 2 && spelling.at[1] == option->letter))
            return option;
        rt_nearest_offer(&nearest, name);
    }
    rt_error_set(self->err, RT_ERROR_INPUT, "%s has no option %.*s%s; see `ruletrace %s --help`",
                 self->command, RT_FMT(spelling), rt_nearest_hint(&nearest, self->arena),
                 self->command);
    return NULL;
}

static rt_given_option *find_given(const rt_args *args, const rt_option *option)
{
    for (size_t i = 0; i < args->options.count; i++)
        if (args->options.at[i].option == option)
            return &args->options.at[i];
    return NULL;
}

static void add_value(const parser *self, const rt_option *option, const char *value)
{
    rt_given_option *given = find_given(self->args, option);
    if (!given)
        given = RT_APPEND(self->arena, self->args->options);
    given->option = option;
    rt_words_add(self->arena, &given->values, value);
}

/* Takes the option at the front of `words`, and its value. */
RT_MUST_USE static bool take_option(const parser *self, rt_words *words)
{
    const char *word = words->at[0];
    size_t len = word[1] == '-' ? strcspn(word, "=") : 2;
    const rt_option *option = find_option(self, (rt_str){word, len});
    if (!option)
        return false;
    const char *value = word[len] ? word + len + (word[len] == '=') : NULL;
    bool stands_alone = option->kind == RT_TAKES_NOTHING || option->kind == RT_TAKES_OPTIONAL;
    size_t taken = value || stands_alone ? 1 : 2;
    if (value && option->kind == RT_TAKES_NOTHING)
        return rt_bad_input(self->err, "--%s takes no value", option->name);
    if (taken > words->count || (taken == 2 && strncmp(words->at[1], "--", 2) == 0))
        return rt_bad_input(self->err, "%s needs a value: %s", word, option->placeholder);
    if (!value)
        value = stands_alone ? "*" : words->at[1];
    *words = (rt_words){words->at + taken, words->count - taken};

    const char *expected = expected_instead(self->arena, option, value);
    if (expected)
        return rt_bad_input(self->err, "--%s: expected %s, got \"%s\"", option->name, expected,
                            value);
    add_value(self, option, value);
    return true;
}

bool rt_args_parse(rt_arena *arena, const char *command, rt_options allowed, rt_words words,
                   rt_args *args, rt_error *err)
{
    parser self = {arena, command, allowed, args, err};
    for (bool options_ended = false; words.count;) {
        const char *word = words.at[0];
        bool ends_options = !options_ended && strcmp(word, "--") == 0;
        if (!options_ended && !ends_options && word[0] == '-' && word[1]) {
            if (!take_option(&self, &words))
                return false;
            continue;
        }
        if (!ends_options)
            rt_words_add(arena, &args->operands, word);
        options_ended |= ends_options;
        words = (rt_words){words.at + 1, words.count - 1};
    }
    return true;
}

rt_words rt_arg_all(const rt_args *args, const rt_option *option)
{
    const rt_given_option *given = find_given(args, option);
    return given ? given->values : (rt_words){0};
}

const char *rt_arg_text(const rt_args *args, const rt_option *option, const char *fallback)
{
    rt_words values = rt_arg_all(args, option);
    return values.count ? values.at[values.count - 1] : fallback;
}

int64_t rt_arg_count(const rt_args *args, const rt_option *option, int64_t fallback)
{
    int64_t count;
    if (!rt_arg_given(args, option))
        return fallback;
    return read_count(rt_str_of(rt_arg_text(args, option, "")), 0, INT64_MAX, &count)
               ? count
               : RT_MAX_SCENARIOS; /* "all" */
}

double rt_arg_real(const rt_args *args, const rt_option *option, double fallback)
{
    return rt_arg_given(args, option) ? rt_json_amount(rt_str_of(rt_arg_text(args, option, "")))
                                      : fallback;
}

int64_t rt_arg_ms(const rt_args *args, const rt_option *option, int64_t fallback_ms)
{
    return rt_arg_given(args, option) ? (int64_t)(rt_arg_real(args, option, 0) * 1000 + 0.5)
                                      : fallback_ms;
}

uint64_t rt_arg_seed(const rt_args *args, const rt_option *option, uint64_t fallback)
{
    uint64_t seed;
    return rt_seed_read(rt_str_of(rt_arg_text(args, option, "")), &seed) ? seed : fallback;
}

rt_shard rt_arg_shard(const rt_args *args, const rt_option *option, rt_shard fallback)
{
    rt_shard shard;
    return rt_shard_read(rt_str_of(rt_arg_text(args, option, "")), &shard) ? shard : fallback;
}

rt_words rt_arg_list(rt_arena *arena, const rt_args *args, const rt_option *option)
{
    return rt_words_split(arena, rt_str_of(rt_words_join(arena, rt_arg_all(args, option), ",")),
                          ',');
}

const char *rt_option_repeat(rt_arena *arena, const rt_option *option, const char *value)
{
    bool is_joined = option->kind == RT_TAKES_OPTIONAL || strncmp(value, "--", 2) == 0;
    const char *name = option->letter && !is_joined ? rt_format(arena, "-%c", option->letter)
                                                    : rt_format(arena, "--%s", option->name);
    if (option->kind == RT_TAKES_NOTHING)
        return rt_format(arena, " %s", name);
    return rt_format(arena, " %s%c%s", name, is_joined ? '=' : ' ', rt_shell_word(arena, value));
}

rt_command_line rt_args_repeat(rt_arena *arena, const char *command, const rt_args *args,
                               rt_options options)
{
    rt_buf start = {0}, end = {0};
    rt_buf_printf(&start, "ruletrace %s", command);
    for (size_t i = 0; i < args->operands.count; i++) {
        const char *operand = args->operands.at[i];
        if (operand[0] == '-' && !end.len) /* it would be taken for an option */
            rt_buf_puts(&end, " --");
        rt_buf_printf(end.len ? &end : &start, " %s", rt_shell_word(arena, operand));
    }
    for (; *options; options++) {
        rt_words values = rt_arg_all(args, *options);
        for (size_t i = 0; i < values.count; i++)
            rt_buf_puts(&start, rt_option_repeat(arena, *options, values.at[i]));
    }
    return (rt_command_line){rt_buf_finish(&start, arena).at, rt_buf_finish(&end, arena).at};
}
