/* Every line is canonical, and a trace's line has nothing that depends on its place in the run or
 * on when it was made. So exporting again after a change touches only the lines that changed. */
#include "archive/archive.h"

#include "archive/header.h"
#include "archive/trace_line.h"
#include "os/files.h"
#include "store/reader.h"

enum { FLUSH_BYTES = 1 << 18 };

typedef struct {
    rt_output *output;
    rt_buf text;
} exporter;

RT_MUST_USE static bool flush(exporter *self, rt_error *err)
{
    bool ok = rt_output_write(self->output, rt_buf_str(&self->text), err);
    self->text.len = 0;
    return ok;
}

RT_MUST_USE static bool write_trace(void *context, const rt_stored *stored, rt_error *err)
{
    exporter *self = context;
    rt_trace_line_write(&self->text, &stored->trace, stored->digest);
    return self->text.len < FLUSH_BYTES || flush(self, err);
}

RT_MUST_USE static bool write_header(exporter *self, rt_store *store, const rt_run *run,
                                     rt_error *err)
{
    rt_arena arena = {0};
    rt_export_header header = {.format = RT_EXPORT_FORMAT,
                               .run = *run,
                               .origin = rt_store_origin(store, &arena, run, err)};
    bool ok = header.origin && rt_store_count_extras(store, run, &header.checksummed, err);
    if (ok)
        rt_header_write(&self->text, &header, &arena);
    rt_arena_free(&arena);
    return ok;
}

bool rt_export(rt_store *store, const rt_run *run, const char *path, rt_error *err)
{
    exporter self = {0};
    if ((run->status != RT_RUN_SHARD && !rt_run_require_complete(run, err)) ||
        !(self.output = rt_output_open(path, err)))
        return false;
    rt_reader *reader = rt_reader_open(store, run);
    bool ok = write_header(&self, store, run, err) &&
              rt_reader_each(reader, "exporting", write_trace, &self, err) && flush(&self, err);
    rt_reader_close(reader);
    rt_buf_free(&self.text);
    if (ok)
        return rt_output_finish(self.output, err);
    rt_output_discard(self.output);
    return false;
}
