/* A file that starts with a header is an export, and must add up to the digest in it. One that does
 * not holds traces from real play. */
#include "archive/archive.h"

#include "archive/header.h"
#include "archive/lines.h"
#include "archive/trace_line.h"
#include "core/progress.h"
#include "input/json_mistake.h"
#include "os/clock.h"
#include "store/writer.h"

#include <inttypes.h>

typedef struct {
    rt_lines lines;
    rt_arena *arena;
    rt_arena scratch;
    rt_buf text;
    bool has_header;
    rt_line_rules rules;
    int64_t checksums_due; /* on the lines still to come */
    rt_run plan;
    rt_writer *writer;
    rt_error *err;
} importer;

RT_MUST_USE static bool fail_at_line(importer *self, const char *cause)
{
    return rt_bad_input(self->err, "%s:%" PRId64 ": %s", self->lines.path, self->lines.number,
                        cause);
}

RT_MUST_USE static bool fail_at_column(importer *self, rt_str line, size_t offset,
                                       const char *cause)
{
    size_t column = 1;
    for (size_t i = 0; i < offset; i++)
        column += !rt_utf8_is_tail(line.at[i]);
    return rt_bad_input(self->err, "%s:%" PRId64 ":%zu: %s", self->lines.path, self->lines.number,
                        column, cause);
}

/* Fails if the line is not JSON for a reason that has a name. */
RT_MUST_USE static bool check_mistakes(importer *self, rt_str line)
{
    rt_json json = rt_json_reader(&self->scratch, line);
    rt_json_value(&json);
    const char *mistake = rt_json_finish(&json) ? NULL : rt_json_mistake(line, json.problem_offset);
    return !mistake || fail_at_column(self, line, json.problem_offset, mistake);
}

static const char *name_from_path(rt_arena *arena, const char *path)
{
    const char *name = rt_path_name(path), *dot = strrchr(name, '.');
    return dot && dot > name ? rt_str_copy(arena, (rt_str){name, (size_t)(dot - name)}).at
                             : "imported";
}

/* A name that a file gives must be one that could be typed to use the run. */
RT_MUST_USE static bool check_name(importer *self)
{
    rt_str name = rt_str_of(self->plan.name);
    bool plain = name.len > 0 && rt_utf8_valid_length(name) == name.len;
    for (size_t i = 0; i < name.len; i++)
        plain &= (unsigned char)name.at[i] >= ' ' && name.at[i] != 0x7f;
    return plain || rt_bad_input(self->err, "%s: it gives the run no usable name; add --name",
                                 self->lines.path);
}

static bool starts_with(rt_str line, rt_str start)
{
    return line.len >= start.len && memcmp(line.at, start.at, start.len) == 0;
}

/* NULL, or what a first line that is no header shows to be wrong with the whole file. */
static const char *wrong_kind_of_file(rt_str line)
{
    if ((starts_with(line, RT_STR("{\"created\":\"")) &&
         rt_str_contains(line, RT_STR("\",\"digest\":"))) ||
        (starts_with(line, RT_STR("{\"checksum\":\"")) &&
         rt_str_contains(line, RT_STR("\",\"checksummed\":"))))
        return "the header is damaged or truncated";
    if (starts_with(line, RT_STR("\x1f\x8b")))
        return "this is compressed; pipe it in, as in `gzip -dc FILE | ruletrace import -`";
    if (starts_with(line, RT_STR("SQLite format 3")))
        return "this is a store; pipe a run in, as in `ruletrace export RUN --db FILE | ruletrace "
               "import -`";
    if (starts_with(line, RT_STR("[")))
        return "this is a JSON list, where each line must be one trace; `jq -c '.[]'` converts it";
    return NULL;
}

RT_MUST_USE static bool read_first_line(importer *self, rt_str line, rt_export_header *header)
{
    static const rt_origin real_play;
    rt_header_state state = rt_header_read(line, self->arena, header);
    if (state == RT_HEADER_OF_OTHER_FORMAT)
        return fail_at_line(self, "this export is in a format that this ruletrace does not know; "
                                  "is it from a newer one?");
    if (state == RT_HEADER_DAMAGED)
        return fail_at_line(self, "the header is damaged");
    if (state == RT_HEADER_CHANGED)
        return fail_at_line(self, "the header does not match its checksum: it has been changed or "
                                  "damaged; to rename a run, use --name");
    if ((self->has_header = state == RT_HEADER_SOUND))
        return true;
    *header = (rt_export_header){.run = {.name = name_from_path(self->arena, self->lines.path),
                                         .engine = "real play",
                                         .created = rt_clock_date(self->arena),
                                         .logged = true},
                                 .origin = &real_play};
    const char *wrong = wrong_kind_of_file(line);
    return !wrong || (check_mistakes(self, line) && fail_at_line(self, wrong));
}

/* Begins the run from the first line, and moves past that if it is a header. */
RT_MUST_USE static bool begin(importer *self, rt_destination to, rt_str *line)
{
    rt_export_header header;
    if (!line->at)
        return rt_bad_input(self->err, "%s: there are no traces in it", self->lines.path);
    if (!read_first_line(self, *line, &header) ||
        (self->has_header && !rt_lines_next(&self->lines, line, self->err)))
        return false;
    self->rules = (rt_line_rules){.logged = header.run.logged, .with_checksums = header.format > 1};
    self->checksums_due = header.checksummed;
    self->plan = header.run;
    self->plan.name = to.name ? to.name : header.run.name;
    self->plan.is_draft = true;
    return check_name(self) && (self->writer = rt_writer_begin(to.store, &self->plan, header.origin,
                                                               to.replace, self->err));
}

RT_MUST_USE static bool add_trace(importer *self, rt_str line)
{
    const rt_run *run = rt_writer_run(self->writer);
    rt_trace trace = {.scenario.number = rt_shard_first(run->shard) +
                                         run->sum.traces * rt_shard_stride(run->shard)};
    if (trace.scenario.number >= (self->has_header ? run->total : RT_MAX_SCENARIOS))
        return fail_at_line(self, self->has_header
                                      ? "more traces than the header says; a file holds one run"
                                      : "too many traces for one run");
    rt_arena_reset(&self->scratch);
    rt_json json = rt_json_reader(&self->scratch, line);
    rt_trace_line_read(&json, self->rules, &trace, &self->text);
    if (json.problem)
        return check_mistakes(self, line) &&
               fail_at_column(self, line, json.problem_offset, json.problem);
    self->checksums_due -= rt_trace_has_extras(&trace);
    rt_progress("importing", run->sum.traces, rt_shard_size(run->shard, run->total));
    return rt_writer_add(self->writer, &trace, self->err);
}

RT_MUST_USE static bool check_whole(importer *self)
{
    const rt_run *run = rt_writer_run(self->writer);
    int64_t due = rt_shard_size(run->shard, run->total);
    if (self->has_header && run->sum.traces < due)
        return fail_at_line(self, rt_format(self->arena,
                                            "it ends after %" PRId64 " of its %" PRId64
                                            " traces, so it is truncated",
                                            run->sum.traces, due));
    rt_duplicate duplicate;
    if (!rt_writer_find_duplicate(self->writer, &duplicate, self->err))
        return false;
    if (duplicate.found)
        return rt_bad_input(self->err,
                            "%s: traces %" PRId64 " and %" PRId64 ", counting from 0: "
                            "two traces have the same rule, entry and index",
                            self->lines.path, duplicate.first, duplicate.second);
    if (self->has_header && rt_run_digest(run->sum) != self->plan.digest)
        return rt_bad_input(
            self->err,
            "%s:1: the traces do not add up to the digest in the header: some have been changed",
            self->lines.path);
    return !self->rules.with_checksums || self->checksums_due == 0 ||
           rt_bad_input(
               self->err,
               "%s:1: %s traces have a checksum than the header says: some have been changed",
               self->lines.path, self->checksums_due > 0 ? "fewer" : "more");
}

bool rt_import(rt_input *input, const char *path, rt_destination to, rt_arena *arena,
               rt_run *stored, rt_error *err)
{
    importer self = {.lines = {.input = input, .path = path}, .arena = arena, .err = err};
    rt_str line;
    bool ok = rt_lines_next(&self.lines, &line, err) && begin(&self, to, &line);
    while (ok && line.at)
        ok = add_trace(&self, line) && rt_lines_next(&self.lines, &line, err);
    ok = rt_writer_conclude(self.writer, ok && check_whole(&self), stored, err);
    rt_lines_free(&self.lines);
    rt_arena_free(&self.scratch);
    rt_buf_free(&self.text);
    return ok;
}
