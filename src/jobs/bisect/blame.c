/* A merge is judged as a three-way merge of the field's values: the value before it, that at a
 * branch's tip, and that at their merge base. A branch is searched only for a field that it changed
 * and the merge kept. What no branch accounts for is laid on the hop's suspects. */
#include "jobs/bisect/blame.h"

/* The value of a base that is unusable or missing, or of several bases that conflict. */
enum { UNKNOWN = -4 };

typedef struct {
    rt_blame *blame;
    rt_ancestry *ancestry;
    rt_known known;
    rt_table bases; /* from two commits to their base's value; criss-crosses ask over and over */
} blamer;

/* A hop whose branches are being searched. */
typedef struct merge {
    const rt_hop *hop;
    struct merge *outer;
    size_t found; /* changes in those branches that are new to it */
} merge;

/* What one branch did to the field. */
typedef struct {
    rt_commits line; /* from its first usable commit to its tip */
    int base, start, tip;
    bool is_start_hidden;    /* the field may have changed before that first commit */
    bool is_since_other_tip; /* the base is not one with the side before the hop */
} branch;

static const rt_need nothing = {0};

static int value_at(const blamer *self, size_t commit)
{
    return rt_known_value(self->known, commit);
}

static void insert_all(rt_arena *arena, rt_commits *list, rt_commits more)
{
    RT_FOR_EACH (size_t, commit, more)
        rt_commits_insert(arena, list, *commit);
}

static rt_need find_base(blamer *self, size_t a, size_t b, int *base);

/* The value that two commits started from. After a criss-cross they have several bases, and as in
 * git those are merged first: one that left the field alone yields to one that changed it. */
static rt_need merge_bases(blamer *self, size_t a, size_t b, int *base)
{
    rt_commits bases = rt_ancestry_merge_bases(self->ancestry, a, b);
    *base = UNKNOWN;
    RT_FOR_EACH (size_t, one, bases) {
        rt_need need = rt_known_require(self->known, *one);
        if (need.among || value_at(self, *one) == RT_UNUSABLE)
            return need;
    }
    RT_FOR_EACH (size_t, one, bases) {
        bool prevails = true;
        RT_FOR_EACH (size_t, other, bases) {
            if (value_at(self, *other) == value_at(self, *one))
                continue;
            int older;
            rt_need need = find_base(self, *one, *other, &older);
            if (need.among)
                return need;
            prevails &= older == value_at(self, *other);
        }
        if (prevails)
            *base = value_at(self, *one);
    }
    return nothing;
}

static rt_need find_base(blamer *self, size_t a, size_t b, int *base)
{
    size_t pair[] = {RT_MIN(a, b), RT_MAX(a, b)};
    rt_str key = {(const char *)pair, sizeof pair};
    const int *known = rt_table_get(&self->bases, key);
    if (known) {
        *base = *known;
        return nothing;
    }
    rt_need need = merge_bases(self, a, b, base);
    if (!need.among)
        rt_table_put(&self->bases, key)->value =
            memcpy(RT_NEW(self->bases.arena, int, 1), base, sizeof *base);
    return need;
}

/* Where to search a branch from: a base with the value that it started from, or else one that
 * differs from its tip, or else its root. */
static size_t find_fork(blamer *self, size_t side, size_t tip, int base)
{
    rt_commits bases = rt_ancestry_merge_bases(self->ancestry, side, tip);
    RT_FOR_EACH (size_t, one, bases)
        if (base == UNKNOWN ? value_at(self, *one) == RT_UNUSABLE : value_at(self, *one) == base)
            return *one;
    RT_FOR_EACH (size_t, one, bases)
        if (value_at(self, *one) != value_at(self, tip))
            return *one;
    rt_commits_insert(self->blame->arena, &self->blame->unrelated, tip);
    return rt_graph_root(self->ancestry->graph, tip);
}

/* Reads the branch that leads to `tip`, since it parted from `side`. */
static rt_need read_since(blamer *self, size_t side, size_t tip, branch *it)
{
    *it = (branch){0};
    rt_need need = rt_known_require(self->known, tip);
    if (need.among || (need = find_base(self, side, tip, &it->base)).among)
        return need;
    rt_commits line = rt_ancestry_line(self->ancestry, find_fork(self, side, tip, it->base), tip);
    for (; (it->start = value_at(self, line.at[0])) == RT_UNUSABLE; line.at++)
        line.count--;
    it->line = line;
    it->tip = value_at(self, tip);
    if (!rt_ancestry_of(self->ancestry, side)[line.at[0]]) {
        /* A fork that cannot be tried is taken to be as both sides, if they agree. That says too
         * little about a base of which the fork is only a part. */
        bool is_sole_base = rt_ancestry_merge_bases(self->ancestry, side, tip).count <= 1;
        it->is_start_hidden = it->start != value_at(self, side);
        if (!it->is_start_hidden && (is_sole_base || it->tip == it->start))
            it->base = it->start;
    }
    return rt_known_require(self->known, line.at[0]);
}

/* A branch that ends as it began may still undo what it shares with another branch of the hop. */
static rt_need read_branch(blamer *self, const rt_hop *hop, size_t tip, branch *it)
{
    rt_need need = read_since(self, hop->before, tip, it);
    RT_FOR_EACH (size_t, other, hop->tips) {
        if (need.among || it->tip != it->base)
            break;
        if (*other != tip && !(need = rt_known_require(self->known, *other)).among)
            need = read_since(self, *other, tip, it);
        it->is_since_other_tip = true;
    }
    return need;
}

static rt_change *change_at(rt_blame *blame, const rt_hop *hop)
{
    for (size_t i = 0; i < blame->changes.count; i++)
        if (blame->changes.at[i].after == hop->after)
            return &blame->changes.at[i];
    rt_change *change = RT_APPEND(blame->arena, blame->changes);
    *change = (rt_change){.before = hop->before, .after = hop->after};
    return change;
}

/* A commit that a merge had before is not what changed the field across it. If such a commit's work
 * came back, the merge brought it back, and takes its place among the candidates. */
static void add_change(blamer *self, merge *outer, const rt_hop *hop, rt_commits candidates)
{
    rt_arena *scratch = self->ancestry->answers.arena, *arena = self->blame->arena;
    for (; outer; outer = outer->outer) {
        if (outer->hop->had[hop->after])
            return;
        outer->found++;
        rt_commits new = {0};
        RT_FOR_EACH (size_t, commit, candidates) {
            if (outer->hop->had[*commit])
                insert_all(scratch, &new, outer->hop->suspects);
            else
                rt_commits_insert(scratch, &new, *commit);
        }
        candidates = new;
    }
    rt_change *change = change_at(self->blame, hop);
    insert_all(arena, &change->candidates, candidates);
    RT_FOR_EACH (size_t, tip, hop->tips) {
        rt_commits_insert(arena, &change->witnesses, *tip);
        insert_all(arena, &change->witnesses,
                   rt_ancestry_merge_bases(self->ancestry, hop->before, *tip));
    }
}

/* Adds the commits that `commit` has and the hop's old side lacks, or only such merges. */
static void add_new_ancestors(blamer *self, const rt_hop *hop, size_t commit, bool only_merges,
                              rt_commits *list)
{
    const bool *has = rt_ancestry_of(self->ancestry, commit);
    for (size_t i = 0; i <= commit; i++)
        if (has[i] && !hop->had[i] && (!only_merges || self->ancestry->graph->parents[i].count > 1))
            rt_commits_insert(self->ancestry->answers.arena, list, i);
}

/* How far the branches of a hop account for the field's new value. */
typedef struct {
    bool is_taken;        /* from a branch, just as it was there */
    size_t branches;      /* whose changes went into it */
    bool old_side_too;    /* the side before the hop had changed the field as well */
    bool has_hidden_part; /* some commits that may have changed it cannot be tried */
    rt_commits suspects;  /* those; and where bases conflict, the merges that settled it */
} account;

static rt_need follow(blamer *self, merge *outer, rt_commits line);

static rt_need follow_if_kept(blamer *self, merge *here, const branch *it, account *sum)
{
    const rt_hop *hop = here->hop;
    int new = value_at(self, hop->after);
    if (it->tip == it->base || (sum->is_taken && it->tip != new))
        return nothing;
    rt_need need = it->start == new ? nothing : follow(self, here, it->line);
    if (it->is_start_hidden)
        add_new_ancestors(self, hop, it->line.at[0], false, &sum->suspects);
    else if (!here->found)
        add_new_ancestors(self, hop, it->line.at[it->line.count - 1], true, &sum->suspects);
    sum->has_hidden_part |= it->is_start_hidden && sum->suspects.count;
    sum->branches += here->found > 0;
    sum->old_side_too |= here->found && it->base != value_at(self, hop->before);
    return need;
}

static rt_need explain(blamer *self, merge *outer, const rt_hop *hop)
{
    account sum = {0};
    branch it;
    rt_need need;
    RT_FOR_EACH (size_t, tip, hop->tips) {
        if ((need = read_branch(self, hop, *tip, &it)).among)
            return need;
        sum.is_taken |=
            it.tip == value_at(self, hop->after) && it.tip != it.base && !it.is_since_other_tip;
    }
    RT_FOR_EACH (size_t, tip, hop->tips)
        if ((need = read_branch(self, hop, *tip, &it)).among ||
            (need = follow_if_kept(self, &(merge){hop, outer, 0}, &it, &sum)).among)
            return need;

    /* Nothing says what two changes to one field should give together, so any value will do. */
    bool combines = sum.branches + sum.old_side_too > 1;
    bool is_explained = sum.is_taken ? sum.branches > 0 : combines && hop->is_all_merges;
    if (!is_explained || sum.has_hidden_part) {
        insert_all(self->ancestry->answers.arena, &sum.suspects, hop->suspects);
        add_change(self, outer, hop, sum.suspects);
    } else if (combines) {
        RT_FOR_EACH (size_t, suspect, hop->suspects)
            if (self->ancestry->graph->parents[*suspect].count > 1)
                rt_commits_insert(self->blame->arena, &self->blame->combining, *suspect);
    }
    return nothing;
}

/* Moves `span` on, and sets `hop` to the change there, or to NULL at the end of the line. */
static rt_need next_hop(blamer *self, rt_commits line, rt_span *span, const rt_hop **hop)
{
    rt_need need = rt_line_next_change(self->known, line, span);
    *hop = NULL;
    if (need.among || span->hi == line.count)
        return need;
    return rt_ancestry_hop(self->ancestry, self->known.behaviours, line.at[span->lo],
                           line.at[span->hi], hop);
}

/* A merge on a branch may take the field just as its other side has it. Then the value has come by
 * way of that side, and whatever else the branch did before the merge is discarded. */
typedef struct {
    rt_commits detour; /* the line of that side */
    size_t resume;     /* the place on the branch from which changes count again */
} shortcut;

static rt_need try_shortcut(blamer *self, rt_commits line, rt_span span, size_t parent,
                            shortcut *found)
{
    rt_need need = rt_known_require(self->known, parent);
    if (need.among || value_at(self, parent) != value_at(self, line.at[span.hi]))
        return need;
    branch it;
    need = read_since(self, line.at[0], parent, &it);
    if (!need.among && !it.is_start_hidden)
        *found = (shortcut){it.line, it.line.at[0] == line.at[0] ? span.hi : span.lo};
    return need;
}

/* Finds the last on the line. */
static rt_need find_shortcut(blamer *self, rt_commits line, shortcut *found)
{
    rt_span span = {0};
    const rt_hop *hop;
    rt_need need;
    while (!(need = next_hop(self, line, &span, &hop)).among && hop)
        RT_FOR_EACH (size_t, parent, self->ancestry->graph->parents[hop->after])
            if ((need = try_shortcut(self, line, span, *parent, found)).among)
                return need;
    return need;
}

/* Explains the changes along a branch, whose two ends have values. */
static rt_need follow(blamer *self, merge *outer, rt_commits line)
{
    shortcut cut = {0};
    rt_need need = find_shortcut(self, line, &cut);
    if (!need.among && cut.detour.count)
        need = follow(self, outer, cut.detour);
    rt_span span = {.hi = cut.resume};
    const rt_hop *hop;
    while (!need.among && !(need = next_hop(self, line, &span, &hop)).among && hop)
        need = explain(self, outer, hop);
    return need;
}

rt_need rt_blame_hop(rt_blame *blame, rt_ancestry *ancestry, rt_known known, const rt_hop *hop)
{
    rt_arena arena = {0};
    rt_need need = explain(&(blamer){blame, ancestry, known, {.arena = &arena}}, NULL, hop);
    rt_arena_free(&arena);
    return need;
}
