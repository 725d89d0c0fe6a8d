/* Splitting a line of revisions until every change that can be seen is pinned, and following a
 * merge into the branch that brought its change.
 *
 * On every line, each revision is a parent of the next. A branch's line starts at the last commit
 * that it shares with the other side of its merge, so all that differs along it came with it. */
#include "commands/bisect/bisection.h"

/* What differs across a merge; what some branch changed; and what is left to the merge. */
typedef struct {
    rt_buckets changed, brought, rest;
} account;

static bool split(rt_bisection *self, rt_words line, size_t lo, size_t hi,
                  const rt_buckets *wanted);

static rt_revision *at(rt_bisection *self, rt_words line, size_t index)
{
    return rt_bisection_revision(self, line.at[index]);
}

/* Where branches cross, a line may lead through commits that OLD already had. */
static bool is_in_range(const rt_bisection *self, const char *id)
{
    return !self->has_git || rt_table_get(&self->range, rt_str_of(id));
}

static void add_change(rt_bisection *self, rt_change change)
{
    if (!is_in_range(self, change.after->commit.id))
        return;
    self->pinned++;
    for (size_t i = 0; i < self->change_count; i++)
        if (self->changes[i].after == change.after)
            return;
    *RT_PUSH(self->arena, self->changes, self->change_count) = change;
}

static void add_candidate(rt_bisection *self, rt_change *change, const char *id)
{
    if (is_in_range(self, id))
        rt_words_add_once(self->arena, &change->candidates, rt_str_of(id));
}

/* Adds all that `tip` brings beyond `cleared` and the change's old side. */
static bool add_candidates(rt_bisection *self, rt_change *change, const char *tip,
                           const char *cleared)
{
    rt_words ids;
    if (!rt_git_beyond(&self->git, tip, change->before->commit.id, cleared, &ids, self->err))
        return false;
    for (size_t i = 0; i < ids.count; i++)
        add_candidate(self, change, ids.at[i]);
    return true;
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

/* Whether the merge did something of its own in a bucket that its branch changed. Nothing says what
 * two changes to a scenario should give together, but a case that both sides fail should fail. */
static bool adds_more(const rt_bisection *self, const rt_change *merge, const rt_behaviour *start,
                      const rt_behaviour *end, size_t bucket)
{
    uint64_t before = merge->before->behaviour->digests[bucket];
    bool should_match_branch = before == start->digests[bucket] ||
                               (self->request->evidence.check && before == end->digests[bucket]);
    return should_match_branch && end->digests[bucket] != merge->after->behaviour->digests[bucket];
}

/* Searches the branch that ends at `tip`, notes what it accounts for, and adds to the merge's
 * candidates those of its commits that could not be told apart. */
static bool follow_branch(rt_bisection *self, rt_change *merge, const char *tip, account *buckets)
{
    rt_words line;
    size_t lo, hi;
    if (!rt_git_branch(&self->git, merge->before->commit.id, tip, &line, self->err))
        return false;
    if (line.count == 0)
        return true;
    if (!find_usable_ends(self, line, &lo, &hi))
        return false;
    const rt_behaviour *start = at(self, line, lo)->behaviour, *end = at(self, line, hi)->behaviour;
    if (!start || !end)
        return add_candidates(self, merge, tip, NULL);

    rt_buckets brought = rt_behaviour_changes(start, end, &buckets->changed);
    if (!add_candidates(self, merge, line.at[lo], NULL) ||
        !add_candidates(self, merge, tip, line.at[hi]) || !split(self, line, lo, hi, &brought))
        return false;
    for (size_t i = 0; i < RT_BUCKETS; i++) {
        if (brought.has[i])
            buckets->rest.has[i] =
                !buckets->brought.has[i] && adds_more(self, merge, start, end, i);
        buckets->brought.has[i] |= brought.has[i];
    }
    return true;
}

/* Two usable revisions differ, and only unusable ones lie between them. */
static bool pin(rt_bisection *self, rt_words line, size_t lo, size_t hi, const rt_buckets *wanted)
{
    rt_change change = {at(self, line, lo), at(self, line, hi), {0}};
    rt_buckets changed =
        rt_behaviour_changes(change.before->behaviour, change.after->behaviour, wanted);
    account buckets = {.changed = changed, .rest = changed};
    size_t pinned = self->pinned;
    for (size_t i = lo + 1; i <= hi; i++) {
        rt_words parents = at(self, line, i)->commit.parents;
        for (size_t k = 0; k < parents.count; k++)
            if (strcmp(parents.at[k], line.at[i - 1]) != 0 &&
                !follow_branch(self, &change, parents.at[k], &buckets))
                return false;
        add_candidate(self, &change, line.at[i]);
    }
    /* A commit that OLD already had explains no change that came after OLD. */
    bool is_unexplained = self->pinned == pinned && strcmp(line.at[0], self->old) == 0;
    if (rt_buckets_count(&buckets.rest) || is_unexplained)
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

static bool split(rt_bisection *self, rt_words line, size_t lo, size_t hi, const rt_buckets *wanted)
{
    rt_buckets changes =
        rt_behaviour_changes(at(self, line, lo)->behaviour, at(self, line, hi)->behaviour, wanted);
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
                                       at(self, line, hi)->behaviour, wanted);
        self->left = left_elsewhere + (rt_buckets_count(&changes) ? (int64_t)(hi - middle - 1) : 0);
        bool ok = split(self, line, lo, middle, wanted);
        self->left = left_elsewhere;
        return ok && split(self, line, middle, hi, wanted);
    }
    self->left = left_elsewhere;
    return pin(self, line, lo, hi, wanted);
}

bool rt_bisection_search(rt_bisection *self, rt_words line)
{
    rt_buckets all = rt_buckets_all();
    self->left = 0;
    self->old = line.at[0];
    return split(self, line, 0, line.count - 1, &all);
}
