/* The parts of a document that a page draws, and that text shows in brief or not at all. */
#ifndef RT_REPORT_PICTURES_H
#define RT_REPORT_PICTURES_H

#include "core/lookup.h"
#include "jobs/check/result.h"
#include "model/compare.h"

typedef struct {
    const rt_value *outcomes; /* a list, of the steps that finished */
    const rt_value *notes;    /* for each step, a list of texts; or NULL */
    const char *ending;       /* why there are no more outcomes, such as "crashed" */
    const rt_value *draws;    /* as `notes`, with all that was rolled */
    const rt_value *inputs;   /* with this side's own moves, or NULL if they are the game's */
} rt_game_side;

/* A side whose game has ended keeps its last outcome. NULL if it has none. */
static inline const rt_value *rt_game_outcome(const rt_game_side *side, size_t step)
{
    return rt_item(side->outcomes, RT_MIN(step, rt_length(side->outcomes) - 1));
}

typedef struct {
    const rt_value *inputs; /* a list of maps, with the choices among them */
    bool has_choices;
    rt_game_side sides[2]; /* old and new, or only the first */
    size_t side_count;
    size_t step;         /* the one that matters, at which a page opens the game */
    const char *remark;  /* on that step, such as "first difference" */
    size_t first_step;   /* the number shown for the first input; `step` still counts from 0 */
    const char *failure; /* or NULL. A page puts first the fields that it has as `PATH = VALUE` */
    rt_compare_options compared; /* a page shades only what differs by these */

    const bool *is_key; /* for each step, whether the example depends on its moves or dice */
    bool is_lost;       /* a `finally` could no longer hold after the step `lost_at` */
    size_t lost_at;

    /* Each is NULL, or has a line or NULL for each input. */
    const char **draws;
    const char **changes; /* what text shows in place of the outcomes */
} rt_game_picture;

enum { RT_PLOT_COLOURS = 8 };

typedef struct {
    const char *name;
    const rt_value *values; /* a list, not empty */
    rt_words labels;        /* one for each value, and no two alike */
} rt_plot_axis;

static inline bool rt_plot_has_numbers(rt_plot_axis axis)
{
    bool has_numbers = true;
    RT_EACH (value, axis.values)
        has_numbers &= rt_value_is_number(value);
    return has_numbers;
}

typedef struct {
    double number; /* NaN leaves the mark out */
    bool is_sampled;
    double low, high;  /* its interval, if it is */
    const char *brief; /* the number alone, with no ~ */
    const char *text;  /* with its ~ and its interval, or with its fraction */
} rt_plot_mark;

typedef struct {
    const char *name;
    const char *engine; /* NULL if there is only one */
    size_t colour;
    bool is_dashed;
    const rt_plot_mark *marks; /* one for each value of the axis */
} rt_plot_series;

/* Curves over numbers, bars over anything else, or a heat map. */
typedef struct {
    const char *title, *measure; /* the second names what the marks are */
    rt_words remarks;            /* below the title */
    bool is_share;               /* they are from 0 to 1, and shown in per cent */
    bool wants_bars;             /* even where the axis has numbers */
    rt_plot_axis across;
    RT_ARRAY(rt_plot_series) series;
    size_t panels;   /* side by side on one scale; the series are dealt out to them in turn */
    rt_plot_axis up; /* if it has values, each series of a panel is a row of a heat map */
} rt_plot;

typedef struct {
    const char *tip, *state; /* the second is "tried", "untried" or "skipped" */
    int64_t colour;
    bool is_tall;
} rt_strip_mark;

/* Revisions, oldest first. */
typedef struct {
    RT_ARRAY(rt_strip_mark) marks;
    const char *caption;
} rt_strip;

/* One case on one build, which is one engine in one check. */
typedef struct {
    const rt_case_result *entry;
    const rt_checked_engine *build;
    const struct rt_block *about; /* what its row shows when it is opened, or NULL */
} rt_matrix_cell;

#endif
