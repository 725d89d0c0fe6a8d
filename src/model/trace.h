/* Scenarios and traces.
 *
 * Both are canonical text, so that the common path (generate, run, digest, store, compare) only
 * copies bytes. Whoever needs the draws and outcomes of a trace unpacks it into rt_steps. All text
 * here is borrowed from whatever handed out the struct. */
#ifndef RT_MODEL_TRACE_H
#define RT_MODEL_TRACE_H

#include "core/json.h"
#include "core/lookup.h"
#include "model/lines.h"
#include "model/pool_calls.h"

/* How the choices that a scenario leaves open are made. Weights count as a bot here. */
typedef enum {
    RT_AS_RULE_SAYS, /* by its bots, where it has any */
    RT_EVENLY,
    RT_AS_BOTS_DID /* evenly too; but `preferred` holds just the moves that bots made in this game
                    */
} rt_choosing;

typedef struct {
    rt_str rule, entry; /* with `index`, its identity */
    int64_t index;
    int64_t number; /* its place in a corpus or a run, from 0 */
    uint64_t seed;
    rt_str given, steps; /* a map, and a list of maps */
    size_t step_count;
    rt_str forced;    /* a list of [step, label, n, value], or empty */
    rt_str preferred; /* a list of [step, name, value] for choices that the steps leave open, or
                         empty */
    rt_str save;      /* a rising list of the steps after which the state is wanted, or empty */
    uint32_t offset;  /* the dice function counts its steps from here; see `takes_offset` */
    rt_choosing choosing;
    bool is_brief;    /* a choice that takes its preferred value need list no other option */
    bool marks_pools; /* the reply is to tell where dice pools start and end */
    bool logged;      /* it comes from real play: its draws are forced when it is run again */
} rt_scenario;

typedef enum { RT_OK, RT_REJECTED, RT_CRASHED, RT_TIMED_OUT } rt_status;
extern const char *const rt_status_names[4];

/* How a crash or a time-out came about. The last three say nothing about their scenario. */
typedef enum {
    RT_PROCESS_LOST,   /* the engine died, hung or sent nonsense */
    RT_ERROR_REPLY,    /* it reported the failure itself */
    RT_NOT_REPEATABLE, /* it did not happen again in a fresh process */
    RT_WRONG_DICE,
    RT_NOT_RUN, /* the engine had been given up, after other time-outs */
} rt_fault_cause;

typedef struct {
    rt_scenario scenario;
    rt_status status;
    rt_fault_cause fault_cause;
    rt_str played;  /* for each step that ran, a map of its choices, draws, options and outcome */
    rt_str cuts;    /* for each draw in turn, its cuts or null; empty if no draw has any */
    rt_str notes;   /* for each step, a list of texts; empty if no step has any */
    rt_str message; /* of a rejection, crash or time-out */
    rt_str log;     /* the engine's last output before a crash or time-out */

    /* The store keeps none of these. */
    size_t steps_begun;   /* for a fault, 0 unless the engine named its step */
    rt_str site;          /* equal for crashes at one place in the engine; empty if not known */
    rt_str moves;         /* the reply's `choices`, even after an error; see moves.h */
    rt_str weights, bots; /* the reply's lists of those names, or empty */
    rt_str states;        /* the reply's list of [step, state], or empty */
    rt_str unsaved;       /* why no saved state can hold all of this game; empty as a rule */
    rt_line_hits lines;   /* that ran, if the engine has a watch; none before a checkpoint */
    rt_pool_calls pools;  /* if the scenario asks for them */
    bool chose_wrongly;   /* for RT_WRONG_DICE: it was a choice, and not a draw */
    bool is_over; /* the game has ended; known at its last step only if it was saved there */
} rt_trace;

static inline bool rt_trace_is_fault(const rt_trace *trace)
{
    return trace->status == RT_CRASHED || trace->status == RT_TIMED_OUT;
}

/* One that has left its scenario as it was asked for: a bot may be what failed, or the moves of the
 * bots may have been lost with the process. */
static inline bool rt_trace_is_open_fault(const rt_trace *trace)
{
    return rt_trace_is_fault(trace) && trace->scenario.choosing == RT_AS_RULE_SAYS;
}

/* Then its scenario has come back with the moves that were made, unless a bot is what failed. */
static inline bool rt_trace_had_bots(const rt_trace *trace)
{
    return trace->weights.len || trace->bots.len;
}

/* Whether it has any of the parts that are stored, but that its digest leaves out. */
static inline bool rt_trace_has_extras(const rt_trace *trace)
{
    return trace->cuts.len || trace->message.len || trace->notes.len || trace->scenario.forced.len;
}

/* Whether both were run. Either may be NULL. One that was not is no example of anything. */
static inline bool rt_traces_were_run(const rt_trace *a, const rt_trace *b)
{
    return !(a && a->fault_cause == RT_NOT_RUN) && !(b && b->fault_cause == RT_NOT_RUN);
}

/* Whether the engine had to be started again after it. */
static inline bool rt_trace_ended_process(const rt_trace *trace)
{
    return rt_trace_is_fault(trace) &&
           (trace->fault_cause == RT_PROCESS_LOST || trace->fault_cause == RT_NOT_REPEATABLE);
}

rt_scenario rt_scenario_copy(rt_arena *arena, const rt_scenario *scenario);
rt_trace rt_trace_copy(rt_arena *arena, const rt_trace *trace);

/* Sets the scenario's input from values, with text in the arena. */
void rt_scenario_set_input(rt_scenario *scenario, rt_arena *arena, const rt_value *given,
                           const rt_value *steps);

/* The input as one map, {"given": ..., "steps": [...]}. */
rt_value *rt_scenario_input(rt_arena *arena, const rt_scenario *scenario);

/* "RULE/ENTRY#INDEX" */
const char *rt_scenario_name(rt_arena *arena, const rt_scenario *scenario);

/* A run has the games that `record --explore` kept of an entry under its id, with this after it. */
#define RT_EXPLORED_SUFFIX ":explored"

bool rt_scenario_is_explored(const rt_scenario *scenario);

/* Whether two traces of one scenario have the same status, draws, cuts and outcomes. */
static inline bool rt_trace_same(const rt_trace *a, const rt_trace *b)
{
    return a->status == b->status && rt_str_equal(a->played, b->played) &&
           rt_str_equal(a->cuts, b->cuts);
}

/* Appends the canonical text that a trace's digest covers. */
void rt_trace_write(rt_buf *out, const rt_trace *trace);

/* The same without its braces, and if asked, with the forced draws, message and notes. */
void rt_trace_write_members(rt_buf *out, const rt_trace *trace, bool with_extras);
uint64_t rt_trace_digest(const rt_trace *trace, rt_buf *scratch);

/* A run's digest rests on the sum of its traces' digests, so neither order nor sharding counts. */
typedef struct {
    int64_t traces;
    uint64_t sum;
} rt_run_sum;

uint64_t rt_run_digest(rt_run_sum sum);

/* Part `index` of `count`, from 1, has every count-th number. A zeroed shard has them all. */
typedef struct {
    int64_t index, count;
} rt_shard;

static inline int64_t rt_shard_first(rt_shard shard)
{
    return shard.count > 1 ? shard.index - 1 : 0;
}

static inline int64_t rt_shard_stride(rt_shard shard)
{
    return RT_MAX(shard.count, 1);
}

static inline bool rt_shard_has(rt_shard shard, int64_t number)
{
    return number % rt_shard_stride(shard) == rt_shard_first(shard);
}

/* Reads "I/N". */
bool rt_shard_read(rt_str text, rt_shard *shard);

/* How many of the numbers below `total` it has. */
int64_t rt_shard_size(rt_shard shard, int64_t total);

#endif
