/* `ruletrace generate`: the man page and shell completions, from the tables that drive parsing. */
#include "cli/context.h"

#include "core/nearest.h"
#include "os/files.h"

/* Puts a backslash before each of `marks`. */
static void write_escaped(rt_buf *out, const char *text, const char *marks)
{
    for (; *text; text++)
        rt_buf_printf(out, "%s%c", strchr(marks, *text) ? "\\" : "", *text);
}

static void write_roff(rt_buf *out, const char *macro, const char *text)
{
    rt_buf_printf(out, "%s\\&", macro);
    for (; *text; text++)
        rt_buf_add(out, *text == '-'    ? RT_STR("\\-")
                        : *text == '\'' ? RT_STR("\\(aq")
                        : *text == '`'  ? RT_STR("\\(ga")
                                        : (rt_str){text, 1});
    rt_buf_putc(out, '\n');
}

static void write_man(rt_buf *out, rt_arena *arena, rt_cli_commands commands)
{
    rt_buf_puts(
        out,
        ".TH RULETRACE 1 \"\" \"ruletrace " RT_VERSION "\"\n.nh\n.ad l\n.SH NAME\n"
        "ruletrace \\- check a game's rules against golden cases, and tell what changed\n"
        ".SH SYNOPSIS\n.B ruletrace\n.I COMMAND\n.RI [ OPTION ...]\n.SH DESCRIPTION\n"
        "An ENGINE is a program that plays a game's rules and speaks ruletrace's protocol.\n"
        "Results go to standard output; progress and errors go to standard error.\n.SH COMMANDS\n");
    for (rt_cli_commands next = commands; *next; next++) {
        const rt_cli_command *command = *next;
        write_roff(out, ".SS ", rt_format(arena, "%s %s", command->name, command->operands));
        write_roff(out, "", command->description);
        for (rt_options option = command->options; *option != &rt_help_option; option++) {
            write_roff(out, ".TP\n.B ", rt_option_synopsis(arena, *option));
            write_roff(out, "", (*option)->help);
        }
        write_roff(out, ".PP\nExample:\n.B ", command->example);
    }
    rt_buf_puts(
        out, ".SH EXIT STATUS\n.TP\n0\nAll agrees.\n.TP\n1\nAn engine disagreed, crashed, hung or "
             "was not deterministic.\n"
             ".TP\n2\nNothing could be judged.\n.SH ENVIRONMENT\n.TP\nNO_COLOR\nTurns colour off.\n"
             ".TP\nGITHUB_ACTIONS\nWhen \"true\", turns annotations on.\n"
             ".SH FILES\n.TP\nruletrace.yaml\nThe project file, in this folder or one above.\n"
             ".TP\n\\&.ruletrace/traces.db\nThe default store.\n"
             ".SH SEE ALSO\nThe manual, in share/doc/ruletrace under the prefix that ruletrace is "
             "installed in.\n");
}

static bool takes_value(const rt_option *option)
{
    return option->kind != RT_TAKES_NOTHING && option->kind != RT_TAKES_OPTIONAL;
}

static bool names_run(const rt_cli_command *command)
{
    return strstr(command->operands, "RUN") != NULL;
}

static const char list_runs[] = "ruletrace runs 2>/dev/null | sed -e 1d -e 's/  .*//'";

/* The arms of bash's `case` that offer the choices of operands and options. */
static void write_bash_choices(rt_buf *out, rt_arena *arena, rt_cli_commands commands)
{
    rt_words seen = {0};
    for (rt_cli_commands next = commands; *next; next++)
        if ((*next)->choices)
            rt_buf_printf(out, "    2:%s:*) choices='%s' ;;\n", (*next)->name, (*next)->choices);
    for (rt_cli_commands next = commands; *next; next++) {
        for (rt_options option = (*next)->options; *option; option++) {
            if (!(*option)->choices || rt_words_have(seen, rt_str_of((*option)->name)))
                continue;
            rt_words_add(arena, &seen, (*option)->name);
            rt_buf_printf(out, "    *:--%s:*) choices='%s' ;;\n", (*option)->name,
                          (*option)->choices);
        }
    }
}

/* A pattern for the same `case`, which matches after any option that takes no value. */
static const char *after_a_flag(rt_arena *arena, rt_cli_commands commands)
{
    rt_words patterns = {0};
    for (rt_cli_commands next = commands; *next; next++)
        for (rt_options option = (*next)->options; *option; option++)
            if (!takes_value(*option))
                rt_words_add_once(arena, &patterns,
                                  rt_str_of(rt_format(arena, "*:--%s:*", (*option)->name)));
    return rt_words_join(arena, patterns, " | ");
}

static void write_bash(rt_buf *out, rt_arena *arena, rt_cli_commands commands)
{
    rt_words names = {0};
    rt_buf_puts(out,
                "# Completion of ruletrace for bash. Where it offers nothing, bash offers files.\n"
                "_ruletrace() {\n    local word=${COMP_WORDS[COMP_CWORD]} options='' runs='' "
                "choices='' choice\n"
                "    case ${COMP_WORDS[1]} in\n");
    for (rt_cli_commands next = commands; *next; next++) {
        const rt_cli_command *command = *next;
        rt_words_add(arena, &names, command->name);
        rt_buf_printf(out, "    %s) %soptions='", command->name,
                      names_run(command) ? "runs=yes " : "");
        for (rt_options option = command->options; *option; option++)
            rt_buf_printf(out, "%s--%s", option == command->options ? "" : " ", (*option)->name);
        rt_buf_puts(out, "' ;;\n");
    }
    rt_buf_printf(out,
                  "    esac\n    case $COMP_CWORD:${COMP_WORDS[COMP_CWORD - 1]}:$word in\n"
                  "    1:* | 2:help:*) choices='%s' ;;\n",
                  rt_words_join(arena, names, " "));
    write_bash_choices(out, arena, commands);
    rt_buf_printf(
        out,
        "    *:*:-*) choices=$options runs='' ;;\n    %s) ;;\n    *:-*:*) runs='' ;;\n    esac\n"
        "    COMPREPLY=()\n    # A run's name is only ever read as text, never expanded.\n"
        "    while IFS= read -r choice; do\n"
        "        [[ -z $choice || $choice != \"$word\"* ]] || COMPREPLY+=(\"$(printf %%q "
        "\"$choice\")\")\n"
        "    done < <(if [[ -z $choices && -n $runs ]]; then %s; else tr ' ' '\\n' "
        "<<<\"$choices\"; fi)\n"
        "}\ncomplete -o default -F _ruletrace ruletrace\n",
        after_a_flag(arena, commands), list_runs);
}

static void write_zsh_option(rt_buf *out, const rt_option *option, const char *spelling)
{
    rt_buf_printf(out, " \\\n        \"%s%s%s[",
                  option->kind == RT_TAKES_MANY || option->kind == RT_TAKES_CHOICES ? "*" : "",
                  spelling, takes_value(option) && spelling[1] == '-' ? "=" : "");
    write_escaped(out, option->help, "[]`\"$");
    rt_buf_putc(out, ']');
    bool takes_files = option->kind == RT_TAKES_FILE || option->kind == RT_TAKES_MANY;
    if (option->choices)
        rt_buf_printf(out, ":%s:(%s)", option->name, option->choices);
    else if (takes_value(option))
        rt_buf_printf(out, ":%s:%s", option->name, takes_files ? "_files" : " ");
    rt_buf_putc(out, '"');
}

static void write_zsh(rt_buf *out, rt_arena *arena, rt_cli_commands commands)
{
    rt_buf_printf(out,
                  "#compdef ruletrace\n\n_ruletrace_runs() {\n    compadd -- ${(f)\"$(%s)\"}\n}\n\n"
                  "if (( CURRENT == 2 )) || [[ $CURRENT:$words[2] == 3:help ]]; then\n    local -a "
                  "subcommands=(\n",
                  list_runs);
    for (rt_cli_commands next = commands; *next; next++)
        rt_buf_printf(out, "        \"%s:%s\"\n", (*next)->name, (*next)->summary);
    rt_buf_puts(out, "    )\n    _describe command subcommands\n    return\nfi\n\nshift words\n(( "
                     "CURRENT-- ))\ncase $words[1] in\n");
    for (rt_cli_commands next = commands; *next; next++) {
        const rt_cli_command *command = *next;
        rt_buf_printf(out, "%s)\n    _arguments", command->name);
        for (rt_options each = command->options; *each; each++) {
            const rt_option *option = *each;
            write_zsh_option(out, option, rt_format(arena, "--%s", option->name));
            if (option->letter)
                write_zsh_option(out, option, rt_format(arena, "-%c", option->letter));
        }
        rt_buf_printf(out, " \\\n        '%s' ;;\n",
                      names_run(command) ? "1:run:_ruletrace_runs"
                      : command->choices ? rt_format(arena, "1:what:(%s)", command->choices)
                                         : "*:path:_files");
    }
    rt_buf_puts(out, "esac\n");
}

static bool run_generate(rt_cli *cli, void *result)
{
    (void)result;
    const char *what = cli->args.operands.at[0];
    static const struct {
        const char *name;
        void (*write)(rt_buf *out, rt_arena *arena, rt_cli_commands commands);
    } kinds[] = {{"man", write_man}, {"bash", write_bash}, {"zsh", write_zsh}};
    rt_nearest nearest = {.wrong = rt_str_of(what)};
    for (size_t i = 0; i < RT_COUNT(kinds); i++) {
        rt_nearest_offer(&nearest, rt_str_of(kinds[i].name));
        if (strcmp(what, kinds[i].name) != 0)
            continue;
        rt_buf text = {0};
        kinds[i].write(&text, cli->arena, cli->commands);
        return rt_file_write(rt_arg_text(&cli->args, &rt_output_option, "-"),
                             rt_buf_finish(&text, cli->arena), cli->err);
    }
    return rt_bad_input(cli->err, "generate makes man, bash or zsh, and not \"%s\"%s", what,
                        rt_nearest_hint(&nearest, cli->arena));
}

const rt_cli_command rt_generate_command = {
    .name = "generate",
    .operands = "man|bash|zsh",
    .fewest = 1,
    .most = 1,
    .choices = "man bash zsh",
    .summary = "print the man page, or completion for a shell",
    .description =
        "Prints the man page, or completion for bash or zsh. An installation has them already.",
    .example = "source <(ruletrace generate bash)",
    .options = RT_TAKES(&rt_output_option),
    .schema = &rt_result_schema,
    .run = run_generate,
};
