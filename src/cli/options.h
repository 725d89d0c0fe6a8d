/* Every option, once. This table drives parsing, help, the manual and completion. */
#ifndef RT_CLI_OPTIONS_H
#define RT_CLI_OPTIONS_H

#include "core/error.h"
#include "core/words.h"
#include "model/trace.h"

/* What an option takes. Each is checked while parsing, so that reading it later cannot fail. */
typedef enum {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_FILE,
    TAKES_MANY,     /* text, any number of times */
    TAKES_OPTIONAL, /* the same, but only after "=", and it may be left out */
    TAKES_BASES,    /* names of bases, parted by commas, any number of times */
    TAKES_COUNT,    /* 1 or more */
    TAKES_AMOUNT,   /* 0 or more */
    TAKES_JOBS,
    TAKES_SECONDS,
    TAKES_REAL,
    TAKES_SEED,
    TAKES_SHARD,
    TAKES_RECHECK, /* a count, or "all" */
} rt_option_kind;

/* clang-format off */
#define RT_OPTIONS(X) \
    X(ENGINE, "engine", 'e', MANY, "ENGINE", \
      "a name from ruletrace.yaml, ref:RULE[@EDITION], or a command") \
    X(ONLY, "only", 0, MANY, "GLOB", "only the cases whose RULE/ID or ID matches") \
    X(BASIS, "basis", 0, BASES, "LIST", "only these: documented, derived, assumed, recorded") \
    X(EDITION, "edition", 0, MANY, "RULE@EDITION", "hold the engines to this edition") \
    X(KNOWN, "known-failures", 0, FILE, "FILE", "accept the failures that this file lists") \
    X(UPDATE_KNOWN, "update-known-failures", 0, NOTHING, NULL, "rewrite that file from this check") \
    X(REASON, "reason", 0, TEXT, "TEXT", "the reason to give to new known failures") \
    X(UPDATE, "update", 0, NOTHING, NULL, "refresh the failing cases whose basis is recorded") \
    X(REQUIRE_EXACT, "require-exact", 0, NOTHING, NULL, "fail a case that can only be sampled") \
    X(BUDGET, "budget", 0, COUNT, "N", "follow at most N falls of the dice, then sample (100000)") \
    X(SAMPLES, "samples", 0, COUNT, "N", "seeds in a sample (10000)") \
    X(GIVEN, "given", 0, TEXT, "YAML", "the scenario's given map") \
    X(STEPS, "steps", 0, TEXT, "YAML", "its list of steps (one empty step)") \
    X(NAME, "name", 0, TEXT, "RUN", "the name for the run") \
    X(SEED, "seed", 0, SEED, "N", "the seed that the corpus is generated from (0)") \
    X(COUNT, "count", 0, COUNT, "N", "replace the count of every entry that generates") \
    X(REPLACE, "replace", 0, NOTHING, NULL, "replace a run of that name, once the new one is whole") \
    X(RESUME, "resume", 0, NOTHING, NULL, "finish the run if it was cut short, or else begin it") \
    X(RECHECK, "recheck", 0, RECHECK, "N|all", "how many to run again, to test determinism") \
    X(FIELD, "field", 0, MANY, "FIELD", "look at this field of the outcomes alone") \
    X(IGNORE, "ignore", 0, MANY, "FIELD", "disregard this field of the outcomes") \
    X(IGNORE_DRAWS, "ignore-draws", 0, OPTIONAL, "GLOB", "disregard draws, or those whose label matches") \
    X(TOLERANCE, "tolerance", 0, REAL, "X", "let numbers that are not whole differ by this much") \
    X(ALLOW, "allow", 0, FILE, "FILE", "accept the changes that this file declares") \
    X(SAVE_CASES, "save-cases", 0, FILE, "FILE", "add the examples to this file, as golden cases") \
    X(HUNT, "hunt", 0, AMOUNT, "N", "scenarios to spend on finding boundaries; 0 for none") \
    X(NO_SHRINK, "no-shrink", 0, NOTHING, NULL, "show examples as the corpus made them") \
    X(ACCEPT, "accept", 0, TEXT, "NEWRUN", "store the engine's behaviour as a new run") \
    X(NUMBER, "number", 0, AMOUNT, "N", "only the scenario with this number") \
    X(BUILD, "build", 0, TEXT, "COMMAND", "what builds the engine in a checkout") \
    X(GOLDEN, "golden", 0, MANY, "PATH", "judge by these golden cases") \
    X(CORPUS, "corpus", 0, MANY, "PATH", "judge by this corpus") \
    X(RUN, "run", 0, TEXT, "RUN", "take the scenarios of this run") \
    X(VERSIONS, "versions", 0, MANY, "A,B,...", "released builds, oldest first, in place of commits") \
    X(BUILD_TIMEOUT, "build-timeout", 0, SECONDS, "SECONDS", "the time for one build (3600)") \
    X(CLEAN, "clean", 0, NOTHING, NULL, "never build incrementally") \
    X(NO_CACHE, "no-cache", 0, NOTHING, NULL, "disregard what earlier bisects found") \
    X(GIT_BISECT, "git-bisect", 0, NOTHING, NULL, "exit as `git bisect run` needs") \
    X(SHARD, "shard", 0, SHARD, "I/N", "do part I of N, counting from 1") \
    X(LANG, "lang", 0, TEXT, "c|python|node", "the language of the engine") \
    X(JUNIT, "junit", 0, FILE, "FILE", "write JUnit XML") \
    X(MARKDOWN, "markdown", 0, FILE, "FILE", "write Markdown, for a job summary or a pull request") \
    X(HTML, "html", 0, FILE, "FILE", "write a self-contained HTML report") \
    X(ANNOTATIONS, "annotations", 0, NOTHING, NULL, "print GitHub annotations (on in GitHub Actions)") \
    X(OUTPUT, "output", 'o', FILE, "FILE", "where to write it; - is standard output") \
    X(DB, "db", 0, FILE, "FILE", "the store (.ruletrace/traces.db)") \
    X(JOBS, "jobs", 'j', JOBS, "N", "engine processes at once (all cores)") \
    X(TIMEOUT, "timeout", 0, SECONDS, "SECONDS", "the time for one scenario (10)") \
    X(START_TIMEOUT, "start-timeout", 0, SECONDS, "SECONDS", "the time for an engine to greet (60)") \
    X(VERBOSE, "verbose", 'v', NOTHING, NULL, "leave nothing out of the report") \
    X(JSON, "json", 0, NOTHING, NULL, "print the result as one JSON object") \
    X(HELP, "help", 'h', NOTHING, NULL, "show this help")
/* clang-format on */

#define RT_OPTION_ID(id, ...) OPT_##id,
typedef enum { OPT_NONE, RT_OPTIONS(RT_OPTION_ID) OPT_END } rt_option_id;

typedef struct {
    const char *name;
    char letter; /* or 0 */
    rt_option_kind kind;
    const char *placeholder, *help;
} rt_option;

extern const rt_option rt_options[OPT_END];

/* "-e, --engine ENGINE" */
const char *rt_option_synopsis(rt_arena *arena, const rt_option *option);

/* Its words are borrowed from argv. */
typedef struct {
    rt_words values[OPT_END];
    rt_words operands;
} rt_args;

/* `allowed` ends with OPT_NONE. Options may stand anywhere, and are never abbreviated. */
bool rt_args_parse(rt_arena *arena, const char *command, const rt_option_id *allowed,
                   rt_words words, rt_args *args, rt_error *err);

static inline bool rt_arg_given(const rt_args *args, rt_option_id id)
{
    return args->values[id].count > 0;
}

const char *rt_arg_text(const rt_args *args, rt_option_id id, const char *fallback);
int64_t rt_arg_count(const rt_args *args, rt_option_id id, int64_t fallback);
int64_t rt_arg_ms(const rt_args *args, rt_option_id id, int64_t fallback_ms);
double rt_arg_real(const rt_args *args, rt_option_id id, double fallback);
uint64_t rt_arg_seed(const rt_args *args);
rt_shard rt_arg_shard(const rt_args *args);

/* All the values of an option, each split at its commas. */
rt_words rt_arg_list(rt_arena *arena, const rt_args *args, rt_option_id id);

/* The operands and those of `ids` that were given, as the shell would need them typed again. */
const char *rt_args_repeat(rt_arena *arena, const char *command, const rt_args *args,
                           const rt_option_id *ids);

#endif
