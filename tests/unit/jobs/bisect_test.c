/* The search of `bisect`, held to the truth on random histories.
 *
 * A source tree is a set of patches, each of which bears on one field, and the value of a field is
 * the set of its patches. Merges are made patch by patch, as git would make them. So the truth
 * about who wrote what, and what survived, is known without the search's rules. */
#include "unit.h"

#include "jobs/bisect/search.h"

enum { MAX_COMMITS = 60, MAX_PATCHES = 64, FIELDS = 5, HISTORIES = 4000 };

typedef uint64_t set; /* of commits, or of patches */
#define ONLY(member) ((set)1 << (member))
#define FOR_EACH_MEMBER(member, of)                    \
    for (size_t member = 0; (member) < 64; (member)++) \
        if ((of)&ONLY(member))

/* Chances in a hundred. */
typedef struct {
    unsigned merge, octopus, merge_edit, discard, revert, unusable;
} mix;

typedef struct {
    rt_graph graph;
    rt_commits line;
    set ancestors[MAX_COMMITS], tree[MAX_COMMITS];
    set edited, unusable; /* the first: commits whose tree is not what their parents give */
    set patches_of[FIELDS];
    size_t author[MAX_PATCHES], patch_count;
    set put_back; /* patches that a merge kept, though its other side had removed them */

    set behaviours[MAX_COMMITS], tried;
    size_t behaviour_count;
    rt_blame blame;
    set located, named;
} history;

static size_t serial; /* of the history in hand */
#define HOLDS(condition) REQUIRE(condition, "history %zu: %s", serial, #condition)

static bool happens(unsigned percent)
{
    return random_below(100) < percent;
}

static size_t size_of(set members)
{
    return (size_t)__builtin_popcountll(members);
}

static size_t any_of(set members)
{
    for (uint64_t skipped = random_below(size_of(members)); skipped; skipped--)
        members &= members - 1;
    return (size_t)__builtin_ctzll(members);
}

static set set_of(rt_commits commits)
{
    set members = 0;
    RT_FOR_EACH (size_t, commit, commits)
        members |= ONLY(*commit);
    return members;
}

static set newest_of(const history *h, set commits)
{
    set newest = commits;
    FOR_EACH_MEMBER (commit, commits)
        newest &= ~h->ancestors[commit] | ONLY(commit);
    return newest;
}

/* Git's recursive merge. */
static set merged_tree(const history *h, const size_t *commits, size_t count)
{
    set tree = h->tree[commits[0]], had = h->ancestors[commits[0]];
    for (size_t i = 1; i < count; i++) {
        size_t bases[MAX_COMMITS], base_count = 0;
        FOR_EACH_MEMBER (base, newest_of(h, had & h->ancestors[commits[i]]))
            bases[base_count++] = base;
        set theirs = h->tree[commits[i]], changed = theirs ^ merged_tree(h, bases, base_count);
        tree = (tree & ~changed) | (theirs & changed);
        had |= h->ancestors[commits[i]];
    }
    return tree;
}

static set new_patch(history *h, size_t commit, size_t field)
{
    h->author[h->patch_count] = commit;
    h->patches_of[field] |= ONLY(h->patch_count);
    return ONLY(h->patch_count++);
}

static size_t add_commit(history *h, const size_t *parents, size_t count)
{
    size_t commit = h->graph.ids.count;
    rt_words_add(&arena, &h->graph.ids, "");
    h->ancestors[commit] = ONLY(commit);
    for (size_t i = 0; i < count; i++) {
        *RT_PUSH(&arena, h->graph.parents[commit].at, h->graph.parents[commit].count) = parents[i];
        h->ancestors[commit] |= h->ancestors[parents[i]];
    }
    h->tree[commit] = count ? merged_tree(h, parents, count) : 0;
    return commit;
}

static void edit(history *h, size_t commit, mix odds)
{
    rt_commits parents = h->graph.parents[commit];
    set tree = h->tree[commit], field = h->patches_of[random_below(FIELDS)];
    if (parents.count > 1 && happens(odds.discard))
        tree = (tree & ~field) | (h->tree[parents.at[random_below(parents.count)]] & field);
    else if (parents.count == 1 && tree && happens(odds.revert))
        tree &= ~ONLY(any_of(tree));
    else if (happens(parents.count > 1 ? odds.merge_edit : 30))
        tree |= new_patch(h, commit, random_below(FIELDS));
    h->edited |= tree != h->tree[commit] ? ONLY(commit) : 0;
    FOR_EACH_MEMBER (patch, tree & ~h->tree[commit])
        h->put_back |= h->author[patch] != commit ? ONLY(patch) : 0;
    h->tree[commit] = tree;
}

/* Several branches go on side by side, and merge each other's tips or older commits. */
static history *random_history(mix odds)
{
    history *h = RT_NEW(&arena, history, 1);
    h->graph.parents = RT_NEW(&arena, rt_commits, MAX_COMMITS);
    size_t heads[4] = {0}, head_count = 2 + random_below(3), length = 4 + random_below(46);
    add_commit(h, NULL, 0);
    for (size_t turn = 0; turn < length + head_count; turn++) {
        bool is_last_round = turn >= length;
        size_t *head = &heads[is_last_round ? 0 : random_below(head_count)];
        size_t parents[3] = {*head}, count = 1;
        size_t wanted = is_last_round ? 1 : happens(odds.merge) ? 1 + happens(odds.octopus) : 0;
        for (set had = h->ancestors[*head]; wanted--;) {
            size_t other = heads[is_last_round ? turn - length : random_below(head_count)];
            if (!is_last_round && other && happens(40))
                other = h->graph.parents[other].at[0];
            if (!(had & ONLY(other)))
                had |= h->ancestors[parents[count++] = other];
        }
        *head = add_commit(h, parents, count);
        edit(h, *head, odds);
        h->unusable |= happens(odds.unusable) ? ONLY(*head) : 0;
    }
    size_t new = heads[0], old = happens(60) ? 0 : any_of(h->ancestors[new] & ~ONLY(new));
    h->unusable &= ~ONLY(old) & ~ONLY(new);
    h->line = rt_graph_line(&h->graph, &arena, old, new);
    return h;
}

static int behaviour_at(history *h, size_t commit)
{
    HOLDS(!(h->tried & ONLY(commit)));
    h->tried |= ONLY(commit);
    if (h->unusable & ONLY(commit))
        return RT_UNUSABLE;
    size_t number = 0;
    h->behaviours[h->behaviour_count] = h->tree[commit];
    while (h->behaviours[number] != h->tree[commit])
        number++;
    h->behaviour_count += number == h->behaviour_count;
    return (int)number;
}

static rt_bisect_end try_commit(void *context, size_t commit, size_t left, int *behaviour,
                                rt_error *unused)
{
    (void)unused;
    HOLDS(left > 0);
    *behaviour = behaviour_at(context, commit);
    return RT_BISECT_DONE;
}

static bool compare(void *context, const int *behaviours, size_t count, rt_arena *memory,
                    rt_patterns *patterns, rt_error *unused)
{
    const history *h = context;
    (void)unused;
    for (size_t field = 0; field < FIELDS; field++) {
        int *pattern = RT_NEW(memory, int, count);
        for (size_t i = 0; i < count; i++)
            while ((h->behaviours[behaviours[i]] ^ h->behaviours[behaviours[pattern[i]]]) &
                   h->patches_of[field])
                pattern[i]++;
        if (pattern[1])
            *RT_PUSH(memory, patterns->at, patterns->count) = pattern;
    }
    return true;
}

static size_t old_of(const history *h)
{
    return h->line.at[0];
}

static size_t new_of(const history *h)
{
    return h->line.at[h->line.count - 1];
}

static void search(history *h)
{
    int ends[2] = {behaviour_at(h, old_of(h))};
    ends[1] = behaviour_at(h, new_of(h));
    h->blame.arena = &arena;
    HOLDS(rt_bisect_search(&h->graph, h->line, ends, (rt_oracle){try_commit, compare, h}, &h->blame,
                           &err) == RT_BISECT_DONE);
    RT_FOR_EACH (rt_change, change, h->blame.changes) {
        h->named |= set_of(change->candidates);
        h->located |= change->candidates.count == 1 ? set_of(change->candidates) : 0;
    }
}

/* Whoever is blamed is in the range, and differs from an ancestor that was tried. */
static void check_changes_are_real(const history *h)
{
    HOLDS(!(h->named & (h->ancestors[old_of(h)] | ~h->ancestors[new_of(h)])));
    RT_FOR_EACH (rt_change, change, h->blame.changes) {
        set sides = ONLY(change->before) | ONLY(change->after);
        HOLDS((sides & h->tried & ~h->unusable) == sides);
        HOLDS(h->tree[change->before] != h->tree[change->after]);
        HOLDS(set_of(change->candidates) & ONLY(change->after));
        HOLDS(h->ancestors[change->after] & ONLY(change->before));
    }
    HOLDS(h->blame.changes.count || h->tree[old_of(h)] == h->tree[new_of(h)]);
}

/* Whoever wrote a patch that NEW has gained is named, or is a merge with a note. That is not
 * promised of one that was removed and then put back by a merge. */
static void check_authors_are_named(const history *h)
{
    FOR_EACH_MEMBER (patch, h->tree[new_of(h)] & ~h->tree[old_of(h)] & ~h->put_back)
        HOLDS(ONLY(h->author[patch]) &
              (h->named | set_of(h->blame.combining) | h->ancestors[old_of(h)]));
}

/* The patches that went into a merge, in the fields that it has from no one parent. */
static set combined_by(const history *h, size_t commit)
{
    set combined = 0;
    rt_commits parents = h->graph.parents[commit];
    for (size_t field = 0; field < FIELDS && parents.count > 1; field++) {
        set inputs = 0;
        bool is_taken = false;
        RT_FOR_EACH (size_t, parent, parents) {
            inputs |= h->tree[*parent] & h->patches_of[field];
            is_taken |= !((h->tree[*parent] ^ h->tree[commit]) & h->patches_of[field]);
        }
        combined |= is_taken ? 0 : inputs;
    }
    return combined;
}

/* A patch is not blamed unless it reached the main line, or went into a combined value. Behaviour
 * cannot tell what such a value is made of. */
static void check_discarded_are_not_blamed(const history *h)
{
    set reached = 0;
    RT_FOR_EACH (size_t, commit, h->line)
        reached |= h->tree[*commit];
    FOR_EACH_MEMBER (commit, h->ancestors[new_of(h)])
        reached |= combined_by(h, commit);
    for (size_t patch = 0; patch < h->patch_count; patch++)
        HOLDS((reached & ONLY(patch)) || !(h->located & ONLY(h->author[patch])));
}

static void for_each_history(mix odds, void (*check)(const history *h))
{
    size_t criss_crosses = 0;
    for (serial = 0; serial < HISTORIES; serial++) {
        history *h = random_history(odds);
        search(h);
        check_changes_are_real(h);
        check(h);
        for (size_t commit = 0; commit < h->graph.ids.count; commit++) {
            rt_commits parents = h->graph.parents[commit];
            if (parents.count < 2)
                continue;
            set bases = newest_of(h, h->ancestors[parents.at[0]] & h->ancestors[parents.at[1]]);
            HOLDS(set_of(rt_graph_merge_bases(&h->graph, &arena, parents.at[0], parents.at[1])) ==
                  bases);
            criss_crosses += size_of(bases) > 1;
        }
        rt_arena_reset(&arena);
    }
    HOLDS(criss_crosses > HISTORIES / 10);
}

static void check_exact(const history *h)
{
    set authors = 0;
    FOR_EACH_MEMBER (patch, h->tree[new_of(h)] & ~h->tree[old_of(h)])
        authors |= ONLY(h->author[patch]);
    HOLDS(h->located == authors);
    HOLDS(h->named == authors);
}

TEST(with_clean_merges_just_the_authors_are_blamed)
{
    for_each_history((mix){.merge = 30, .octopus = 15}, check_exact);
}

static void check_sound(const history *h)
{
    HOLDS(!(h->located & ~h->edited));
}

static void check_sound_and_complete(const history *h)
{
    check_sound(h);
    check_authors_are_named(h);
}

TEST(edits_in_merges_are_found)
{
    for_each_history((mix){.merge = 30, .octopus = 15, .merge_edit = 30}, check_sound_and_complete);
}

TEST(unusable_commits_hide_no_author_and_shift_no_blame)
{
    for_each_history((mix){.merge = 30, .octopus = 15, .merge_edit = 15, .unusable = 20},
                     check_sound_and_complete);
}

static void check_discards(const history *h)
{
    check_sound_and_complete(h);
    check_discarded_are_not_blamed(h);
}

TEST(what_a_merge_discards_is_not_blamed)
{
    for_each_history((mix){.merge = 30, .discard = 50}, check_discards);
}

TEST(reverts_shift_no_blame)
{
    for_each_history((mix){.merge = 30, .revert = 20}, check_sound_and_complete);
}

TEST(all_of_it_together)
{
    for_each_history((mix){30, 15, 15, 30, 15, 15}, check_sound_and_complete);
}

TEST(criss_cross_after_criss_cross)
{
    history *h = RT_NEW(&arena, history, 1);
    h->graph.parents = RT_NEW(&arena, rt_commits, MAX_COMMITS);
    size_t root = add_commit(h, NULL, 0), heads[2] = {root, root};
    while (h->graph.ids.count + 5 < MAX_COMMITS) {
        size_t tips[2];
        for (size_t i = 0; i < 2; i++) {
            tips[i] = add_commit(h, &heads[i], 1);
            h->tree[tips[i]] |= new_patch(h, tips[i], 0);
        }
        for (size_t i = 0; i < 2; i++)
            heads[i] = add_commit(h, (size_t[]){tips[i], tips[!i]}, 2);
    }
    h->line = rt_graph_line(&h->graph, &arena, root, add_commit(h, heads, 2));
    search(h);
    check_exact(h);
}

RUN_TESTS(CASE(criss_cross_after_criss_cross), CASE(with_clean_merges_just_the_authors_are_blamed),
          CASE(edits_in_merges_are_found), CASE(unusable_commits_hide_no_author_and_shift_no_blame),
          CASE(what_a_merge_discards_is_not_blamed), CASE(reverts_shift_no_blame),
          CASE(all_of_it_together))
