/* A record is the struct itself, and then its texts. Only this process ever reads it. */
#include "jobs/diff/game_file.h"

#include "os/files.h"

enum { TEXTS = 13 };

static void list_texts(rt_kept_game *game, rt_str *texts[TEXTS])
{
    rt_scenario *scenario = &game->trace.scenario;
    rt_str *const all[TEXTS] = {
        &scenario->rule,         &scenario->entry,         &scenario->given,
        &scenario->steps,        &scenario->forced,        &scenario->preferred,
        &scenario->save,         &game->trace.played,      &game->trace.moves,
        &game->resumption.given, &game->resumption.before, &game->resumption.totals,
        &game->changed};
    memcpy(texts, all, sizeof all);
}

void rt_game_file_add(rt_game_file *games, const rt_kept_game *game)
{
    const rt_trace *trace = &game->trace;
    rt_kept_game record = *game;
    record.trace = (rt_trace){.scenario = trace->scenario,
                              .status = trace->status,
                              .played = trace->played,
                              .moves = rt_trace_is_fault(trace) ? trace->moves : (rt_str){0}};
    rt_str *texts[TEXTS];
    list_texts(&record, texts);
    games->text.len = 0;
    rt_buf_add(&games->text, (rt_str){(const char *)&record, sizeof record});
    for (size_t i = 0; i < TEXTS; i++)
        rt_buf_add(&games->text, *texts[i]);

    rt_error unwritable;
    if (!games->file && !games->is_lost)
        games->file = rt_file_temporary(&unwritable);
    games->is_lost |= !games->file || fwrite(games->text.at, games->text.len, 1, games->file) != 1;
    games->count++;
    games->bytes += (int64_t)games->text.len;
}

void rt_game_file_rewind(rt_game_file *games)
{
    games->is_lost |= games->file && fseek(games->file, 0, SEEK_SET) != 0;
}

bool rt_game_file_next(rt_game_file *games, rt_kept_game *game)
{
    if (games->is_lost || !games->file || fread(game, sizeof *game, 1, games->file) != 1)
        return false;
    rt_str *texts[TEXTS];
    size_t len = 0;
    list_texts(game, texts);
    for (size_t i = 0; i < TEXTS; i++)
        len += texts[i]->len;
    games->text.len = 0;
    const char *at = rt_buf_room(&games->text, len);
    games->is_lost = fread(games->text.at, 1, len, games->file) != len;
    for (size_t i = 0; i < TEXTS; at += texts[i++]->len)
        texts[i]->at = at;
    return !games->is_lost;
}

bool rt_game_file_check(const rt_game_file *games, rt_error *err)
{
    return !games->is_lost ||
           rt_error_set(err, RT_ERROR_SYSTEM, "cannot write a temporary file of games");
}

void rt_game_file_free(rt_game_file *games)
{
    if (games->file)
        fclose(games->file);
    rt_buf_free(&games->text);
    *games = (rt_game_file){0};
}
