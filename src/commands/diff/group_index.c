/* The file is made only when a first stretch ends, so a run that agrees throughout needs none. */
#include "commands/diff/group_index.h"

#include "os/files.h"

static void close_stretch(rt_group_index *index)
{
    if (index->open.count == 0 || index->is_lost)
        return;
    rt_error unwritable;
    if (!index->file)
        index->file = rt_file_temporary(&unwritable);
    index->is_lost = !index->file || fwrite(&index->open, sizeof index->open, 1, index->file) != 1;
}

void rt_group_index_add(rt_group_index *index, int64_t number, uint8_t group)
{
    rt_stretch *open = &index->open;
    if (open->group != group || number != open->first + open->count * index->stride) {
        close_stretch(index);
        *open = (rt_stretch){(int32_t)number, 0, group};
    }
    open->count++;
}

void rt_group_index_rewind(rt_group_index *index)
{
    close_stretch(index);
    index->open.count = 0;
    index->is_lost |= index->file && fseek(index->file, 0, SEEK_SET) != 0;
}

bool rt_group_index_next(rt_group_index *index, int64_t *number, uint8_t *group)
{
    rt_stretch *open = &index->open;
    if (index->is_lost || !index->file ||
        (open->count == 0 && fread(open, sizeof *open, 1, index->file) != 1))
        return false;
    *number = open->first;
    *group = (uint8_t)open->group;
    if (--open->count)
        open->first = (int32_t)(open->first + index->stride);
    return true;
}

void rt_group_index_free(rt_group_index *index)
{
    if (index->file)
        fclose(index->file);
}
