/* Each share counts one try more than there were, so a fork that is new is neither shunned nor
 * trusted. */
#include "search/follow/fork_record.h"

#include <math.h>

static const double OF_NO_PROMISE = 0.8; /* a fork that has never helped */
static const double OF_ONLY_HARM = 2;    /* one that has always spoilt what fitted */
static const double OF_NO_EFFECT = 2.5;  /* one that has never changed what is seen */

const rt_field_error *rt_field_errors_find(rt_field_errors errors, uint64_t field)
{
    RT_FOR_EACH (rt_field_error, it, errors)
        if (it->field == field)
            return it;
    return NULL;
}

static void count_if(float *count, bool is_so)
{
    *count += is_so ? 1.0F : 0;
}

static void add_field(rt_fork_record *record, uint64_t field, double growth, bool goes_up,
                      bool is_mended)
{
    size_t slot = field % RT_FIELD_SLOTS;
    record->fields[slot].tries++;
    count_if(&record->fields[slot].rises, goes_up ? growth > 0 : growth < 0);
    count_if(&record->fields[slot].falls, goes_up ? growth < 0 : growth > 0);
    count_if(&record->fields[slot].mends, is_mended);
}

void rt_fork_record_add(rt_fork_record *record, const rt_fork_change *change)
{
    RT_FOR_EACH (rt_field_error, was, change->before) {
        const rt_field_error *is = rt_field_errors_find(change->after, was->field);
        add_field(record, was->field, (is ? is->excess : 0) - was->excess, change->goes_up, !is);
    }
    RT_FOR_EACH (rt_field_error, is, change->after)
        if (is->excess != 0 && !rt_field_errors_find(change->before, is->field))
            add_field(record, is->field, is->excess, change->goes_up, false);
    record->tries++;
    record->fresh_tries++;
    count_if(&record->unseen, !change->changes_seen);
    count_if(&record->harms, change->after.count > change->before.count);
    count_if(&record->hidden_changes, !change->changes_seen && change->changes_any);
}

static double share(float times, float tries)
{
    return (double)(times / (tries + 1));
}

/* The cube is near 0 unless nearly every try has done it. */
double rt_fork_record_cost(const rt_fork_record *record, rt_field_errors errors, bool goes_up)
{
    if (errors.count == 0)
        return OF_NO_PROMISE * (1 - share(record->hidden_changes + 1, record->tries) /
                                        (double)(1 + record->idle_changes));
    double promise = 0;
    RT_FOR_EACH (rt_field_error, it, errors) {
        size_t slot = it->field % RT_FIELD_SLOTS;
        float helps = it->excess == 0               ? record->fields[slot].mends
                      : (it->excess < 0) == goes_up ? record->fields[slot].rises
                                                    : record->fields[slot].falls;
        promise = fmax(promise, share(helps + 0.5F, record->fields[slot].tries));
    }
    return OF_NO_PROMISE * (1 - promise) +
           OF_ONLY_HARM * pow(share(record->harms, record->tries), 3) +
           OF_NO_EFFECT * pow(share(record->unseen, record->fresh_tries), 3);
}
