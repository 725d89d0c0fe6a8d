/* The text after `exec:`: the words that start a plain program, with places for a scenario's input.
 *
 * It is split into words once, before any input is known, so no input can add a word. */
#ifndef RT_ENGINE_EXEC_LINE_H
#define RT_ENGINE_EXEC_LINE_H

#include "core/error.h"
#include "core/words.h"
#include "model/trace.h"

typedef struct rt_exec_line rt_exec_line;

/* The text after the prefix, or NULL if the command does not start with it. */
const char *rt_exec_line_text(const char *command);

/* The line lives in the arena. */
RT_MUST_USE const rt_exec_line *rt_exec_line_read(rt_arena *arena, const char *text, rt_error *err);

/* The first word, or NULL if that depends on the scenario. */
const char *rt_exec_line_program(const rt_exec_line *line);
/* The first asks for {seed} or {seed31}, and the second for {seed}. */
bool rt_exec_line_has_seed(const rt_exec_line *line);
bool rt_exec_line_has_whole_seed(const rt_exec_line *line);

/* Fails if the scenario has more than one step, has input in its step, or lacks a field that the
 * line names. */
RT_MUST_USE bool rt_exec_line_fill(const rt_exec_line *line, const rt_scenario *scenario,
                                   rt_arena *arena, rt_words *words, rt_error *err);

#endif
