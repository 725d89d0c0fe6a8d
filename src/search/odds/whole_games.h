/* Answering a question by following every whole game, or a sample of them. */
#ifndef RT_SEARCH_ODDS_WHOLE_GAMES_H
#define RT_SEARCH_ODDS_WHOLE_GAMES_H

#include "search/odds/question.h"

typedef struct {
    const rt_scenario *scenario;
    const char *obstacle; /* why merging gave up, so that only a sample is worth trying; or NULL */
    rt_odds_answer *answer;
} rt_whole_games;

RT_MUST_USE rt_work_end rt_whole_game_odds(rt_runner *build, const rt_odds_question *question,
                                           rt_dice_pools *pools, const rt_whole_games *jobs,
                                           size_t count, rt_arena *arena, rt_error *err);

#endif
