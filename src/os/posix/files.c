/* Files and paths. Every descriptor is closed on exec, so that no engine inherits one. */
#include "os/files.h"

#include "os/posix/children.h"
#include "os/posix/errors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16 };

struct rt_input {
    int fd;
    const char *name;
};

struct rt_output {
    int fd;
    const char *path, *draft; /* `draft` is NULL when writing directly */
    rt_arena arena;
};

bool rt_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool rt_path_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool rt_path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool rt_path_is_same_file(const char *a, const char *b)
{
    struct stat one, other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

int64_t rt_file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

const char *rt_path_real(rt_arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    const char *copy = real ? rt_str_copy(arena, rt_str_of(real)).at : NULL;
    free(real);
    return copy;
}

RT_MUST_USE static rt_input *input_of(int fd, const char *name, rt_error *err)
{
    if (fd < 0) {
        rt_error_errno(err, "%s", name);
        return NULL;
    }
    rt_input *input = rt_alloc(1, sizeof *input);
    *input = (rt_input){fd, name};
    return input;
}

rt_input *rt_input_open(const char *path, rt_error *err)
{
    return input_of(open(path, O_RDONLY | O_CLOEXEC), path, err);
}

rt_input *rt_input_open_standard(rt_error *err)
{
    return input_of(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input", err);
}

bool rt_input_read(rt_input *input, rt_buf *into, rt_error *err)
{
    ssize_t got = read(input->fd, rt_buf_room(into, CHUNK_BYTES), CHUNK_BYTES);
    if (got < 0)
        return rt_error_errno(err, "%s", input->name);
    into->len += (size_t)got;
    return true;
}

void rt_input_close(rt_input *input)
{
    if (input)
        close(input->fd);
    free(input);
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

static void free_output(rt_output *output)
{
    rt_arena_free(&output->arena);
    free(output);
}

rt_output *rt_output_open(const char *path, rt_error *err)
{
    rt_output *output = rt_alloc(1, sizeof *output);
    output->path = path;
    output->fd = open_output(output, path);
    if (output->fd >= 0)
        return output;
    rt_error_errno(err, "cannot write %s", path);
    free_output(output);
    return NULL;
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

bool rt_output_finish(rt_output *output, rt_error *err)
{
    bool ok =
        close(output->fd) == 0 && (!output->draft || rename(output->draft, output->path) == 0);
    if (!ok)
        rt_error_errno(err, "cannot write %s", output->path);
    if (!ok && output->draft)
        unlink(output->draft);
    free_output(output);
    return ok;
}

void rt_output_discard(rt_output *output)
{
    if (!output)
        return;
    close(output->fd);
    if (output->draft)
        unlink(output->draft);
    free_output(output);
}

FILE *rt_file_temporary(rt_error *err)
{
    FILE *file = tmpfile();
    if (file)
        fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
    else
        rt_error_errno(err, "cannot make a temporary file");
    return file;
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

bool rt_folder_list(rt_arena *arena, const char *folder, rt_words *names, rt_error *err)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return rt_error_errno(err, "%s", folder);
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            rt_words_add(arena, names, rt_format(arena, "%s", entry->d_name));
    closedir(listing);
    return true;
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
    return rt_children_remove_at_exit(real, err) ? real : NULL;
}
