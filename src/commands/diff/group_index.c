/* The file is made only when a first stretch ends, so a run that agrees throughout needs none. */
#include "commands/diff/group_index.h"

#include "os/files.h"

static void close_stretch(rt_group_index *ledger)
{
    if (ledger->open.count == 0 || ledger->lost)
        return;
    rt_error unwritable;
    if (!ledger->file)
        ledger->file = rt_file_temporary(&unwritable);
    ledger->lost =
        !ledger->file || fwrite(&ledger->open, sizeof ledger->open, 1, ledger->file) != 1;
}

void rt_group_index_add(rt_group_index *ledger, int64_t number, uint8_t group)
{
    rt_stretch *open = &ledger->open;
    if (open->group != group || number != open->first + open->count * ledger->stride) {
        close_stretch(ledger);
        *open = (rt_stretch){(int32_t)number, 0, group};
    }
    open->count++;
}

bool rt_group_index_rewind(rt_group_index *ledger)
{
    close_stretch(ledger);
    ledger->open.count = 0;
    return !ledger->lost && ledger->file && fseek(ledger->file, 0, SEEK_SET) == 0;
}

bool rt_group_index_next(rt_group_index *ledger, int64_t *number, uint8_t *group)
{
    rt_stretch *open = &ledger->open;
    if (open->count == 0 && fread(open, sizeof *open, 1, ledger->file) != 1)
        return false;
    *number = open->first;
    *group = (uint8_t)open->group;
    if (--open->count)
        open->first = (int32_t)(open->first + ledger->stride);
    return true;
}

void rt_group_index_free(rt_group_index *ledger)
{
    if (ledger->file)
        fclose(ledger->file);
}
