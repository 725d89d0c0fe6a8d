/* The C library's copy is in the local code page, and so cannot hold every name of a folder. */
#include "os/windows/environment.h"

#include "os/system.h"

#include <stdlib.h>

static rt_words ours;

void rt_environment_setup(rt_arena *arena)
{
    wchar_t *block = GetEnvironmentStringsW();
    for (const wchar_t *entry = block; entry && *entry; entry += wcslen(entry) + 1)
        rt_words_add(arena, &ours, rt_narrow(arena, entry));
    FreeEnvironmentStringsW(block);
}

/* A name may start with "=", as do those in which cmd.exe keeps the folder of each drive. */
static size_t name_length(const char *entry)
{
    return *entry ? 1 + strcspn(entry + 1, "=") : 0;
}

/* The last entry with the same name as `named`, or NULL. */
static const char *find_entry(rt_words entries, const char *named)
{
    size_t len = name_length(named);
    for (size_t i = entries.count; i-- > 0;)
        if (name_length(entries.at[i]) == len && _strnicmp(entries.at[i], named, len) == 0)
            return entries.at[i];
    return NULL;
}

const char *rt_environment_after(rt_words changes, const char *name)
{
    const char *changed = find_entry(changes, name),
               *entry = changed ? changed : find_entry(ours, name);
    return entry && entry[strlen(name)] ? entry + strlen(name) + 1 : NULL;
}

const char *rt_environment(const char *name)
{
    return rt_environment_after((rt_words){0}, name);
}

static int by_name(const void *a, const void *b)
{
    return _stricmp(*(const char *const *)a, *(const char *const *)b);
}

wchar_t *rt_environment_block(rt_arena *arena, rt_words changes)
{
    rt_words entries = {0};
    for (size_t i = 0; i < ours.count; i++)
        if (!find_entry(changes, ours.at[i]))
            rt_words_add(arena, &entries, ours.at[i]);
    for (size_t i = 0; i < changes.count; i++)
        if (strchr(changes.at[i], '=') && find_entry(changes, changes.at[i]) == changes.at[i])
            rt_words_add(arena, &entries, changes.at[i]);
    qsort(entries.at, entries.count, sizeof *entries.at, by_name);
    rt_buf block = {0};
    for (size_t i = 0; i < entries.count; i++)
        rt_buf_add(&block, (rt_str){entries.at[i], strlen(entries.at[i]) + 1});
    rt_buf_putc(&block, '\0');
    return rt_wide(arena, rt_buf_finish(&block, arena));
}
