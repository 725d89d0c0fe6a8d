/* Parsing the command line. getopt_long() is not used: it accepts abbreviations, which a later
 * option would break. */
#include "cli/options.h"

#include "core/nearest.h"
#include "core/number.h"
#include "input/golden.h"

#define OPTION_ROW(id, name, letter, kind, placeholder, help) \
    [OPT_##id] = {name, letter, TAKES_##kind, placeholder, help},
const rt_option rt_options[OPT_END] = {RT_OPTIONS(OPTION_ROW)};

enum { MAX_SECONDS = 1000000 };

const char *rt_option_synopsis(rt_arena *arena, const rt_option *option)
{
    const char *value = option->placeholder
                            ? rt_format(arena, option->kind == TAKES_OPTIONAL ? "[=%s]" : " %s",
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

/* Negative if the text is no plain, unsigned number. */
static double read_real(const char *text)
{
    rt_arena arena = {0};
    const rt_value *number = rt_json_parse(
        &arena, rt_str_of(rt_format(&arena, "%s%s", text[0] == '.' ? "0" : "", text)));
    double real = rt_value_is_number(number) ? rt_value_real(number) : -1;
    rt_arena_free(&arena);
    return real;
}

static bool are_bases(rt_str text)
{
    rt_arena arena = {0};
    rt_words names = rt_words_split(&arena, text, ',');
    rt_words known = {(const char **)rt_basis_names, RT_COUNT(rt_basis_names)};
    bool valid = names.count > 0;
    for (size_t i = 0; i < names.count; i++)
        valid &= rt_words_have(known, rt_str_of(names.at[i]));
    rt_arena_free(&arena);
    return valid;
}

/* NULL if the value will do, and otherwise what it should have been. */
static const char *expected_instead(rt_option_kind kind, const char *value)
{
    rt_str text = rt_str_of(value);
    int64_t count;
    switch (kind) {
    case TAKES_COUNT:
        return read_count(text, 1, RT_MAX_SCENARIOS, &count)
                   ? NULL
                   : "a whole number from 1 to 2000000000";
    case TAKES_AMOUNT:
        return read_count(text, 0, RT_MAX_SCENARIOS, &count)
                   ? NULL
                   : "a whole number from 0 to 2000000000";
    case TAKES_JOBS:
        return read_count(text, 1, RT_MAX_JOBS, &count) ? NULL : "a whole number from 1 to 256";
    case TAKES_RECHECK:
        return rt_str_is(text, "all") || read_count(text, 1, RT_MAX_SCENARIOS, &count)
                   ? NULL
                   : "a count, or \"all\"";
    case TAKES_SECONDS:
        return read_real(value) >= 0.001 && read_real(value) <= MAX_SECONDS
                   ? NULL
                   : "seconds, from 0.001 to 1000000";
    case TAKES_REAL:
        return read_real(value) >= 0 ? NULL : "a number that is not negative";
    case TAKES_BASES:
        return are_bases(text) ? NULL : "some of documented, derived, assumed and recorded";
    case TAKES_SEED:
        return rt_seed_read(text, &(uint64_t){0}) ? NULL
                                                  : "a whole number from 0 to 18446744073709551615";
    case TAKES_SHARD:
        return rt_shard_read(text, &(rt_shard){0}) ? NULL : "I/N, with I from 1 to N";
    default:
        return text.len ? NULL : "a value that is not empty";
    }
}

typedef struct {
    rt_arena *arena;
    const char *command;
    const rt_option_id *allowed;
    rt_args *args;
    rt_error *err;
} parser;

/* `spelling` is "-x" or "--name". */
static rt_option_id find_option(const parser *self, rt_str spelling)
{
    rt_nearest nearest = {.wrong = spelling};
    for (const rt_option_id *id = self->allowed; *id; id++) {
        const rt_option *option = &rt_options[*id];
        rt_str name = rt_str_of(rt_format(self->arena, "--%s", option->name));
        if (rt_str_equal(spelling, name) || (spelling.len == 2 && spelling.at[1] == option->letter))
            return *id;
        rt_nearest_offer(&nearest, name);
    }
    rt_error_set(self->err, RT_ERROR_INPUT, "%s has no option %.*s%s; see `ruletrace %s --help`",
                 self->command, RT_FMT(spelling), rt_nearest_hint(&nearest, self->arena),
                 self->command);
    return OPT_NONE;
}

/* Takes the option at the front of `words`, and its value. */
static bool take_option(const parser *self, rt_words *words)
{
    const char *word = words->at[0];
    size_t len = word[1] == '-' ? strcspn(word, "=") : 2;
    rt_option_id id = find_option(self, (rt_str){word, len});
    if (!id)
        return false;
    const rt_option *option = &rt_options[id];
    const char *value = word[len] ? word + len + (word[len] == '=') : NULL;
    bool stands_alone = option->kind == TAKES_NOTHING || option->kind == TAKES_OPTIONAL;
    size_t taken = value || stands_alone ? 1 : 2;
    if (value && option->kind == TAKES_NOTHING)
        return rt_bad_input(self->err, "--%s takes no value", option->name);
    if (taken > words->count || (taken == 2 && strncmp(words->at[1], "--", 2) == 0))
        return rt_bad_input(self->err, "%s needs a value: %s", word, option->placeholder);
    if (!value)
        value = stands_alone ? "*" : words->at[1];
    *words = (rt_words){words->at + taken, words->count - taken};

    const char *expected = expected_instead(option->kind, value);
    if (expected)
        return rt_bad_input(self->err, "--%s: expected %s, got \"%s\"", option->name, expected,
                            value);
    rt_words_add(self->arena, &self->args->values[id], value);
    return true;
}

bool rt_args_parse(rt_arena *arena, const char *command, const rt_option_id *allowed,
                   rt_words words, rt_args *args, rt_error *err)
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

const char *rt_arg_text(const rt_args *args, rt_option_id id, const char *fallback)
{
    rt_words values = args->values[id];
    return values.count ? values.at[values.count - 1] : fallback;
}

int64_t rt_arg_count(const rt_args *args, rt_option_id id, int64_t fallback)
{
    int64_t count;
    if (!rt_arg_given(args, id))
        return fallback;
    return read_count(rt_str_of(rt_arg_text(args, id, "")), 0, INT64_MAX, &count)
               ? count
               : RT_MAX_SCENARIOS; /* "all" */
}

double rt_arg_real(const rt_args *args, rt_option_id id, double fallback)
{
    return rt_arg_given(args, id) ? read_real(rt_arg_text(args, id, "")) : fallback;
}

int64_t rt_arg_ms(const rt_args *args, rt_option_id id, int64_t fallback_ms)
{
    return rt_arg_given(args, id) ? (int64_t)(rt_arg_real(args, id, 0) * 1000 + 0.5) : fallback_ms;
}

uint64_t rt_arg_seed(const rt_args *args)
{
    uint64_t seed = 0;
    rt_seed_read(rt_str_of(rt_arg_text(args, OPT_SEED, "0")), &seed);
    return seed;
}

rt_shard rt_arg_shard(const rt_args *args)
{
    rt_shard shard = {0};
    rt_shard_read(rt_str_of(rt_arg_text(args, OPT_SHARD, "1/1")), &shard);
    return shard;
}

rt_words rt_arg_list(rt_arena *arena, const rt_args *args, rt_option_id id)
{
    return rt_words_split(arena, rt_str_of(rt_words_join(arena, args->values[id], ",")), ',');
}

const char *rt_args_repeat(rt_arena *arena, const char *command, const rt_args *args,
                           const rt_option_id *ids)
{
    rt_buf line = {0};
    rt_buf_printf(&line, "ruletrace %s", command);
    for (size_t i = 0; i < args->operands.count; i++)
        rt_buf_printf(&line, " %s", rt_shell_quote(arena, args->operands.at[i]));
    for (; *ids; ids++) {
        const rt_option *option = &rt_options[*ids];
        for (size_t i = 0; i < args->values[*ids].count; i++) {
            if (option->letter)
                rt_buf_printf(&line, " -%c", option->letter);
            else
                rt_buf_printf(&line, " --%s", option->name);
            if (option->kind != TAKES_NOTHING)
                rt_buf_printf(&line, "%c%s", option->kind == TAKES_OPTIONAL ? '=' : ' ',
                              rt_shell_quote(arena, args->values[*ids].at[i]));
        }
    }
    return rt_buf_finish(&line, arena).at;
}
