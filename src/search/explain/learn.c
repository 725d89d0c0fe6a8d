/* A term is grown a clause at a time, for as long as the next clause rules out many of the other
 * points, and the members could hardly have met it by chance. Several kinds of condition are grown,
 * and a less plain kind is taken only if it does clearly better:
 *
 *   1. one term, on the input alone, that holds for every member;
 *   2. the same on all features;
 *   3. several terms, each for some of the members.
 *
 * Worth is measured as the logarithm of the odds against so clean a split by chance. */
#include "search/explain/learn.h"

#include <math.h>

static const double CHANCE_ALLOWED = 0.01; /* that luck alone lets any of the clauses tried in */
static const double TENTATIVE_PRICE = 2;   /* a lower bar, where trials will test each clause */

/* Some of the points. */
typedef struct {
    uint64_t *members, *others;
    size_t member_count, other_count;
} subset;

typedef struct {
    const rt_candidate *clauses[RT_MAX_CLAUSES];
    size_t count;
} term;

typedef struct {
    term terms[RT_MAX_TERMS];
    size_t count;
    subset missed;
    double worth;
} hypothesis;

typedef struct {
    const rt_evidence *evidence;
    rt_arena *arena;
    rt_candidates candidates;
    size_t member_words, other_words;
    subset all;
    double price; /* the worth that a clause must add */
} learner;

typedef enum { INPUT_ONLY, EVERY_MEMBER, SOME_MEMBERS } growth;

static size_t count_both(const uint64_t *a, const uint64_t *b, size_t words)
{
    size_t count = 0;
    for (size_t i = 0; i < words; i++)
        count += (size_t)__builtin_popcountll(a[i] & b[i]);
    return count;
}

/* Those of the points that are, or are not, among the others. */
static subset narrow(const learner *self, subset points, const uint64_t *members,
                     const uint64_t *others, bool among)
{
    subset part = {RT_NEW(self->arena, uint64_t, self->member_words),
                   RT_NEW(self->arena, uint64_t, self->other_words), 0, 0};
    for (size_t i = 0; i < self->member_words; i++)
        part.members[i] = points.members[i] & (among ? members[i] : ~members[i]);
    for (size_t i = 0; i < self->other_words; i++)
        part.others[i] = points.others[i] & (among ? others[i] : ~others[i]);
    part.member_count = count_both(part.members, part.members, self->member_words);
    part.other_count = count_both(part.others, part.others, self->other_words);
    return part;
}

/* Those that meet the term, less its clause at `skipped`. */
static subset meeting(const learner *self, subset points, const term *t, size_t skipped)
{
    for (size_t i = 0; i < t->count; i++)
        if (i != skipped)
            points = narrow(self, points, t->clauses[i]->members, t->clauses[i]->others, true);
    return points;
}

/* The logarithm of the number of ways to choose the members among all these points. */
static double disorder(size_t members, size_t others)
{
    return lgamma((double)(members + others + 1)) - lgamma((double)members + 1) -
           lgamma((double)others + 1);
}

static bool is_input(const rt_feature *feature)
{
    const rt_selector *selector = rt_feature_selector(feature);
    return feature->source >= RT_IN_GIVEN && !rt_feature_is_bound(feature) &&
           (!selector || selector->source >= RT_IN_GIVEN);
}

static bool is_of_input(const rt_clause *clause)
{
    return is_input(&clause->feature) &&
           (clause->relation < RT_EQUALS_OTHER || is_input(&clause->other));
}

/* The clause that does most to tell the points apart, if it earns its place. */
static const rt_candidate *best_clause(const learner *self, subset left, growth kind)
{
    const rt_candidate *best = NULL;
    double most = self->price, whole = disorder(left.member_count, left.other_count);
    double largest_share = left.other_count * 10 > self->all.other_count ? 0.8 : 0.5;
    RT_FOR_EACH (rt_candidate, candidate, self->candidates.list) {
        size_t members = count_both(left.members, candidate->members, self->member_words);
        if (members < 2 || (kind != SOME_MEMBERS && members < left.member_count) ||
            (kind == INPUT_ONLY && !is_of_input(&candidate->clause)))
            continue;
        size_t others = count_both(left.others, candidate->others, self->other_words);
        double share = ((double)others + 1) / ((double)left.other_count + 2);
        double worth = whole - disorder(members, others) -
                       disorder(left.member_count - members, left.other_count - others) -
                       candidate->cost;
        if (worth > most && share <= largest_share * (double)members / (double)left.member_count) {
            best = candidate;
            most = worth;
        }
    }
    return best;
}

/* Later clauses may have made an earlier one idle. */
static void drop_idle_clauses(const learner *self, subset points, term *t)
{
    for (size_t i = 0; i < t->count && t->count > 1;) {
        if (meeting(self, points, t, i).other_count ==
            meeting(self, points, t, SIZE_MAX).other_count)
            memmove(t->clauses + i, t->clauses + i + 1, (--t->count - i) * sizeof *t->clauses);
        else
            i++;
    }
}

/* Returns whether it added a clause. */
static bool grow(const learner *self, subset points, term *t, growth kind)
{
    size_t before = t->count;
    for (const rt_candidate *next;
         t->count < RT_MAX_CLAUSES &&
         (next = best_clause(self, meeting(self, points, t, SIZE_MAX), kind));)
        t->clauses[t->count++] = next;
    bool has_grown = t->count > before;
    drop_idle_clauses(self, points, t);
    return has_grown;
}

static void add_term(const learner *self, hypothesis *h, const term *t)
{
    subset covered = meeting(self, h->missed, t, SIZE_MAX), was = h->missed;
    h->terms[h->count++] = *t;
    h->missed = narrow(self, was, covered.members, covered.others, false);
    h->worth += disorder(was.member_count, was.other_count) -
                disorder(covered.member_count, covered.other_count) -
                disorder(h->missed.member_count, h->missed.other_count) -
                self->price * (double)t->count;
}

static hypothesis one_term(const learner *self, growth kind)
{
    hypothesis h = {.missed = self->all};
    term t = {0};
    if (grow(self, self->all, &t, kind))
        add_term(self, &h, &t);
    return h;
}

/* Each term begins with the clauses of `start`. */
static hypothesis without_term(const learner *self, const hypothesis *h, size_t dropped)
{
    hypothesis rest = {.missed = self->all};
    for (size_t i = 0; i < h->count; i++)
        if (i != dropped)
            add_term(self, &rest, &h->terms[i]);
    return rest;
}

/* Each term begins with the clauses of `start`. A later term may make an earlier one idle. */
static hypothesis several_terms(const learner *self, term start)
{
    hypothesis h = {.missed = self->all};
    for (term t = start;
         h.count < RT_MAX_TERMS && h.missed.member_count && grow(self, h.missed, &t, SOME_MEMBERS);
         t = start) {
        add_term(self, &h, &t);
        for (size_t i = h.count - 1; i-- > 0;) {
            hypothesis rest = without_term(self, &h, i);
            h = rest.missed.member_count == h.missed.member_count ? rest : h;
        }
    }
    return h;
}

static size_t others_covered(const learner *self, const hypothesis *h)
{
    return self->all.other_count - (h->count ? h->missed.other_count : 0);
}

/* A rival may miss a few members only if nothing holds for them all. One of several terms can be
 * fitted to almost anything, so it must do much better. */
static void keep_better(const learner *self, hypothesis *best, hypothesis rival)
{
    size_t may_miss = best->count ? best->missed.member_count
                                  : self->all.member_count / (rival.count > 1 ? 100 : 20);
    if (rival.count && rival.missed.member_count <= may_miss &&
        rival.worth > best->worth + self->price * (double)(rival.count - 1) &&
        (rival.count > 1 ? 4 : 2) * others_covered(self, &rival) < others_covered(self, best))
        *best = rival;
}

/* A threshold was only one of a few that were tried, and is moved to where its members end. */
static void tighten(const learner *self, rt_condition *condition, size_t at)
{
    rt_term *tight = &condition->terms[at], loose = *tight;
    bool is_first = true;
    RT_FOR_EACH (rt_point, member, self->evidence->members) {
        bool is_own = rt_term_holds(condition->focus, &loose, member);
        for (size_t i = 0; i < condition->count && is_own; i++)
            is_own = i == at || !rt_term_holds(condition->focus, &condition->terms[i], member);
        for (rt_clause *clause = tight->clauses; is_own && clause < tight->clauses + tight->count;
             clause++) {
            if (is_first && rt_clause_is_bound(clause))
                clause->constants[0] =
                    (rt_value){.type = RT_REAL,
                               .real = clause->relation == RT_AT_LEAST ? HUGE_VAL : -HUGE_VAL};
            rt_clause_widen(condition->focus, clause, member);
        }
        is_first &= !is_own;
    }
}

static subset everything(learner *self)
{
    const rt_evidence *evidence = self->evidence;
    subset all = {RT_NEW(self->arena, uint64_t, self->member_words),
                  RT_NEW(self->arena, uint64_t, self->other_words), evidence->members.count,
                  evidence->others.count};
    for (size_t i = 0; i < all.member_count; i++)
        all.members[i / 64] |= (uint64_t)1 << i % 64;
    for (size_t i = 0; i < all.other_count; i++)
        all.others[i / 64] |= (uint64_t)1 << i % 64;
    return all;
}

static hypothesis choose(learner *self)
{
    double full_price = log(fmax(self->candidates.tried, 1) / CHANCE_ALLOWED);
    self->price = self->evidence->is_tentative ? TENTATIVE_PRICE : full_price;
    hypothesis best = one_term(self, INPUT_ONLY);
    keep_better(self, &best, one_term(self, EVERY_MEMBER));
    if (self->evidence->is_tentative)
        return best.worth > full_price ? best : (hypothesis){0};
    const term start = best.terms[0];
    keep_better(self, &best, several_terms(self, (term){0}));
    keep_better(self, &best, several_terms(self, start));
    return best;
}

rt_condition rt_condition_learn(const rt_evidence *evidence, rt_arena *arena)
{
    rt_condition condition = {.focus = evidence->focus};
    if (evidence->members.count < 2 || evidence->others.count == 0)
        return condition;
    rt_arena scratch = {0};
    learner self = {.evidence = evidence,
                    .arena = &scratch,
                    .candidates = rt_candidates_find(evidence, arena, &scratch),
                    .member_words = rt_bit_words(evidence->members.count),
                    .other_words = rt_bit_words(evidence->others.count)};
    self.all = everything(&self);
    const hypothesis best = choose(&self);

    condition.count = best.count;
    for (size_t i = 0; i < best.count; i++) {
        condition.terms[i].count = best.terms[i].count;
        for (size_t k = 0; k < best.terms[i].count; k++)
            condition.terms[i].clauses[k] = best.terms[i].clauses[k]->clause;
    }
    for (size_t i = 0; i < condition.count; i++)
        tighten(&self, &condition, i);
    rt_arena_free(&scratch);
    return condition;
}
