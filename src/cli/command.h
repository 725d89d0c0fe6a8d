/* What the program knows of a command: how it is called, how to run it and how to show its result.
 * Each command defines one of these in its own file. */
#ifndef RT_CLI_COMMAND_H
#define RT_CLI_COMMAND_H

#include "cli/options.h"
#include "report/document.h"

typedef struct rt_cli rt_cli;

enum { RT_LAST_RANK = 4 };

typedef struct {
    const char *name, *operands;
    size_t fewest, most; /* operands */
    const char *choices; /* for its operand, as an option has them; or NULL */
    const char *summary, *description, *example;
    rt_options options;

    /* Each `result` below is a struct of this schema, and starts with an rt_result. */
    const rt_schema *schema;

    /* Fills in a result that is zeroed, but for its command and an `ok` that is true. */
    bool (*run)(rt_cli *cli, void *result);

    /* Says what there is to say of it, for every format. NULL if its message is all. */
    void (*document)(rt_doc *doc, const void *result);

    /* Needed by a command that takes --csv: a list of rows, of which the first is the header. */
    const rt_value *(*table)(rt_arena *arena, const void *result);

    /* How many of its stored results `ruletrace report` shows, and where: from 1 to RT_LAST_RANK.
     */
    struct {
        int64_t count;
        int rank;
    } history;
} rt_cli_command;

/* A list of commands, which ends with NULL. */
typedef const rt_cli_command *const *rt_cli_commands;

/* The options of a command. Every one has --help, and has it last. */
#define RT_TAKES(...) RT_OPTIONS(__VA_ARGS__, &rt_help_option)

#endif
