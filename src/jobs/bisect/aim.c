/* Nothing is undone here, and no example is shrunk: the diff that confirms a change does that. */
#include "jobs/bisect/aim.h"

#include "jobs/bisect/edit.h"
#include "jobs/diff/diff.h"

bool rt_bisect_aims(const rt_bisect *request)
{
    const rt_evidence *evidence = &request->evidence;
    return !evidence->check && !evidence->measures.count && evidence->source->corpus &&
           (!request->versions.count || evidence->explore);
}

static rt_revision *revision_at(const rt_bisect_aimer *self, size_t place)
{
    return rt_oracle_revision(self->oracle, self->line.at[place]);
}

static bool is_whole_line(const rt_bisect_aimer *self, rt_span span)
{
    return span.lo == 0 && span.hi + 1 == self->line.count;
}

static const char *name_at(const rt_bisect_aimer *self, size_t place)
{
    const rt_commit *commit = &revision_at(self, place)->commit;
    const rt_bisect_commit named = {.id = commit->id, .subject = commit->subject};
    return rt_format(self->oracle->builder->arena, "%.*s", RT_FMT(rt_bisect_short_name(&named)));
}

static void note_cut_short(rt_bisect_aimer *self, rt_span span, const char *phase,
                           const char *cause)
{
    rt_arena *arena = self->oracle->builder->arena;
    if (!is_whole_line(self, span))
        phase = rt_format(arena, "%s from %s to %s", phase, name_at(self, span.lo),
                          name_at(self, span.hi));
    *(rt_diff_cut *)RT_APPEND(arena, self->result->aim.cut_short) =
        (rt_diff_cut){phase, cause, true};
}

static void take_result(rt_bisect_aimer *self, rt_span span, const rt_diff_result *found)
{
    rt_arena *arena = self->oracle->builder->arena;
    rt_bisect_aim *aim = &self->result->aim;
    /* Odds may differ though no game of the sample shows it. One side's dice then will. */
    bool is_unseen = revision_at(self, span.lo)->behaviour == revision_at(self, span.hi)->behaviour;
    RT_FOR_EACH (rt_diff_group, group, found->groups) {
        if (group->count && !(found->followed && is_unseen))
            continue;
        *RT_PUSH(arena, self->found.at, self->found.count) = group->example;
        if (found->followed) {
            rt_diff_example *twin = RT_PUSH(arena, self->found.at, self->found.count);
            *twin = group->example;
            twin->game = twin->new_game;
        }
    }
    RT_FOR_EACH (rt_diff_cut, cut, found->cut_short)
        if (cut->is_of_search)
            note_cut_short(self, span, cut->phase, cut->cause);
    if (!is_whole_line(self, span))
        return;
    self->do_ends_differ = found->groups.count > 0;
    aim->knows_edit = found->knows_edit;
    aim->changes = found->changes;
    aim->explored = found->explored;
}

/* Two builds that cannot be diffed, as when they have no rule in common, can still be bisected. */
RT_MUST_USE static bool run_diff(rt_bisect_aimer *self, rt_span span, const rt_built built[2],
                                 rt_known_edit *known, rt_error *err)
{
    rt_builder *builder = self->oracle->builder;
    const rt_evidence *evidence = &builder->request->evidence;
    const char *labels[2] = {name_at(self, span.lo), name_at(self, span.hi)};
    rt_source corpus = rt_evidence_corpus(evidence);
    rt_diff diff = {.sides = {{.label = labels[RT_BEFORE]}, {.label = labels[RT_AFTER]}},
                    .source = corpus.corpus ? &corpus : evidence->source,
                    .compare_options = evidence->compare_options,
                    .effort = evidence->effort,
                    .keeps_examples = true,
                    .known = known,
                    .ranges = evidence->ranges,
                    .hunt_budget = RT_HUNT_AS_FITS,
                    .explore = evidence->explore,
                    .by_odds = evidence->by_odds,
                    .skips_odds = true,
                    .skips_positions = true};
    rt_engine engines[2];
    rt_diff_result result = {0};
    bool ok = true;
    for (int at = RT_BEFORE; ok && at <= RT_AFTER; at++)
        ok = (diff.sides[at].pool = rt_bisect_open_side(known, at, &built[at], &engines[at], err));
    ok = ok && rt_diff_run(&diff, builder->arena, &result, err);
    rt_pool_free(diff.sides[RT_BEFORE].pool);
    rt_pool_free(diff.sides[RT_AFTER].pool);
    rt_source_free(&corpus);
    if (ok)
        take_result(self, span, &result);
    else if (err->kind == RT_ERROR_SYSTEM || (known && !rt_known_edit_check(known, labels, err)))
        return false;
    else
        note_cut_short(self, span, "aiming", rt_format(builder->arena, "an error: %s", err->text));
    return true;
}

RT_MUST_USE static bool aim_across(rt_bisect_aimer *self, rt_span span, rt_error *err)
{
    rt_builder *builder = self->oracle->builder;
    RT_FOR_EACH (rt_span, earlier, self->compared)
        if (earlier->lo == span.lo && earlier->hi == span.hi)
            return true;
    *RT_PUSH(builder->arena, self->compared.at, self->compared.count) = span;
    /* They are copies, since a build that fails now says nothing of the search. */
    rt_revision sides[2] = {*revision_at(self, span.lo), *revision_at(self, span.hi)};
    rt_known_edit *known;
    if (!rt_bisect_read_edit(builder, (const char *[]){sides[0].commit.id, sides[1].commit.id},
                             &known, err))
        return false;
    if (known && !known->edit.changes.count && !builder->request->evidence.explore)
        return true;
    if (!is_whole_line(self, span) && self->searches_left <= 0) {
        note_cut_short(self, span, "aiming", "its budget of searches (--effort)");
        return true;
    }
    const int checkouts[2] = {RT_START_CHECKOUT,
                              span.hi + 1 == self->line.count ? RT_END_CHECKOUT : RT_BEFORE};
    rt_built built[2];
    for (int at = RT_BEFORE; at <= RT_AFTER; at++) {
        if (!rt_builder_holds(builder, &sides[at], checkouts[at]))
            rt_builder_announce(builder, "aiming at", &sides[at], 0);
        if (!rt_builder_provide(builder, &sides[at], checkouts[at], &built[at], err))
            return false;
        if (sides[at].failure) {
            note_cut_short(self, span, "aiming", "a clean build that failed");
            return true;
        }
    }
    return run_diff(self, span, built, known, err);
}

/* No game can be aimed for a run. If its ends agree, the diff still tells which changes ran. */
bool rt_bisect_aim_at_ends(rt_bisect_aimer *aimer, rt_error *err)
{
    const rt_span whole = {0, aimer->line.count - 1};
    const rt_builder *builder = aimer->oracle->builder;
    const rt_evidence *evidence = &builder->request->evidence;
    bool is_run_that_agrees =
        builder->git && !evidence->check && !evidence->measures.count &&
        revision_at(aimer, whole.lo)->behaviour == revision_at(aimer, whole.hi)->behaviour;
    return !(rt_bisect_aims(builder->request) || is_run_that_agrees) ||
           aim_across(aimer, whole, err);
}

/* With a NULL `last`, at every stretch; and otherwise at the one that ends with that commit. */
RT_MUST_USE static bool aim_at_stretches(rt_bisect_aimer *self, const size_t *last, rt_error *err)
{
    rt_span span = {0};
    if (!rt_bisect_aims(self->oracle->builder->request))
        return true;
    for (size_t place = 1; place <= self->line.count; place++) {
        bool is_past = place == self->line.count;
        if (!is_past && revision_at(self, place)->behaviour < 0)
            continue;
        if (!is_past &&
            revision_at(self, place)->behaviour == revision_at(self, span.lo)->behaviour) {
            span.hi = place;
            continue;
        }
        if (span.lo < span.hi && (!last || self->line.at[span.hi] == *last) &&
            !aim_across(self, span, err))
            return false;
        span = (rt_span){place, place};
    }
    return true;
}

bool rt_bisect_aim_before(rt_bisect_aimer *aimer, const rt_change *change, rt_error *err)
{
    if (!aim_at_stretches(aimer, &change->before, err))
        return false;
    if (rt_bisect_aims(aimer->oracle->builder->request))
        rt_builder_swap(aimer->oracle->builder, RT_AFTER, RT_START_CHECKOUT);
    return true;
}

bool rt_bisect_aim_at_the_rest(rt_bisect_aimer *aimer, rt_error *err)
{
    return aim_at_stretches(aimer, NULL, err);
}

void rt_bisect_adopt_games(rt_bisect_aimer *aimer)
{
    rt_arena *arena = aimer->oracle->builder->arena;
    const rt_evidence *evidence = &aimer->oracle->builder->request->evidence;
    rt_diff_examples *all = evidence->examples;
    RT_FOR_EACH (rt_diff_example, example, aimer->found)
        *RT_PUSH(arena, all->at, all->count) = *example;
    rt_scenario *list = RT_NEW(arena, rt_scenario, all->count);
    for (size_t i = 0; i < all->count; i++)
        list[i] = all->at[i].game;
    evidence->source->list = list;
    evidence->source->total = evidence->source->corpus->total + (int64_t)all->count;
    aimer->result->aim.added_games = (int64_t)all->count;
    aimer->found.count = 0;
    aimer->searches_left--;
}
