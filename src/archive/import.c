/* A file that starts with a header is an export, and must add up to the digest in it. One that does
 * not holds traces from real play. */
#include "archive/archive.h"

#include "archive/lines.h"
#include "archive/trace_line.h"
#include "core/number.h"
#include "core/progress.h"
#include "os/clock.h"
#include "store/writer.h"

#include <inttypes.h>

typedef struct {
    rt_lines lines;
    rt_arena *arena;
    rt_arena scratch;
    rt_buf text;
    const rt_value *header; /* or NULL */
    rt_run plan;
    rt_writer *writer;
    rt_error *err;
} importer;

static bool fail_at_line(importer *self, const char *cause)
{
    return rt_bad_input(self->err, "%s:%" PRId64 ": %s", self->lines.path, self->lines.number,
                        cause);
}

static const char *text_of(const importer *self, const char *key)
{
    return rt_str_copy(self->arena, rt_get_str(self->header, key)).at;
}

static bool read_header(importer *self)
{
    const rt_value *header = self->header;
    rt_run *plan = &self->plan;
    if (rt_get_int(header, "ruletrace") != RT_EXPORT_FORMAT)
        return fail_at_line(self, "this export is in a format that this ruletrace does not know; "
                                  "is it from a newer one?");
    *plan = (rt_run){.name = text_of(self, "name"),
                     .engine = text_of(self, "engine"),
                     .created = text_of(self, "created"),
                     .logged = rt_get_bool(header, "logged"),
                     .total = rt_get_int(header, "total")};
    bool whole =
        rt_number_read_hex64(rt_get_str(header, "digest"), &plan->digest) && plan->total > 0 &&
        plan->total <= RT_MAX_SCENARIOS &&
        (!rt_get(header, "shard") || rt_shard_read(rt_get_str(header, "shard"), &plan->shard)) &&
        rt_get_int(header, "traces") == rt_shard_size(plan->shard, plan->total) &&
        rt_value_is(rt_get(header, "origin"), RT_MAP);
    return whole || fail_at_line(self, "the header is damaged");
}

static const char *name_from_path(rt_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path,
               *dot = strrchr(name, '.');
    return dot && dot > name ? rt_str_copy(arena, (rt_str){name, (size_t)(dot - name)}).at
                             : "imported";
}

/* A name that a file gives must be one that could be typed to use the run. */
static bool check_name(importer *self)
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
    if (starts_with(line, RT_STR("{\"created\":\"")) &&
        rt_str_contains(line, RT_STR("\",\"digest\":")))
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

/* Begins the run from the first line, and moves past that if it is a header. */
static bool begin(importer *self, rt_destination to, rt_str *line)
{
    if (!line->at)
        return rt_bad_input(self->err, "%s: there are no traces in it", self->lines.path);
    const rt_value *first = rt_str_contains(*line, RT_STR("\"ruletrace\""))
                                ? rt_json_parse(self->arena, rt_str_copy(self->arena, *line))
                                : NULL;
    self->header = rt_get(first, "ruletrace") ? first : NULL;
    const char *wrong = self->header ? NULL : wrong_kind_of_file(*line);
    if (wrong)
        return fail_at_line(self, wrong);
    self->plan = (rt_run){.name = name_from_path(self->arena, self->lines.path),
                          .engine = "real play",
                          .created = rt_clock_date(self->arena),
                          .logged = true};
    if (self->header && (!read_header(self) || !rt_lines_next(&self->lines, line, self->err)))
        return false;
    self->plan.name = to.name ? to.name : self->plan.name;
    self->plan.is_draft = true;
    if (!check_name(self))
        return false;
    const rt_value *origin =
        self->header ? rt_get(self->header, "origin") : rt_value_new(self->arena, RT_MAP);
    return (self->writer = rt_writer_begin(to.store, &self->plan, origin, to.replace, self->err)) !=
           NULL;
}

static bool add_trace(importer *self, rt_str line)
{
    const rt_run *run = rt_writer_run(self->writer);
    rt_trace trace = {.scenario.number = rt_shard_first(run->shard) +
                                         run->sum.traces * rt_shard_stride(run->shard)};
    if (trace.scenario.number >= (self->header ? run->total : RT_MAX_SCENARIOS))
        return fail_at_line(self, self->header
                                      ? "more traces than the header says; a file holds one run"
                                      : "too many traces for one run");
    rt_arena_reset(&self->scratch);
    rt_json json = rt_json_reader(&self->scratch, line);
    rt_trace_line_read(&json, &trace, &self->text);
    if (json.problem) {
        size_t column = 1;
        for (size_t i = 0; i < json.problem_offset; i++)
            column += !rt_utf8_is_tail(line.at[i]);
        return rt_bad_input(self->err, "%s:%" PRId64 ":%zu: %s", self->lines.path,
                            self->lines.number, column, json.problem);
    }
    rt_progress("importing", run->sum.traces, rt_shard_size(run->shard, run->total));
    return rt_writer_add(self->writer, &trace, self->err);
}

static bool check_whole(importer *self)
{
    const rt_run *run = rt_writer_run(self->writer);
    int64_t due = rt_shard_size(run->shard, run->total), twins[2];
    if (self->header && run->sum.traces < due)
        return fail_at_line(self, rt_format(self->arena,
                                            "it ends after %" PRId64 " of its %" PRId64
                                            " traces, so it is truncated",
                                            run->sum.traces, due));
    if (!rt_writer_check_identities(self->writer, twins, self->err))
        return twins[0] >= 0 &&
               rt_error_prefix(self->err,
                               "%s: traces %" PRId64 " and %" PRId64 ", counting from 0: ",
                               self->lines.path, twins[0], twins[1]);
    return !self->header || rt_run_digest(run->sum) == self->plan.digest ||
           rt_bad_input(
               self->err,
               "%s:1: the traces do not add up to the digest in the header: some have been changed",
               self->lines.path);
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
