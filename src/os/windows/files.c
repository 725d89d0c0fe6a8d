/* Files and paths. No handle is made inheritable, so no engine inherits one. */
#include "os/files.h"

#include "os/windows/children.h"

#include <io.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 16, SHARED = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
enum { MOST_TRIES = 100, PAUSE_MS = 20 };

struct rt_input {
    HANDLE handle;
    const char *name;
};

struct rt_output {
    HANDLE handle;
    const char *path, *draft; /* `draft` is NULL when writing directly */
    rt_arena arena;
};

static HANDLE open_file(const char *path, DWORD access, DWORD how, DWORD flags)
{
    return CreateFileW(rt_native(path).at, access, SHARED, NULL, how, flags, NULL);
}

/* For asking about a file or a folder, at the end of any links. */
static HANDLE open_entry(const char *path)
{
    return open_file(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

static bool read_status(const char *path, BY_HANDLE_FILE_INFORMATION *status)
{
    HANDLE handle = open_entry(path);
    bool ok = handle != INVALID_HANDLE_VALUE && GetFileInformationByHandle(handle, status);
    CloseHandle(handle);
    return ok;
}

static HANDLE copy_of_stream(DWORD stream)
{
    HANDLE self = GetCurrentProcess(), copy;
    return DuplicateHandle(self, GetStdHandle(stream), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)
               ? copy
               : INVALID_HANDLE_VALUE;
}

bool rt_path_exists(const char *path)
{
    BY_HANDLE_FILE_INFORMATION status;
    return read_status(path, &status);
}

bool rt_path_is_taken(const char *path)
{
    return GetFileAttributesW(rt_native(path).at) != INVALID_FILE_ATTRIBUTES;
}

bool rt_path_is_folder(const char *path)
{
    BY_HANDLE_FILE_INFORMATION status;
    return read_status(path, &status) && status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
}

bool rt_path_is_same_file(const char *a, const char *b)
{
    BY_HANDLE_FILE_INFORMATION one, other;
    return read_status(a, &one) && read_status(b, &other) &&
           one.dwVolumeSerialNumber == other.dwVolumeSerialNumber &&
           one.nFileIndexHigh == other.nFileIndexHigh && one.nFileIndexLow == other.nFileIndexLow;
}

int64_t rt_file_size(const char *path)
{
    BY_HANDLE_FILE_INFORMATION status;
    return read_status(path, &status) ? (int64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow
                                      : -1;
}

/* Windows gives \\?\C:\folder, or \\?\UNC\server\folder. */
const char *rt_path_real(rt_arena *arena, const char *path)
{
    rt_native_path real;
    HANDLE handle = open_entry(path);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD len = GetFinalPathNameByHandleW(handle, real.at, RT_COUNT(real.at), 0);
    CloseHandle(handle);
    if (len == 0 || len >= RT_COUNT(real.at))
        return NULL;
    char *text = rt_narrow(arena, real.at + wcslen(L"\\\\?\\"));
    for (char *slash = text; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return strncmp(text, "UNC/", 4) == 0 ? rt_format(arena, "/%s", text + 3) : text;
}

RT_MUST_USE static rt_input *input_of(HANDLE handle, const char *name, rt_error *err)
{
    if (handle == INVALID_HANDLE_VALUE) {
        rt_error_windows(err, "%s", name);
        return NULL;
    }
    rt_input *input = rt_alloc(1, sizeof *input);
    *input = (rt_input){handle, name};
    return input;
}

rt_input *rt_input_open(const char *path, rt_error *err)
{
    return input_of(open_file(path, GENERIC_READ, OPEN_EXISTING, 0), path, err);
}

rt_input *rt_input_open_standard(rt_error *err)
{
    return input_of(copy_of_stream(STD_INPUT_HANDLE), "standard input", err);
}

/* A read of no bytes from a pipe that is still open only passes on a write of none. */
bool rt_input_read(rt_input *input, rt_buf *into, rt_error *err)
{
    DWORD got = 0;
    do {
        if (!ReadFile(input->handle, rt_buf_room(into, CHUNK_BYTES), CHUNK_BYTES, &got, NULL))
            return GetLastError() == ERROR_BROKEN_PIPE || rt_error_windows(err, "%s", input->name);
    } while (got == 0 && PeekNamedPipe(input->handle, NULL, 0, NULL, NULL, NULL));
    into->len += got;
    return true;
}

void rt_input_close(rt_input *input)
{
    if (input)
        CloseHandle(input->handle);
    free(input);
}

static HANDLE open_output(rt_output *output, const char *path)
{
    if (strcmp(path, "-") == 0)
        return copy_of_stream(STD_OUTPUT_HANDLE);
    HANDLE old = open_file(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    bool is_new = old == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_NOT_FOUND;
    if (!is_new && (old == INVALID_HANDLE_VALUE || GetFileType(old) != FILE_TYPE_DISK))
        return old; /* a device, or a file that another program has locked, as Excel does */
    CloseHandle(old);

    const char *target = rt_path_real(&output->arena, path);
    output->path = target ? target : path; /* a link stays a link */
    output->draft = rt_format(&output->arena, "%s.%lu.part", output->path, GetCurrentProcessId());
    return open_file(output->draft, GENERIC_WRITE, CREATE_ALWAYS, 0);
}

static void free_output(rt_output *output, bool removes_draft)
{
    if (removes_draft && output->draft)
        DeleteFileW(rt_native(output->draft).at);
    rt_arena_free(&output->arena);
    free(output);
}

rt_output *rt_output_open(const char *path, rt_error *err)
{
    rt_output *output = rt_alloc(1, sizeof *output);
    output->path = path;
    output->handle = open_output(output, path);
    if (output->handle != INVALID_HANDLE_VALUE)
        return output;
    rt_error_windows(err, "cannot write %s", path);
    free_output(output, false);
    return NULL;
}

bool rt_output_write(rt_output *output, rt_str bytes, rt_error *err)
{
    return rt_handle_write(output->handle, bytes) ||
           rt_error_windows(err, "cannot write %s",
                            strcmp(output->path, "-") ? output->path : "the output");
}

/* It fails while either file is open, as a new one briefly is in a virus scanner or an indexer. */
static bool replace_file(const char *draft, const char *path)
{
    for (int tries = 1;; tries++) {
        if (MoveFileExW(rt_native(draft).at, rt_native(path).at, MOVEFILE_REPLACE_EXISTING))
            return true;
        if (tries == MOST_TRIES ||
            (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION))
            return false;
        Sleep(PAUSE_MS);
    }
}

bool rt_output_finish(rt_output *output, rt_error *err)
{
    bool ok = CloseHandle(output->handle) &&
              (!output->draft || replace_file(output->draft, output->path));
    if (!ok)
        rt_error_windows(err, "cannot write %s", output->path);
    free_output(output, !ok);
    return ok;
}

void rt_output_discard(rt_output *output)
{
    if (!output)
        return;
    CloseHandle(output->handle);
    free_output(output, true);
}

/* A name in the user's own folder for temporary files, which nothing is likely to have. */
static const char *temporary_name(rt_arena *arena)
{
    rt_native_path folder = {0};
    LARGE_INTEGER now;
    GetTempPathW(RT_COUNT(folder.at), folder.at);
    QueryPerformanceCounter(&now);
    return rt_format(arena, "%sruletrace-%lx-%lx", rt_narrow(arena, folder.at),
                     GetCurrentProcessId(), now.LowPart);
}

FILE *rt_file_temporary(rt_error *err)
{
    rt_arena arena = {0};
    HANDLE handle = open_file(temporary_name(&arena), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
    FILE *file = handle == INVALID_HANDLE_VALUE
                     ? NULL
                     : _fdopen(_open_osfhandle((intptr_t)handle, 0), "w+b");
    if (!file)
        rt_error_windows(err, "cannot make a temporary file");
    rt_arena_free(&arena);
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
    return ok && (CreateDirectoryW(rt_native(path).at, NULL) ||
                  (GetLastError() == ERROR_ALREADY_EXISTS && rt_path_is_folder(path)) ||
                  rt_error_windows(err, "cannot make the folder %s", path));
}

bool rt_folder_list(rt_arena *arena, const char *folder, rt_words *names, rt_error *err)
{
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(rt_native(rt_path_join(arena, folder, "*")).at, &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return rt_error_windows(err, "%s", folder);
    do {
        if (entry.cFileName[0] != L'.')
            rt_words_add(arena, names, rt_narrow(arena, entry.cFileName));
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return true;
}

const char *rt_folder_scratch(rt_arena *arena, rt_error *err)
{
    const char *path = temporary_name(arena);
    const char *real =
        CreateDirectoryW(rt_native(path).at, NULL) ? rt_path_real(arena, path) : NULL;
    if (real)
        rt_children_remove_at_exit(real);
    else
        rt_error_windows(err, "cannot make the folder %s", path);
    return real;
}
