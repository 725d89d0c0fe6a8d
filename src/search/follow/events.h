/* The events that are tested of one draw or one field: each of its values, if it has few, and its
 * lowest and highest values. Which events there are depends only on the chances, and never on what
 * was seen. */
#ifndef RT_SEARCH_FOLLOW_EVENTS_H
#define RT_SEARCH_FOLLOW_EVENTS_H

#include "core/array.h"
#include "core/table.h"
#include "search/follow/bets.h"
#include "search/follow/filter.h"

/* All that was logged of one label on one range. Give the tables an arena, and zero the rest. */
typedef struct {
    rt_draw draw;
    rt_table counts;        /* from a value, as its bytes, to how often it came */
    RT_ARRAY(int64_t) cuts; /* that any of them had, rising */
    bool is_plain;          /* any had none */
    bool is_left_out;       /* at times, when it was rolled */
} rt_draw_events;

void rt_draw_events_add(rt_draw_events *self, const rt_draw *draw);

/* The same of one field. */
typedef struct {
    rt_table bets;          /* from an event in words to two: of the exact steps, and of all */
    bool depends_on_hidden; /* so a sample of the hidden states does not tell its chances */
    bool is_left_out;       /* at times, along with all other fields */
    bool is_left_out_alone; /* or while others are there, which may be for its value */
    uint64_t first_seen;    /* a digest */
    bool has_two_values;    /* in the logs */
} rt_field_events;

/* How a step is to be read. */
typedef struct {
    bool knows_chances;                                 /* of the hidden states */
    enum { RT_ANY_ENDING, RT_GOES_ON, RT_ENDS } ending; /* is taken as given */
} rt_step_terms;

/* Adds the fields of the step that the filter has listed. `fields` leads from a rule and a path,
 * with a NUL between them, to the field's events. */
void rt_field_events_add(rt_table *fields, const rt_filter *filter, rt_step_terms terms);

typedef void rt_event_visitor(void *context, const char *event, const rt_bets *bets);

/* These pass over what may have been logged only when it had certain values. */
void rt_draw_events_visit(const rt_draw_events *self, rt_arena *arena, rt_event_visitor *visit,
                          void *context);
void rt_field_events_visit(const rt_field_events *self, rt_event_visitor *visit, void *context);

/* The shares of the lowest or highest values that make events are 1/2, 1/4 and so on. */
enum { RT_TAILS = 6, RT_NAMED_VALUES = 16 };

#endif
