/* A word is quoted twice over: for the C library of the program that splits the line, and then, if
 * the line passes through cmd.exe, for that. */
#include "os/windows/command_line.h"

#include "os/files.h"
#include "os/windows/environment.h"

/* Backslashes are doubled only before a quote. */
static const char *quote_for_program(rt_arena *arena, const char *word)
{
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@+:./\\-";
    if (word[0] && word[strspn(word, safe)] == '\0')
        return word;
    rt_buf quoted = {0};
    rt_buf_putc(&quoted, '"');
    for (const char *at = word; *at; at++) {
        char next = at[strspn(at, "\\")];
        if (*at == '"' || (*at == '\\' && (next == '"' || next == '\0')))
            rt_buf_putc(&quoted, '\\');
        rt_buf_putc(&quoted, *at);
    }
    rt_buf_putc(&quoted, '"');
    return rt_buf_finish(&quoted, arena).at;
}

/* To cmd.exe, \" opens or closes a quotation like any other quote, and % acts even within one.
 * Where that could matter, every special character gets a caret, the quotes too. */
const char *rt_command_quote(rt_arena *arena, const char *word)
{
    const char *quoted = quote_for_program(arena, word);
    size_t quotes = 0;
    for (const char *at = word; *at; at++)
        quotes += *at == '"';
    if (!strchr(word, '%') && quotes % 2 == 0 && !(quotes && strpbrk(word, "&|<>^()")))
        return quoted;
    rt_buf escaped = {0};
    for (; *quoted; quoted++)
        rt_buf_printf(&escaped, "%s%c", strchr("\"%&|<>^()", *quoted) ? "^" : "", *quoted);
    return rt_buf_finish(&escaped, arena).at;
}

/* The file, with .exe if it needs that; or NULL. It is never opened, since the alias of a program
 * from the Microsoft Store, such as python.exe, can only be run. */
static const char *program_at(rt_arena *arena, const rt_command *command, const char *file)
{
    const char *names[] = {rt_format(arena, "%s.exe", file), file};
    for (size_t i = 0; i < RT_COUNT(names); i++) {
        const char *path = rt_path_join(arena, command->folder ? command->folder : ".", names[i]);
        if (strchr(rt_path_name(path), '.') && rt_path_is_taken(path) && !rt_path_is_folder(path))
            return names[i];
    }
    return NULL;
}

static const char *search_path(rt_arena *arena, const rt_command *command, const char *name)
{
    const char *found = NULL;
    rt_words folders =
        rt_words_split(arena, rt_str_of(rt_environment_after(command->environment, "PATH")), ';');
    for (size_t i = 0; i < folders.count && !found; i++)
        found = program_at(arena, command, rt_path_join(arena, folders.at[i], name));
    return found;
}

/* Windows would hand a batch file to cmd.exe, which would read the arguments as commands. */
const char *rt_program_find(rt_arena *arena, const rt_command *command, const char *name,
                            rt_error *err)
{
    const char *here = program_at(arena, command, name);
    const char *found =
        here || rt_path_name(name) != name ? here : search_path(arena, command, name);
    const char *ending = found ? strrchr(found, '.') : "";
    if (_stricmp(ending, ".exe") == 0 || _stricmp(ending, ".com") == 0)
        return found;
    rt_error_set(err, RT_ERROR_NO_GREETING, "cannot run `%s`: %s", name,
                 found ? "it is no .exe; name the program that runs it first"
                       : "there is no such program, here or in PATH");
    return NULL;
}

/* Git for Windows has git.exe in cmd/, bin/ or mingw64/bin/, and sh.exe in bin/. */
static const char *find_sh(rt_arena *arena, const rt_command *command, rt_error *err)
{
    const char *git = search_path(arena, command, "git"), *sh = NULL;
    const char *folder = git ? rt_path_folder(arena, git) : NULL;
    for (int up = 0; up < 2 && git && !sh; up++)
        sh = program_at(arena, command,
                        rt_path_join(arena, folder = rt_path_folder(arena, folder), "bin/sh"));
    if (!sh && !(sh = search_path(arena, command, "sh")))
        rt_error_set(err, RT_ERROR_SYSTEM, "cannot find sh.exe; put Git for Windows in PATH");
    return sh;
}

/* cmd.exe would run the first line, drop the others, and report success. */
static const char *line_for_cmd(rt_arena *arena, const char *line, rt_error *err)
{
    size_t len = strcspn(line, "\r\n");
    if (line[len + strspn(line + len, " \t\r\n")] == '\0')
        return rt_format(arena, "cmd /d /v:off /s /c \"%.*s\"", (int)len, line);
    rt_error_set(err, RT_ERROR_INPUT,
                 "the command that starts with `%.*s` has several lines, and cmd.exe runs only "
                 "one; join them with &&, or put them in a .cmd file",
                 (int)len, line);
    return NULL;
}

bool rt_launch_of(rt_arena *arena, const rt_command *command, rt_launch *launch, rt_error *err)
{
    const char *program, *shell = rt_environment_after(command->environment, "COMSPEC");
    rt_words words = {0};
    *launch = (rt_launch){0};
    for (size_t i = 0; i < command->environment.count; i++)
        rt_words_add(arena, &launch->environment, command->environment.at[i]);
    for (size_t i = 0; i < command->words.count; i++)
        rt_words_add(arena, &words, quote_for_program(arena, command->words.at[i]));
    if (words.count) {
        program = rt_program_find(arena, command, command->words.at[0], err);
        launch->line = rt_words_join(arena, words, " ");
    } else if (command->is_for_sh) {
        /* It splits a line by rules of its own, so it is given no text there. */
        program = find_sh(arena, command, err);
        launch->line = "sh -c \"eval \\\"$RULETRACE_SCRIPT\\\"\"";
        rt_words_add(arena, &launch->environment,
                     rt_format(arena, "RULETRACE_SCRIPT=%s", command->line));
    } else {
        program = rt_program_find(arena, &(rt_command){0}, shell ? shell : "cmd.exe", err);
        launch->line = line_for_cmd(arena, command->line, err);
    }
    if (!program || !launch->line)
        return false;
    launch->program = rt_path_join(arena, command->folder ? command->folder : ".", program);
    return true;
}
