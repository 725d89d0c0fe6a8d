/* Planning and running a check. The gate cannot pass on nothing: every way of selecting no case is
 * refused while planning, before sharding and before any case runs. */
#include "jobs/check/check.h"

#include "core/nearest.h"
#include "jobs/check/properties.h"
#include "jobs/check/unjudged.h"

enum { MAX_LOGS = 50 };

static bool matches_name(const char *glob, rt_str name)
{
    const char *slash = memchr(name.at, '/', name.len);
    rt_str id = slash ? (rt_str){slash + 1, name.len - (size_t)(slash + 1 - name.at)} : name;
    return rt_glob_match(rt_str_of(glob), name) || rt_glob_match(rt_str_of(glob), id);
}

bool rt_check_selects(const rt_check *check, rt_str name)
{
    for (size_t i = 0; i < check->only.count; i++)
        if (matches_name(check->only.at[i], name))
            return true;
    return check->only.count == 0;
}

static bool is_selected(const rt_check *check, const rt_case *golden)
{
    return rt_check_selects(check, golden->name) &&
           (check->bases.count == 0 ||
            rt_words_have(check->bases, rt_str_of(rt_basis_names[golden->basis])));
}

RT_MUST_USE static bool check_glob(const rt_check *check, const char *glob, rt_error *err)
{
    const rt_suite *suite = check->suite;
    for (size_t i = 0; i < suite->count; i++)
        if (matches_name(glob, suite->cases[i].name))
            return true;
    rt_nearest nearest = {.wrong = rt_str_of(glob)};
    for (size_t i = 0; i < suite->count; i++)
        rt_nearest_offer(&nearest, strchr(glob, '/') ? suite->cases[i].name : suite->cases[i].id);
    return rt_bad_input(err, "--only \"%s\" matches no case%s; cases are named RULE/ID", glob,
                        rt_nearest_hint(&nearest, check->arena));
}

/* That case is there only for an engine that has play.state, so it calls for no engine. */
static bool is_save_and_load(const rt_case *golden)
{
    return golden->stated && golden->stated->kind == RT_SAVE_AND_LOAD;
}

/* Sets `rules` to those of the selected cases. */
RT_MUST_USE static bool check_selection(const rt_check *check, rt_words *rules, rt_error *err)
{
    const rt_suite *suite = check->suite;
    if (suite->count == 0)
        return rt_bad_input(err, "there are no cases in %s%s",
                            suite->files.count ? suite->files.at[0]->path : "these files",
                            suite->files.count > 1 ? " or the other files" : "");
    for (size_t i = 0; i < check->only.count; i++)
        if (!check_glob(check, check->only.at[i], err))
            return false;
    bool has_case = false;
    for (size_t i = 0; i < suite->count; i++) {
        if (!is_selected(check, &suite->cases[i]))
            continue;
        has_case = true;
        if (!is_save_and_load(&suite->cases[i]))
            rt_words_add_once(check->arena, rules, suite->cases[i].rule);
    }
    return has_case || rt_bad_input(err, "no selected case has the basis %s",
                                    rt_words_join(check->arena, check->bases, " or "));
}

static bool has_rule_prefix(const char *choice, rt_str rule)
{
    return strncmp(choice, rule.at, rule.len) == 0 && choice[rule.len] == '@';
}

static rt_str edition_for(const rt_check *check, const rt_pool *pool, rt_str rule)
{
    for (size_t i = check->editions.count; i-- > 0;)
        if (has_rule_prefix(check->editions.at[i], rule))
            return rt_str_of(check->editions.at[i] + rule.len + 1);
    return rt_value_str(rt_map_get(rt_pool_greeting(pool)->editions, rule));
}

RT_MUST_USE static bool check_edition_choices(const rt_check *check, rt_error *err)
{
    for (size_t i = 0; i < check->editions.count; i++) {
        bool known = false;
        for (size_t k = 0; k < check->suite->count && !known; k++)
            known = has_rule_prefix(check->editions.at[i], check->suite->cases[k].rule);
        if (!known)
            return rt_bad_input(err,
                                "--edition %s: expected RULE@EDITION, for a rule that has cases",
                                check->editions.at[i]);
    }
    return true;
}

RT_MUST_USE static bool check_rule(const rt_check *check, rt_pool **pools, const char *name,
                                   rt_error *err)
{
    rt_arena *arena = check->arena;
    rt_str rule = rt_str_of(name);
    rt_words editions = {0}, offers = {0};
    for (size_t i = 0; i < check->suite->count; i++) {
        const rt_case *golden = &check->suite->cases[i];
        for (size_t k = 0; k < golden->editions.count && rt_str_equal(golden->rule, rule); k++)
            rt_words_add_once(arena, &editions, rt_str_of(golden->editions.at[k]));
    }
    for (size_t i = 0; i < check->engine_count; i++) {
        const rt_greeting *greeting = rt_pool_greeting(pools[i]);
        const char *label = check->engines[i].label;
        rt_str edition = edition_for(check, pools[i], rule);
        if (!rt_greeting_has_rule(greeting, rule))
            rt_words_add(
                arena, &offers,
                rt_format(arena, "`%s` has %s", label, rt_greeting_rules(arena, greeting)));
        else if (editions.count && !rt_words_have(editions, edition))
            return rt_unfit_engine(
                err,
                "the engine `%s` has %s of %s, and the cases are for: %s; say which to hold it to "
                "with --edition %s@%s",
                label,
                edition.len ? rt_format(arena, "the edition \"%.*s\"", RT_FMT(edition))
                            : "no edition",
                name, rt_words_join(arena, editions, ", "), name, editions.at[0]);
    }
    return offers.count < check->engine_count ||
           rt_unfit_engine(
               err,
               "no engine announces the rule \"%s\" (%s); add its engine, or leave its cases out",
               name, rt_words_join(arena, offers, "; "));
}

/* NULL, or why the case cannot run on this engine. */
static const char *reason_to_skip(const rt_check *check, const rt_case *golden, const rt_pool *pool,
                                  rt_str edition)
{
    if (golden->editions.count && !rt_words_have(golden->editions, edition))
        return rt_format(check->arena, "it is for the edition %s",
                         rt_words_join(check->arena, golden->editions, " or "));
    if (rt_pool_greeting(pool)->own_dice && rt_case_forces_dice(golden))
        return "it forces dice, and the engine keeps its own";
    if (is_save_and_load(golden) && !rt_rule_has_second_step(check->corpus, golden->rule))
        return "no game of the corpus has a second step to go on with";
    return NULL;
}

/* Adds the engine's rows in this shard, and counts the cases that apply to it in all shards. */
RT_MUST_USE static bool plan_engine(rt_check *check, rt_pool *pool, size_t engine,
                                    size_t *applicable, rt_error *err)
{
    int64_t number = 0;
    for (size_t i = 0; i < check->suite->count; i++) {
        const rt_case *golden = &check->suite->cases[i];
        if (!is_selected(check, golden))
            continue;
        bool in_shard = rt_shard_has(check->shard, number++);
        bool applies = rt_greeting_has_rule(rt_pool_greeting(pool), golden->rule);
        if (applies && is_save_and_load(golden) &&
            !rt_rule_saves_state(check->corpus, pool, golden->rule, &applies, err))
            return false;
        if (!applies)
            continue;
        rt_str edition = rt_str_copy(check->arena, edition_for(check, pool, golden->rule));
        const char *skip = reason_to_skip(check, golden, pool, edition);
        *applicable += !skip;
        if (in_shard)
            check->rows[check->row_count++] =
                (rt_check_row){.verdict = {.golden = golden,
                                           .status = skip ? RT_SKIPPED : RT_FAILED,
                                           .message = skip},
                               .engine = engine,
                               .edition = edition};
    }
    return true;
}

static bool refuse_bare_corpus(const rt_check *check, rt_error *err)
{
    const rt_verdict *skipped = check->row_count ? &check->rows[0].verdict : NULL;
    rt_node_error(check->corpus->entries[0].document, err,
                  "this is a corpus, and nothing in it can be checked: no property is stated or "
                  "selected, and %s. State one under \"always\", or give it to record or diff",
                  skipped ? rt_format(check->arena, "%s is skipped: %s", skipped->golden->name.at,
                                      skipped->message)
                          : "no engine has play.state for it");
    err->kind = RT_ERROR_UNFIT;
    return false;
}

RT_MUST_USE static bool plan(rt_check *check, rt_pool **pools, rt_words rules, rt_error *err)
{
    for (size_t i = 0; i < rules.count; i++)
        if (!check_rule(check, pools, rules.at[i], err))
            return false;
    size_t applicable = 0, selected = 0;
    for (size_t i = 0; i < check->suite->count; i++)
        selected += is_selected(check, &check->suite->cases[i]);
    check->rows = rt_arena_take(check->arena, check->engine_count * selected * sizeof *check->rows);
    check->row_count = 0;
    for (size_t i = 0; i < check->engine_count; i++) {
        size_t own = 0;
        if (!plan_engine(check, pools[i], i, &own, err))
            return false;
        if (own == 0 && check->engines_are_named && rules.count == 0)
            return refuse_bare_corpus(check, err);
        if (own == 0 && check->engines_are_named)
            return rt_unfit_engine(
                err,
                "no case applies to the engine `%s`, which has %s: each is for another rule or "
                "edition, or forces dice that the engine keeps to itself",
                check->engines[i].label,
                rt_greeting_rules(check->arena, rt_pool_greeting(pools[i])));
        applicable += own;
    }
    if (applicable == 0 && rules.count == 0)
        return refuse_bare_corpus(check, err);
    return applicable ||
           rt_unfit_engine(err, "every case is skipped: each is for another edition, or "
                                "forces dice that its engine keeps to itself");
}

bool rt_check_has_lines_of(const rt_check *check, size_t engine)
{
    return check->watch && check->engines[engine].watch == check->watch &&
           check->greetings[engine]->tells_lines;
}

RT_MUST_USE static bool require_lines(const rt_check *check, rt_error *err)
{
    for (size_t i = 0; i < check->engine_count; i++)
        if (rt_check_has_lines_of(check, i))
            return true;
    return !check->needs_lines ||
           rt_unfit_engine(err,
                           "--lcov needs an engine that tells which lines of the work tree ran, "
                           "and `%s` does not%s\nthe kits for Python, Node, Lua and C can; "
                           "`ruletrace doctor` tests that",
                           check->engines[0].label,
                           check->engine_count > 1 ? ", nor do the others" : "");
}

/* With many requests in flight a log belongs to nobody, so failures are run again one by one. */
RT_MUST_USE static bool gather_logs(rt_check *check, rt_pool *pool, rt_verdict **verdicts,
                                    size_t count, rt_error *err)
{
    if (rt_pool_take_log(pool, check->arena).len == 0)
        return true;
    for (size_t i = 0, gathered = 0; i < count && gathered < MAX_LOGS; i++) {
        if (verdicts[i]->status != RT_FAILED || !verdicts[i]->example)
            continue;
        const rt_trace *traces[2];
        if (rt_runner_play_one(&(rt_runner){.pools = {pool}}, &verdicts[i]->example->scenario,
                               traces, err) != RT_WORK_DONE)
            return false;
        verdicts[i]->log = rt_pool_take_log(pool, check->arena);
        gathered++;
    }
    return true;
}

RT_MUST_USE static bool judge_engine(rt_check *check, rt_pool *pool, size_t engine, rt_error *err)
{
    rt_verdict **verdicts = RT_NEW(check->arena, rt_verdict *, check->row_count);
    size_t count = 0;
    for (size_t i = 0; i < check->row_count; i++)
        if (check->rows[i].engine == engine && check->rows[i].verdict.status != RT_SKIPPED &&
            !check->rows[i].verdict.golden->stated)
            verdicts[count++] = &check->rows[i].verdict;
    if (rt_judge_all(&(rt_runner){.pools = {pool}}, check->limits, verdicts, count, "checking",
                     check->arena, err) != RT_WORK_DONE ||
        !gather_logs(check, pool, verdicts, count, err) ||
        !rt_properties_judge(check, pool, engine, err))
        return false;
    for (size_t i = 0; i < count && check->require_exact; i++) {
        rt_verdict *verdict = verdicts[i];
        if (verdict->status == RT_PASSED && !verdict->exact) {
            verdict->status = RT_FAILED;
            verdict->failure = "--require-exact, but it could only be sampled";
            verdict->message = rt_format(check->arena, "--require-exact, but it %s %s",
                                         verdict->unfollowed ? "is" : "was", verdict->message);
        }
    }
    rt_error bad_exit;
    if (!rt_pool_finish(pool, &bad_exit))
        rt_problems_add_error(check->arena, &check->problems, &bad_exit);
    return !check->needs_lines || !rt_check_has_lines_of(check, engine) ||
           rt_check_play_unjudged(check, pool, engine, err);
}

/* That no state can hold the games shows only once they are played. */
RT_MUST_USE static bool require_a_verdict(const rt_check *check, rt_error *err)
{
    bool has_any = check->shard.count > 1 || check->problems.count || check->row_count == 0;
    for (size_t i = 0; i < check->row_count; i++)
        has_any |= check->rows[i].verdict.status != RT_SKIPPED;
    const rt_verdict *last = has_any ? NULL : &check->rows[check->row_count - 1].verdict;
    return has_any || rt_unfit_engine(err, "every case is skipped, as %s is: %s",
                                      last->golden->name.at, last->message);
}

bool rt_check_run(rt_check *check, rt_error *err)
{
    rt_words rules = {0};
    check->problems = (rt_problems){0};
    check->coverage = (rt_rule_coverages){0};
    check->greetings = RT_NEW(check->arena, const rt_greeting *, check->engine_count);
    rt_pool **pools = RT_NEW(check->arena, rt_pool *, check->engine_count);
    bool ok = check_selection(check, &rules, err) && check_edition_choices(check, err);
    for (size_t i = 0; ok && i < check->engine_count; i++)
        if ((ok = (pools[i] = rt_pool_open(&check->engines[i], err))))
            check->greetings[i] = rt_greeting_copy(check->arena, rt_pool_greeting(pools[i]));
    ok = ok && plan(check, pools, rules, err) && require_lines(check, err);
    for (size_t i = 0; i < check->engine_count; i++) {
        ok = ok && judge_engine(check, pools[i], i, err);
        rt_pool_free(pools[i]);
    }
    return ok && require_a_verdict(check, err);
}
