/* The game grows from its start, so a try plays only the short game that there is so far, and on
 * one build. A task stays with its player by keeping its step within a round. */
#include "search/shorten/rebuild.h"

enum {
    FIRST_PATIENCE = 4, /* is enough where the outcomes show what a move needs */
    MOST_PATIENCE = 24, /* finds one card of a deck */
    MOST_GIVEN_UP = 2,  /* tasks that never became legal, since they rested on those left out */
};

enum { FOR_ONE_GAME, FOR_REBUILDING };
static const double RELIABILITY[] = {[FOR_ONE_GAME] = 0.5, [FOR_REBUILDING] = 0.8};

typedef struct {
    rt_rebuilder *rebuilder;
    rt_shortener *search;
    rt_turns *turns;
    rt_tasks tasks;
    rt_script script;             /* so far; never longer than the best game */
    const rt_move_task *enlarged; /* or NULL */
    rt_script_step enlarged_step;
    size_t start, slot; /* the step after the last task that was made, and its slot */
} building;

rt_rebuilder rt_rebuilder_of(rt_shortener *search, rt_turns *turns)
{
    return (rt_rebuilder){
        .tasks = {search, turns, .needs.arena = &search->arena, .tried.arena = &search->arena}};
}

static building begin(rt_rebuilder *rebuilder)
{
    rt_shortener *search = rebuilder->tasks.search;
    rt_turns *turns = rebuilder->tasks.turns;
    return (building){rebuilder, search, turns, rt_tasks_of(search, turns),
                      .script = rt_open_script(search, &search->scratch, 0)};
}

typedef enum { AS_IT_WAS, IDLE } manner;

static void append(building *self, size_t step, manner how)
{
    const rt_script *best = &self->search->script;
    size_t at = self->script.steps.count;
    if (at == best->steps.count)
        return;
    rt_script_add_step(&self->script, best->steps.at[at].input);
    self->script.steps.at[at].moves =
        how == IDLE ? self->turns->idle_moves : best->steps.at[step].moves;
    RT_FOR_EACH (rt_script_die, die, best->steps.at[step].dice)
        rt_script_add_die(&self->script, at, *die);
}

static void append_wait(building *self, const rt_move_task *task)
{
    for (size_t step = task->from; step < task->step; step++)
        append(self, step, AS_IT_WAS);
}

static void append_as_planned(building *self, const rt_move_task *task)
{
    append_wait(self, task);
    if (!task->is_left_out || self->turns->ends_turn)
        append(self, task->step, task->is_left_out ? IDLE : AS_IT_WAS);
}

bool rt_leave_out_tasks(rt_rebuilder *rebuilder)
{
    building self = begin(rebuilder);
    if (rt_tasks_leave_out(&rebuilder->tasks, &self.tasks, FOR_ONE_GAME) + 1 == self.tasks.count)
        return false;
    RT_FOR_EACH (rt_move_task, task, self.tasks)
        append_as_planned(&self, task);
    bool fails = rt_shortener_try(self.search, &self.script, RT_JUDGE, NULL) == RT_TRY_FAILS;
    rt_tasks_learn(&rebuilder->tasks, self.tasks, fails, RELIABILITY[FOR_ONE_GAME]);
    return fails;
}

static rt_needs needs_from(const building *self, const rt_move_task *task)
{
    rt_needs needs = {0};
    for (; task < self->tasks.at + self->tasks.count && needs.count < RT_NEEDS_AHEAD; task++)
        if (!task->is_left_out)
            needs.steps[needs.count++] = task->step;
    return needs;
}

/* The first guess is the wait that the example had, if that ends on the task's slot. Returns the
 * first step that is on it. */
static size_t guess_wait(building *self, const rt_move_task *task)
{
    size_t round = self->turns->round, gap = (task->slot + round - self->slot % round) % round;
    append_wait(self, task);
    if ((self->script.steps.count - self->start) % round != gap) {
        self->script.steps.count = self->start;
        for (size_t i = 0; i < gap; i++)
            append(self, task->step ? task->step - 1 : 0, IDLE);
    }
    append(self, task->step, task->move ? IDLE : AS_IT_WAS);
    return self->start + gap;
}

/* With the same tasks in the same order, only a shorter game is of any use. */
static rt_wait_end make_task(building *self, const rt_move_task *task, rt_wait wait,
                             bool must_be_shorter)
{
    rt_shortener *search = self->search;
    wait.step =
        task == self->enlarged ? &self->enlarged_step : &search->script.steps.at[task->step];
    wait.move = task->move;
    wait.start = self->start;
    wait.earliest = guess_wait(self, task);
    if (must_be_shorter && !task->move)
        self->script.steps.count = RT_MIN(self->script.steps.count, rt_best_length(search) - 1);
    if (wait.earliest >= self->script.steps.count)
        return RT_WAIT_HAS_NO_ROOM;
    rt_steering_aim(wait.steering, self->start, needs_from(self, task));
    rt_wait_end end = rt_wait_for(&wait, &self->script);
    if (end == RT_WAIT_ENDS && task + 1 == self->tasks.at + self->tasks.count) {
        wait.move = NULL;
        return rt_wait_for(&wait, &self->script);
    }
    if (end == RT_WAIT_ENDS) {
        self->start = self->script.steps.count;
        self->slot = task->slot + self->turns->ends_turn;
    } else if (end == RT_WAIT_IN_VAIN) {
        self->script.steps.count -= !self->turns->ends_turn;
    }
    return end;
}

/* The game stays as it is up to the task before `first`. */
static bool rebuild_from(building *self, size_t first, size_t patience, bool must_be_shorter)
{
    rt_steering steering = rt_steering_of(self->search, self->turns);
    const rt_wait wait = {&steering, &self->rebuilder->waits, .patience = patience};
    const rt_move_task *task = self->tasks.at;
    for (; task < self->tasks.at + first; task++) {
        append_as_planned(self, task);
        self->start = self->script.steps.count;
        self->slot = task->slot + self->turns->ends_turn;
    }
    for (size_t given_up = 0; task < self->tasks.at + self->tasks.count; task++) {
        if (task->is_left_out) {
            append_as_planned(self, task);
            continue;
        }
        rt_wait_end end = make_task(self, task, wait, must_be_shorter);
        if (end == RT_WAIT_FAILS)
            return true;
        if (end == RT_WAIT_HAS_NO_ROOM || rt_shrinker_is_over(self->search->shrinker) ||
            (end == RT_WAIT_IN_VAIN &&
             (++given_up > MOST_GIVEN_UP || rt_task_seems_needed(&self->rebuilder->tasks, task))))
            break;
    }
    return false;
}

/* A task may do the work of the same ones after it, as one sale of three does that of three sales.
 * So each number that it chooses becomes the most that is offered. */
static void enlarge(building *self, const rt_move_task *task)
{
    const rt_step *played = &self->search->best.steps.at[task->step];
    rt_script step = rt_open_script(self->search, &self->search->scratch, 1);
    step.steps.at->moves = played->choices;
    for (const rt_member *choice = played->options->members;
         choice < played->options->members + played->options->count; choice++) {
        const rt_value *most = choice->value->items[choice->value->count - 1];
        if (rt_value_is_number(most) && !rt_str_equal(choice->key, task->move->key))
            rt_script_prefer(&step, 0, choice->key, most);
    }
    self->enlarged = task;
    self->enlarged_step = self->search->script.steps.at[task->step];
    self->enlarged_step.moves = step.steps.at->moves;
}

bool rt_rebuild_with_fewer(rt_rebuilder *rebuilder)
{
    building self = begin(rebuilder);
    size_t first = rt_tasks_leave_out(&rebuilder->tasks, &self.tasks, FOR_REBUILDING);
    if (first + 1 == self.tasks.count)
        return false;
    const rt_move_task *left_out = &self.tasks.at[first];
    if (first && left_out[-1].kind == left_out->kind && left_out[-1].player == left_out->player)
        enlarge(&self, &self.tasks.at[--first]);
    bool fails = rebuild_from(&self, first, FIRST_PATIENCE, false);
    rt_tasks_learn(&rebuilder->tasks, self.tasks, fails, RELIABILITY[FOR_REBUILDING]);
    return fails;
}

bool rt_rebuild(rt_rebuilder *rebuilder)
{
    building self = begin(rebuilder);
    bool varies = rebuilder->patience > 0;
    size_t last = self.tasks.count - 1;
    size_t first = varies && rt_any_below(self.search, 2) ? rt_any_below(self.search, last + 1) : 0;
    size_t displaced =
        varies && rt_any_below(self.search, 2) ? rt_tasks_reorder(self.search, self.tasks) : last;
    rebuilder->patience =
        RT_MIN(RT_MAX(rebuilder->patience * 3 / 2, FIRST_PATIENCE), MOST_PATIENCE);
    return rebuild_from(&self, RT_MIN(first, displaced), rebuilder->patience, displaced == last);
}
