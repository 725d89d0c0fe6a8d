/* Any text is a patch or is refused with its place, and any file in one can be outlined. */
#include "fuzz.h"

#include "code/comments.h"
#include "code/outline.h"
#include "code/patch.h"

enum { MOST_LINES = 10000 }; /* a hunk may start anywhere, which only makes a run slow */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rt_arena arena = {0};
    rt_error err;
    rt_patch patch = {0};
    if (!rt_patch_parse(&arena, "fuzz", fuzz_text(data, size), &patch, &err))
        assert(strncmp(err.text, "fuzz:", 5) == 0);
    RT_FOR_EACH (rt_patched_file, file, patch) {
        const char *name = rt_patched_name(file);
        if (file->text[RT_AFTER].count > MOST_LINES)
            continue;
        const rt_outline outline =
            rt_outline_of(&arena, name, rt_strip_comments(&arena, name, file->text[RT_AFTER]));
        RT_FOR_EACH (rt_edited_run, run, file->runs)
            rt_outline_place(&arena, &outline, run->lines[RT_AFTER].first);
    }
    rt_arena_free(&arena);
    return 0;
}
