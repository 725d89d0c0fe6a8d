/* The course of a bisect: try both ends, search, and confirm each change.
 *
 * The search trusts incremental builds and the store's memory. If a clean build then behaves
 * otherwise, all of that is dropped, and the search is made once more with clean builds alone. */
#include "commands/bisect/bisection.h"

#include "os/clock.h"
#include "os/files.h"

enum { MAX_STRIP = 600 };

static const char *place_of(const rt_bisection *self, const rt_command *command)
{
    const char *real = rt_path_real(self->arena, command->folder ? command->folder : ".");
    return real && self->has_git ? rt_path_relative(self->arena, self->git.top, real) : "";
}

static const char *describe_setting(const rt_bisection *self)
{
    const rt_bisect *request = self->request;
    rt_doc setting = rt_doc_new_list(self->arena);
    rt_doc_text(setting, NULL, RT_VERSION);
    rt_doc_text(setting, NULL, request->build.line);
    rt_doc_text(setting, NULL, place_of(self, &request->build));
    rt_doc_text(setting, NULL, request->engine.command.line);
    rt_doc_text(setting, NULL, place_of(self, &request->engine.command));
    rt_doc_value(setting, NULL, rt_evidence_identity(&request->evidence, self->arena));
    return rt_value_json(self->arena, setting.value).at;
}

static bool find_line(rt_bisection *self, rt_words *line)
{
    const rt_bisect *request = self->request;
    *line = request->versions;
    if (!self->has_git)
        return true;
    const char *old, *new;
    if (!rt_git_open(&self->git, self->arena, self->err))
        return rt_error_prefix(self->err, "without --versions, ");
    if (!(old = rt_git_resolve(&self->git, request->old, self->err)) ||
        !(new = rt_git_resolve(&self->git, request->new, self->err)))
        return false;
    rt_words range;
    if (!rt_git_lineage(&self->git, old, new, line, self->err) ||
        !rt_git_beyond(&self->git, new, old, NULL, &range, self->err))
        return rt_error_prefix(self->err, "%s..%s: ", request->old, request->new);
    for (size_t i = 0; i < range.count; i++)
        rt_table_put(&self->range, rt_str_of(range.at[i]))->value = &range.at[i];
    return true;
}

static bool try_end(rt_bisection *self, rt_revision *end, const char *name)
{
    if (!rt_bisection_try(self, end, true))
        return false;
    if (end->behaviour)
        return true;
    *self->err = *end->failure;
    self->err->kind = RT_ERROR_INPUT;
    return rt_error_prefix(
        self->err, "both ends must build and run, and %s does not: ", name ? name : end->commit.id);
}

static void describe_commit(const rt_commit *commit, rt_doc doc)
{
    rt_doc_text(doc, "revision", commit->id);
    if (!commit->tree)
        return;
    rt_doc_text(doc, "subject", commit->subject);
    rt_doc_text(doc, "author", commit->author);
    rt_doc_text(doc, "date", commit->date);
}

static bool describe_change(rt_bisection *self, const rt_change *change, rt_doc changes)
{
    rt_doc doc = {self->arena, rt_value_copy(self->arena, rt_bisection_confirm(self, change))};
    if (!doc.value)
        return false;
    rt_doc_value(changes, NULL, doc.value);
    rt_doc_text(doc, "before", change->before->commit.id);
    rt_doc_text(doc, "after", change->after->commit.id);
    rt_doc candidates = rt_doc_list(doc, "candidates"), suspects = rt_doc_list(doc, "commits");
    for (size_t i = 0; i < change->candidates.count; i++) {
        rt_revision *candidate = rt_bisection_revision(self, change->candidates.at[i]);
        if (!rt_bisection_describe(self, candidate))
            return false;
        rt_doc_text(candidates, NULL, candidate->commit.id);
        describe_commit(&candidate->commit, rt_doc_map(suspects, NULL));
    }
    if (change->candidates.count == 1)
        describe_commit(&change->after->commit, doc);
    else
        rt_doc_value(doc, "revision", NULL);
    return true;
}

static bool find_changes(rt_bisection *self, rt_words line, rt_doc result)
{
    rt_revision *old = rt_bisection_revision(self, line.at[0]),
                *new = rt_bisection_revision(self, line.at[line.count - 1]);
    rt_doc changes = rt_doc_list(result, "changes");
    self->left = (int64_t)line.count - 2;
    if (!try_end(self, old, self->request->old) || !try_end(self, new, self->request->new))
        return false;
    if (!old->behaviour->has_substance && !new->behaviour->has_substance)
        return rt_bad_input(self->err, "the evidence tests nothing: at both ends, %s",
                            self->request->evidence.compare_options.fields.only.count
                                ? "--field matches no field of any outcome"
                                : "the engine rejects every scenario or lacks its rule");
    if (!rt_bisection_search(self, line))
        return false;
    for (size_t i = 0; i < self->change_count; i++)
        if (!describe_change(self, &self->changes[i], changes))
            return false;
    return true;
}

static bool forget_all(rt_bisection *self)
{
    for (size_t i = 0; i < self->revisions.count; i++) {
        const rt_revision *revision = self->revisions.entries[i].value;
        if (revision->is_tried && !rt_bisection_remember(self, revision->commit.tree, NULL))
            return false;
    }
    return true;
}

static bool start_afresh(rt_bisection *self, rt_words line, rt_doc result)
{
    if (!forget_all(self))
        return false;
    self->is_stale = false;
    self->forgets = self->builds_clean = true;
    self->revisions = (rt_table){.arena = self->arena};
    self->change_count = 0;
    rt_doc_text(rt_doc_list(result, "notes"), NULL,
                "a clean build behaved otherwise than an incremental or remembered one, so the "
                "search was made again with clean builds; if the build misses dependencies, "
                "--clean saves that detour");
    return find_changes(self, line, result);
}

static void describe_skipped(rt_bisection *self, rt_doc result)
{
    rt_doc skipped = rt_doc_list(result, "skipped");
    for (size_t i = 0; i < self->revisions.count; i++) {
        const rt_revision *revision = self->revisions.entries[i].value;
        if (!revision->failure)
            continue;
        rt_doc doc = rt_doc_map(skipped, NULL);
        describe_commit(&revision->commit, doc);
        rt_doc_text(doc, "reason", revision->failure->text);
        rt_doc_text(doc, "log_file", revision->log_path);
    }
}

/* The main line in brief: each revision's state, and which of the behaviours seen it has. */
static void describe_strip(rt_bisection *self, rt_words line, rt_doc result)
{
    rt_doc strip = rt_doc_list(result, "strip");
    rt_table behaviours = {.arena = self->arena};
    for (size_t i = 0; i < line.count; i++) {
        const rt_revision *revision = rt_bisection_revision(self, line.at[i]);
        if (!revision->is_tried && line.count > MAX_STRIP && i % (line.count / MAX_STRIP + 1))
            continue;
        rt_doc doc = rt_doc_map(strip, NULL);
        describe_commit(&revision->commit, doc);
        rt_doc_text(doc, "state",
                    revision->behaviour  ? "tried"
                    : revision->is_tried ? "skipped"
                                         : "untried");
        if (revision->behaviour) {
            rt_str digests = {(const char *)revision->behaviour->digests,
                              sizeof revision->behaviour->digests};
            const rt_table_entry *entry = rt_table_put(&behaviours, digests);
            rt_doc_int(doc, "behaviour", entry - behaviours.entries);
        }
    }
    rt_doc_int(result, "revisions", (int64_t)line.count - 1);
}

static void conclude(const rt_bisection *self, rt_doc result)
{
    bool hidden = false;
    for (size_t i = 0; i < self->change_count; i++)
        hidden |= self->changes[i].candidates.count > 1;
    const char *verdict = self->doubt          ? "inconclusive"
                          : hidden             ? "hidden"
                          : self->change_count ? "located"
                                               : "ends-agree";
    rt_doc_text(result, "verdict", verdict);
    rt_doc_bool(result, "ok", strcmp(verdict, "located") == 0);
    rt_doc_int(result, "builds", self->builds);
    if (self->doubt) {
        rt_doc_list(result, "changes");
        rt_doc_text(result, "message", self->doubt);
    }
}

bool rt_bisect_run(const rt_bisect *bisect, rt_doc result, rt_error *err)
{
    rt_bisection self = {.request = bisect,
                         .arena = result.arena,
                         .err = err,
                         .has_git = bisect->versions.count == 0,
                         .forgets = bisect->forgets,
                         .builds_clean = bisect->builds_clean,
                         .range.arena = result.arena,
                         .revisions.arena = result.arena,
                         .began_us = rt_clock_us()};
    rt_words line;
    if (!find_line(&self, &line))
        return false;
    self.setting = describe_setting(&self);
    bool ok =
        find_changes(&self, line, result) || (self.is_stale && start_afresh(&self, line, result));
    if (!ok && (!self.doubt || !forget_all(&self)))
        return false;
    rt_doc_text(result, "old", self.has_git ? bisect->old : line.at[0]);
    rt_doc_text(result, "new", self.has_git ? bisect->new : line.at[line.count - 1]);
    describe_skipped(&self, result);
    describe_strip(&self, line, result);
    conclude(&self, result);
    return true;
}
