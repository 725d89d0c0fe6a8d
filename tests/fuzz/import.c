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
        rt_sql_script(store, "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY", &err);
    int fd = memfd_create("lines", 0);
    bool written = pwrite(fd, data, size, 0) == (ssize_t)size;
    assert(store && written);

    rt_arena arena = {0};
    rt_doc result = rt_doc_new(&arena);
    const char *name = "fuzz";
    if (rt_import(fd, name, (rt_destination){store, name, true}, result, &err)) {
        bool verified = rt_verify(store, (rt_words){&name, 1}, result, &err);
        assert(verified && rt_get_bool(result.value, "ok"));
    }
    close(fd);
    rt_arena_free(&arena);
    return 0;
}
