/* Files and paths. Every descriptor is closed on exec, so that no engine inherits one. */
#include "os/files.h"

#include "os/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool rt_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool rt_path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *rt_path_join(rt_arena *arena, const char *folder, const char *path)
{
    if (path[0] == '/' || folder[0] == '\0' || strcmp(folder, ".") == 0)
        return rt_format(arena, "%s", path);
    return rt_format(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}

const char *rt_path_folder(rt_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : rt_str_copy(arena, (rt_str){path, (size_t)(slash - path)}).at;
}

const char *rt_path_real(rt_arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    const char *copy = real ? rt_str_copy(arena, rt_str_of(real)).at : NULL;
    free(real);
    return copy;
}

const char *rt_path_relative(rt_arena *arena, const char *folder, const char *path)
{
    rt_words from = rt_words_split(arena, rt_str_of(folder), '/'), way = {0};
    rt_words to = rt_words_split(arena, rt_str_of(path), '/');
    size_t shared = 0;
    while (shared < from.count && shared < to.count && !strcmp(from.at[shared], to.at[shared]))
        shared++;
    for (size_t i = shared; i < from.count; i++)
        rt_words_add(arena, &way, "..");
    for (size_t i = shared; i < to.count; i++)
        rt_words_add(arena, &way, to.at[i]);
    return way.count ? rt_words_join(arena, way, "/") : ".";
}

bool rt_file_read(const char *path, size_t max_bytes, rt_buf *out, rt_error *err)
{
    enum { CHUNK_BYTES = 1 << 16 };
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return rt_error_errno(err, "%s", path);
    size_t start = out->len;
    ssize_t got;
    while ((got = read(fd, rt_buf_room(out, CHUNK_BYTES), CHUNK_BYTES)) > 0 &&
           (out->len += (size_t)got) - start <= max_bytes) {
    }
    if (got < 0)
        rt_error_errno(err, "%s", path);
    else if (got > 0)
        rt_error_set(err, RT_ERROR_INPUT, "%s: larger than the limit of %zu MiB; split it", path,
                     max_bytes >> 20);
    close(fd);
    return got == 0;
}

static int open_output(rt_output *output, const char *path)
{
    if (strcmp(path, "-") == 0)
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || strncmp(path, "/dev/std", 8) == 0))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);

    const char *target = exists ? rt_path_real(&output->arena, path) : NULL;
    output->path = target ? target : path; /* a link stays a link */
    output->draft = rt_format(&output->arena, "%s.%ld.part", output->path, (long)getpid());
    int fd = open(output->draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (fd >= 0 && exists)
        fchmod(fd, old.st_mode & 0777);
    return fd;
}

bool rt_output_open(rt_output *output, const char *path, rt_error *err)
{
    *output = (rt_output){.path = path};
    output->fd = open_output(output, path);
    if (output->fd >= 0)
        return true;
    rt_error_errno(err, "cannot write %s", path);
    rt_arena_free(&output->arena);
    return false;
}

bool rt_output_write(rt_output *output, rt_str bytes, rt_error *err)
{
    for (size_t done = 0; done < bytes.len;) {
        ssize_t written = write(output->fd, bytes.at + done, bytes.len - done);
        if (written < 0)
            return rt_error_errno(err, "cannot write %s",
                                  strcmp(output->path, "-") ? output->path : "the output");
        done += (size_t)written;
    }
    return true;
}

bool rt_output_close(rt_output *output, bool keep, rt_error *err)
{
    bool closed = close(output->fd) == 0;
    if (keep && (!closed || (output->draft && rename(output->draft, output->path) != 0)))
        keep = rt_error_errno(err, "cannot write %s", output->path);
    if (!keep && output->draft)
        unlink(output->draft);
    rt_arena_free(&output->arena);
    return keep;
}

bool rt_file_write(const char *path, rt_str bytes, rt_error *err)
{
    rt_output output;
    return rt_output_open(&output, path, err) &&
           rt_output_close(&output, rt_output_write(&output, bytes, err), err);
}

bool rt_folder_make(const char *path, rt_error *err)
{
    if (rt_path_is_folder(path))
        return true;
    rt_arena arena = {0};
    const char *above = rt_path_folder(&arena, path);
    bool ok = strcmp(above, path) == 0 || rt_folder_make(above, err);
    rt_arena_free(&arena);
    if (ok && mkdir(path, 0777) != 0 && !(errno == EEXIST && rt_path_is_folder(path)))
        return rt_error_errno(err, "cannot make the folder %s", path);
    return ok;
}

typedef struct {
    rt_arena *arena;
    bool (*wanted)(const char *name);
    rt_words *paths;
    rt_words visited; /* real paths, so that a link to a folder above does not loop */
} folder_search;

static bool search_folder(folder_search *search, const char *folder, rt_error *err)
{
    rt_str real = rt_str_of(rt_path_real(search->arena, folder));
    if (rt_words_have(search->visited, real))
        return true;
    rt_words_add_once(search->arena, &search->visited, real);

    DIR *listing = opendir(folder);
    if (!listing)
        return rt_error_errno(err, "%s", folder);
    rt_words names = {0};
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            rt_words_add(search->arena, &names, rt_format(search->arena, "%s", entry->d_name));
    closedir(listing);

    rt_words_sort(names);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = rt_path_join(search->arena, folder, names.at[i]);
        if (rt_path_is_folder(path)) {
            if (!search_folder(search, path, err))
                return false;
        } else if (search->wanted(names.at[i])) {
            rt_words_add(search->arena, search->paths, path);
        }
    }
    return true;
}

bool rt_folder_search(rt_arena *arena, const char *folder, bool (*wanted)(const char *name),
                      rt_words *paths, rt_error *err)
{
    return search_folder(&(folder_search){arena, wanted, paths, {0}}, folder, err);
}

const char *rt_folder_scratch(rt_arena *arena, rt_error *err)
{
    const char *base = getenv("TMPDIR");
    base = base && base[0] ? base : "/tmp";
    char *path = (char *)rt_path_join(arena, base, "ruletrace-XXXXXX");
    if (!mkdtemp(path)) {
        rt_error_errno(err, "cannot make a folder in %s", base);
        return NULL;
    }
    const char *real = rt_path_real(arena, path);
    return rt_process_remove_at_exit(real, err) ? real : NULL;
}
