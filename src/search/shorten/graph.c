#include "search/shorten/graph.h"

#include "core/digest.h"
#include "core/lookup.h"

enum {
    STEPS_AT_RANDOM = 24, /* after an untried move */
    SHORTCUTS_WEIGHED = 3,
    MOST_VISITS = 4,    /* to a node, since the path to it may not lead there */
    MOST_OPTIONS = 16,  /* of a choice whose moves are all to be tried */
    MOST_EDGES = 10000, /* since each turn passes over them all */
};

typedef struct node node;

typedef struct edge {
    rt_script_step step;
    node *from, *to;
    struct edge *next;
} edge;

struct node {
    uint64_t digest;
    edge *edges;
    rt_member choice; /* the first that is asked, with its options; if it has few enough */
    size_t visits;
    size_t pass, distance; /* the last pass that came here, and what that found */
    const edge *path;
};

typedef RT_ARRAY(node *) nodes;

static uint64_t digest_before(const rt_position_graph *graph, const rt_played *game, size_t step)
{
    const rt_shortener *search = graph->search;
    return step ? rt_position_digest(&search->columns, rt_played_position(search, game, step)) : 0;
}

static node *node_before(rt_position_graph *graph, const rt_played *game, size_t step)
{
    rt_arena *arena = &graph->search->arena;
    uint64_t digest = digest_before(graph, game, step);
    rt_table_entry *entry = rt_table_put(&graph->nodes, rt_key_of(&digest));
    if (entry->value)
        return entry->value;
    node *it = entry->value = RT_NEW(arena, node, 1);
    const rt_value *asked = game->steps.at[step].options;
    it->digest = digest;
    if (asked && asked->count && asked->members->value->count <= MOST_OPTIONS)
        it->choice = (rt_member){rt_str_copy(arena, asked->members->key),
                                 rt_value_copy(arena, asked->members->value)};
    return it;
}

/* The last step has no edge, since what is offered after it is not known. */
static void add_game(rt_position_graph *graph, const rt_script *script, const rt_played *game)
{
    rt_shortener *search = graph->search;
    for (size_t at = 0; at + 1 < game->steps.count && graph->edges.count < MOST_EDGES; at++) {
        const rt_value *input = script->steps.at[at].input;
        node *from = node_before(graph, game, at);
        uint64_t digest =
            rt_step_digest(game->arena, &game->steps.at[at],
                           from->digest + rt_digest(rt_value_json(game->arena, input)));
        rt_table_entry *entry = rt_table_put(&graph->edges, rt_key_of(&digest));
        edge *it = entry->value;
        if (!it) {
            it = entry->value = RT_NEW(&search->arena, edge, 1);
            *it = (edge){rt_keep_step(search, &search->arena, &game->steps.at[at]), from,
                         .next = from->edges};
            it->step.input = rt_value_copy(&search->arena, input);
            from->edges = it;
        }
        it->to = node_before(graph, game, at + 1);
    }
}

/* Breadth first. Returns the nodes that can be reached, the nearest first. */
static nodes find_paths(rt_position_graph *graph)
{
    rt_arena *arena = &graph->search->scratch;
    node *start = node_before(graph, &graph->search->best, 0);
    nodes queue = {0};
    start->pass = ++graph->passes;
    *RT_PUSH(arena, queue.at, queue.count) = start;
    for (size_t i = 0; i < queue.count; i++) {
        for (const edge *it = queue.at[i]->edges; it; it = it->next) {
            if (it->to->pass == graph->passes)
                continue;
            it->to->pass = graph->passes;
            it->to->distance = queue.at[i]->distance + 1;
            it->to->path = it;
            *RT_PUSH(arena, queue.at, queue.count) = it->to;
        }
    }
    return queue;
}

/* With so many open steps after the path. */
static rt_script path_to(const rt_position_graph *graph, const node *end, size_t more)
{
    rt_script script = rt_open_script(graph->search, &graph->search->scratch, end->distance + more);
    for (; end->distance > 0; end = end->path->from)
        script.steps.at[end->distance - 1] = end->path->step;
    return script;
}

static rt_try_end try_and_add(rt_position_graph *graph, const rt_script *script, rt_try_kind kind)
{
    rt_played game;
    rt_try_end end = rt_shortener_try(graph->search, script, kind, &game);
    if (end == RT_TRY_PASSES)
        add_game(graph, script, &game);
    return end;
}

/* To the position of the best game that is reached with most to spare, or to any that has more to
 * spare than those before it. */
static rt_try_end try_shortcut(rt_position_graph *graph, bool is_any)
{
    rt_shortener *search = graph->search;
    const node *end = NULL;
    size_t rejoined = 0, most = 0, count = 0;
    for (size_t step = 1; step < search->best.steps.count; step++) {
        uint64_t digest = digest_before(graph, &search->best, step);
        const node *it = rt_table_get(&graph->nodes, rt_key_of(&digest));
        if (!it || it->pass != graph->passes || it->distance + most >= step)
            continue;
        most = step - it->distance;
        if (!is_any || rt_any_below(search, ++count) == 0) {
            end = it;
            rejoined = step;
        }
    }
    if (!end)
        return RT_TRY_SKIPPED;
    size_t rest = rt_best_length(search) - rejoined;
    rt_script script = path_to(graph, end, rest);
    memcpy(script.steps.at + end->distance, search->script.steps.at + rejoined,
           rest * sizeof *script.steps.at);
    return try_and_add(graph, &script, RT_JUDGE);
}

static bool was_made(const node *from, const rt_value *move)
{
    for (const edge *it = from->edges; it; it = it->next) {
        const rt_value *made = rt_map_get(it->step.moves, from->choice.key);
        if (made && rt_value_equal(made, move))
            return true;
    }
    return false;
}

static void try_new_move(rt_position_graph *graph, nodes reached)
{
    rt_shortener *search = graph->search;
    node *from = NULL;
    const rt_value *move = NULL;
    for (size_t i = 0, count = 0;
         i < reached.count && reached.at[i]->distance + 2 < rt_best_length(search); i++) {
        node *it = reached.at[i];
        RT_EACH (option, it->visits < MOST_VISITS ? it->choice.value : NULL) {
            if (!was_made(it, option) && rt_any_below(search, ++count) == 0) {
                from = it;
                move = option;
            }
        }
    }
    if (!from)
        return;
    from->visits++;
    rt_script script = path_to(graph, from, STEPS_AT_RANDOM);
    rt_script_prefer(&script, from->distance, from->choice.key, move);
    rt_change_seed(search, &script);
    try_and_add(graph, &script, RT_ONLY_WATCH);
}

bool rt_take_shortcut(rt_position_graph *graph)
{
    rt_shortener *search = graph->search;
    graph->nodes.arena = graph->edges.arena = &search->arena;
    add_game(graph, &search->script, &search->best);
    const nodes reached = find_paths(graph);
    rt_try_end end = RT_TRY_SKIPPED;
    for (size_t i = 0; i < SHORTCUTS_WEIGHED && end == RT_TRY_SKIPPED; i++)
        end = try_shortcut(graph, i > 0);
    if (end == RT_TRY_SKIPPED)
        try_new_move(graph, reached);
    return end == RT_TRY_FAILS;
}
