/* Which scenario the arguments of `play` stand for. */
#ifndef RT_CLI_PLAY_OPTIONS_H
#define RT_CLI_PLAY_OPTIONS_H

#include "cli/context.h"

extern const rt_option rt_play_number_option, rt_play_seed_option;

/* All of it lasts as long as the context. */
typedef struct {
    rt_scenario scenario;   /* its rule is empty if the arguments leave that to the engine */
    const rt_trace *stored; /* if it comes from a run, and is unchanged: how it went then */
} rt_play_selection;

RT_MUST_USE bool rt_play_select(rt_cli *cli, rt_play_selection *selection);

#endif
