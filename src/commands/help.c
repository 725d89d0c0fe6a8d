/* `ruletrace help` */
#include "cli/context.h"

#include "commands/table.h"

enum { SUMMARY_COLUMN = 14, HELP_COLUMN = 29 };

static void write_overview(rt_buf *out)
{
    rt_buf_puts(out,
                "ruletrace checks a game's rules against golden cases, and tells what changed.\n\n"
                "usage: ruletrace COMMAND [OPTION...]\n");
    for (const rt_overview_line *line = rt_command_overview; line->task || line->command; line++) {
        if (line->task)
            rt_buf_printf(out, "\n%s:\n", line->task);
        else
            rt_buf_printf(out, "  %-*s%s\n", SUMMARY_COLUMN - 2, line->command->name,
                          line->command->summary);
    }
    rt_buf_puts(out, "\n`ruletrace COMMAND --help` has each one's options, and an example.\n"
                     "Exit status: 0 all agrees; 1 an engine disagreed, crashed or hung; 2 nothing "
                     "was judged.\n");
}

static void write_command(rt_buf *out, rt_arena *arena, const rt_cli_command *command)
{
    rt_buf_printf(out, "usage: ruletrace %s %s%s[OPTION...]\n\n%s\n\n", command->name,
                  command->operands, command->operands[0] ? " " : "", command->description);
    for (rt_options next = command->options; *next; next++) {
        const rt_option *option = *next;
        int indent = option->letter ? 2 : 6;
        rt_buf_printf(out, "%*s%-*s  %s\n", indent, "", HELP_COLUMN - indent,
                      rt_option_synopsis(arena, option), option->help);
    }
    rt_buf_printf(out, "\nexample:\n  %s\n", command->example);
}

static bool run_help(rt_cli *cli, void *result)
{
    rt_words operands = cli->args.operands;
    const rt_cli_command *command =
        operands.count ? rt_cli_find_command(cli, operands.at[0]) : NULL;
    if (operands.count && !command)
        return false;
    rt_buf text = {0};
    if (command)
        write_command(&text, cli->arena, command);
    else
        write_overview(&text);
    ((rt_result *)result)->message = rt_buf_finish(&text, cli->arena).at;
    return true;
}

const rt_cli_command rt_help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .most = 1,
    .summary = "show this list, or the options of a command",
    .description = "Lists the commands, or shows the options of one.",
    .example = "ruletrace help check",
    .options = RT_OPTIONS(&rt_help_option),
    .schema = &rt_result_schema,
    .run = run_help,
};
