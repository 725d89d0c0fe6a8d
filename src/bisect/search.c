/* Splitting a line of revisions until every change that can be seen is pinned, and following a
 * merge into the branch that brought its change. */
#include "bisect/bisection.h"

/* What a search is for, and where it must not go. */
typedef struct {
    rt_buckets wanted;
    rt_words known; /* commits whose ancestors are accounted for elsewhere */
} quest;

static bool split(rt_bisection *self, rt_words line, size_t lo, size_t hi, const quest *q);

static rt_revision *at(rt_bisection *self, rt_words line, size_t index)
{
    return rt_bisection_revision(self, line.at[index]);
}

static void add_ids(rt_bisection *self, rt_words *ids, rt_words line, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        rt_words_add_once(self->arena, ids, rt_str_of(line.at[i]));
}

static void add_change(rt_bisection *self, rt_change change)
{
    for (size_t i = 0; i < self->change_count; i++)
        if (self->changes[i].after == change.after)
            return;
    *RT_PUSH(self->arena, self->changes, self->change_count) = change;
}

/* Narrows a branch to the part between its first and last usable revisions. */
static bool find_usable_ends(rt_bisection *self, rt_words line, size_t *lo, size_t *hi)
{
    for (*hi = line.count - 1; rt_bisection_try(self, at(self, line, *hi), false); --*hi) {
        if (!at(self, line, *hi)->behaviour && *hi > 0)
            continue;
        for (*lo = 0; rt_bisection_try(self, at(self, line, *lo), false); ++*lo)
            if (at(self, line, *lo)->behaviour || *lo == *hi)
                return true;
        break;
    }
    return false;
}

/* Searches the branch that ends at `tip`. Takes from `rest->wanted` what the branch accounts for,
 * and adds to the merge's candidates those of its commits that could not be told apart. */
static bool follow_branch(rt_bisection *self, rt_change *merge, const char *tip, quest *rest)
{
    rt_words line;
    size_t lo, hi;
    bool has_fork;
    const char *base_id = rt_git_merge_base(&self->git, merge->before->commit.id, tip);
    rt_revision *base = base_id ? rt_bisection_revision(self, base_id) : NULL;
    if (!rt_git_branch(&self->git, tip, rest->known, &line, &has_fork, self->err) ||
        !find_usable_ends(self, line, &lo, &hi) || (base && !rt_bisection_try(self, base, false)))
        return false;
    const rt_behaviour *end = at(self, line, hi)->behaviour;
    const rt_behaviour *start =
        base && base->behaviour ? base->behaviour : at(self, line, lo)->behaviour;
    add_ids(self, &merge->candidates, line, has_fork, lo + 1);
    add_ids(self, &merge->candidates, line, hi + 1, line.count);
    if (!start || !end)
        return true;

    quest branch = {rt_behaviour_changes(start, end, &rest->wanted), rest->known};
    for (size_t i = 0; i < RT_BUCKETS; i++) {
        /* Where the other side stood still, the merge should behave just as the branch does. */
        bool merge_adds_more = start->digests[i] == merge->before->behaviour->digests[i] &&
                               end->digests[i] != merge->after->behaviour->digests[i];
        rest->wanted.has[i] &= !branch.wanted.has[i] || merge_adds_more;
    }
    return split(self, line, lo, hi, &branch);
}

/* Two usable revisions differ, and only unusable ones lie between them. */
static bool pin(rt_bisection *self, rt_words line, size_t lo, size_t hi, const quest *q)
{
    rt_change change = {at(self, line, lo), at(self, line, hi), {0}};
    quest rest = {
        rt_behaviour_changes(change.before->behaviour, change.after->behaviour, &q->wanted), {0}};
    add_ids(self, &rest.known, q->known, 0, q->known.count);
    rt_words_add(self->arena, &rest.known, line.at[lo]);
    for (size_t i = lo + 1; i <= hi; i++) {
        rt_words parents = at(self, line, i)->commit.parents;
        for (size_t k = 0; k < parents.count; k++)
            if (strcmp(parents.at[k], line.at[i - 1]) != 0 &&
                !follow_branch(self, &change, parents.at[k], &rest))
                return false;
        rt_words_add(self->arena, &change.candidates, line.at[i]);
        rt_words_add(self->arena, &rest.known, line.at[i]);
    }
    if (rt_buckets_count(&rest.wanted))
        add_change(self, change);
    return true;
}

/* The middle of the longest stretch of untried revisions, which steps well clear of any that did
 * not build. A usable one that is known already comes first. 0 if there is none. */
static size_t choose(rt_bisection *self, rt_words line, size_t lo, size_t hi)
{
    size_t best = 0, longest = 0;
    for (size_t i = lo + 1, start = i; i <= hi; i++) {
        if (i < hi && at(self, line, i)->behaviour)
            return i;
        if (!at(self, line, i)->is_tried)
            continue;
        if (i - start > longest) {
            longest = i - start;
            best = start + (longest - 1) / 2;
        }
        start = i + 1;
    }
    return best;
}

static bool split(rt_bisection *self, rt_words line, size_t lo, size_t hi, const quest *q)
{
    rt_buckets changes = rt_behaviour_changes(at(self, line, lo)->behaviour,
                                              at(self, line, hi)->behaviour, &q->wanted);
    if (rt_buckets_count(&changes) == 0)
        return true;
    int64_t left_elsewhere = self->left;
    for (size_t middle, unusable = 0; (middle = choose(self, line, lo, hi)); unusable++) {
        self->left = left_elsewhere + (int64_t)(hi - lo - 1 - unusable);
        if (!rt_bisection_try(self, at(self, line, middle), false))
            return false;
        if (!at(self, line, middle)->behaviour)
            continue;
        changes = rt_behaviour_changes(at(self, line, middle)->behaviour,
                                       at(self, line, hi)->behaviour, &q->wanted);
        self->left = left_elsewhere + (rt_buckets_count(&changes) ? (int64_t)(hi - middle - 1) : 0);
        bool ok = split(self, line, lo, middle, q);
        self->left = left_elsewhere;
        return ok && split(self, line, middle, hi, q);
    }
    self->left = left_elsewhere;
    return pin(self, line, lo, hi, q);
}

bool rt_bisection_search(rt_bisection *self, rt_words line)
{
    self->left = 0;
    return split(self, line, 0, line.count - 1, &(quest){rt_buckets_all(), {0}});
}
