/* An import is refused, or else the run that it makes passes verify. */
#include "fuzz.h"

#include "archive/archive.h"
#include "store/sql.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static rt_store *store;
    rt_error err;
    if (!store && (store = rt_store_open("fuzz.db", RT_STORE_CREATE, &err)))
        sqlite3_exec(store->db, "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY", NULL,
                     NULL, NULL);
    int fd = memfd_create("lines", 0);
    bool written = pwrite(fd, data, size, 0) == (ssize_t)size;
    assert(store && written);

    rt_arena arena = {0};
    rt_run run;
    rt_verification result;
    const char *name = "fuzz";
    rt_input *input = rt_input_open(rt_format(&arena, "/proc/self/fd/%d", fd), &err);
    assert(input);
    if (rt_import(input, name, (rt_destination){store, name, true}, &arena, &run, &err)) {
        bool verified = rt_verify(store, (rt_words){&name, 1}, &arena, &result, &err);
        assert(verified && result.damage.count == 0);
    }
    rt_input_close(input);
    close(fd);
    rt_arena_free(&arena);
    return 0;
}
