/* Options, and parsing a command line against a list of them. An option is a constant that is known
 * by its address; the same constant drives parsing, help, the manual and completion. */
#ifndef RT_CLI_ARGS_H
#define RT_CLI_ARGS_H

#include "core/array.h"
#include "core/error.h"
#include "core/words.h"
#include "model/trace.h"

/* What an option takes. Each is checked while parsing, so that reading it later cannot fail. */
typedef enum {
    RT_TAKES_NOTHING,
    RT_TAKES_TEXT,
    RT_TAKES_FILE,
    RT_TAKES_MANY,     /* text, any number of times */
    RT_TAKES_OPTIONAL, /* the same, but only after "=", and it may be left out */
    RT_TAKES_CHOICES,  /* some of its choices, parted by commas, any number of times */
    RT_TAKES_COUNT,    /* 1 or more */
    RT_TAKES_AMOUNT,   /* 0 or more */
    RT_TAKES_JOBS,
    RT_TAKES_SECONDS,
    RT_TAKES_FACTOR, /* a real above 0 */
    RT_TAKES_SEED,
    RT_TAKES_SHARD,
    RT_TAKES_RECHECK, /* a count, or "all" */
} rt_option_kind;

typedef struct {
    const char *name;
    rt_option_kind kind;
    const char *placeholder; /* for its value, or NULL */
    const char *help;
    char letter;         /* or 0 */
    const char *choices; /* the values that completion offers, parted by spaces; or NULL */
} rt_option;

/* A list of options, which ends with NULL. */
typedef const rt_option *const *rt_options;
#define RT_OPTIONS(...) ((const rt_option *const[]){__VA_ARGS__, NULL})

/* "-e, --engine ENGINE" */
const char *rt_option_synopsis(rt_arena *arena, const rt_option *option);

typedef struct {
    const rt_option *option;
    rt_words values;
} rt_given_option;

/* Its words are borrowed from argv. */
typedef struct {
    RT_ARRAY(rt_given_option) options;
    rt_words operands;
} rt_args;

/* Options may stand anywhere, and are never abbreviated. */
RT_MUST_USE bool rt_args_parse(rt_arena *arena, const char *command, rt_options allowed,
                               rt_words words, rt_args *args, rt_error *err);

/* A value for each time that the option was given. */
rt_words rt_arg_all(const rt_args *args, const rt_option *option);

/* The same, with each value split at its commas. */
rt_words rt_arg_list(rt_arena *arena, const rt_args *args, const rt_option *option);

static inline bool rt_arg_given(const rt_args *args, const rt_option *option)
{
    return rt_arg_all(args, option).count > 0;
}

/* The last value given. */
const char *rt_arg_text(const rt_args *args, const rt_option *option, const char *fallback);
int64_t rt_arg_count(const rt_args *args, const rt_option *option, int64_t fallback);
int64_t rt_arg_ms(const rt_args *args, const rt_option *option, int64_t fallback_ms);
double rt_arg_real(const rt_args *args, const rt_option *option, double fallback);
uint64_t rt_arg_seed(const rt_args *args, const rt_option *option, uint64_t fallback);
rt_shard rt_arg_shard(const rt_args *args, const rt_option *option, rt_shard fallback);

/* A command line as a shell must be given it. More options may go between its two parts. */
typedef struct {
    const char *start, *end;
} rt_command_line;

/* The operands, and those of `options` that were given. */
rt_command_line rt_args_repeat(rt_arena *arena, const char *command, const rt_args *args,
                               rt_options options);

/* One option for such a line, with a space before it. */
const char *rt_option_repeat(rt_arena *arena, const rt_option *option, const char *value);

#endif
