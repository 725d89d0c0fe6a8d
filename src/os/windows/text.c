/* Windows does all the converting. */
#include "os/windows/text.h"

#include "os/convert.h"

enum { CONSOLE_CHUNK_UNITS = 8192 };

wchar_t *rt_wide(rt_arena *arena, rt_str text)
{
    wchar_t *wide = RT_NEW(arena, wchar_t, text.len + 1);
    MultiByteToWideChar(CP_UTF8, 0, text.at, (int)text.len, wide, (int)text.len);
    return wide;
}

char *rt_narrow(rt_arena *arena, const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = RT_NEW(arena, char, (size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

rt_native_path rt_native(const char *path)
{
    rt_native_path native;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, native.at, RT_COUNT(native.at)))
        native.at[0] = L'\0';
    for (wchar_t *slash = native.at; (slash = wcschr(slash, L'/'));)
        *slash = L'\\';
    return native;
}

static bool write_to_console(HANDLE console, rt_str bytes)
{
    rt_arena arena = {0};
    const wchar_t *at = rt_wide(&arena, bytes), *end = at + wcslen(at);
    for (DWORD written; at < end; at += written) {
        DWORD count = (DWORD)RT_MIN(end - at, CONSOLE_CHUNK_UNITS);
        if (!WriteConsoleW(console, at, count + IS_HIGH_SURROGATE(at[count - 1]), &written, NULL))
            break;
    }
    bool ok = at >= end;
    rt_arena_free(&arena);
    return ok;
}

bool rt_handle_write(HANDLE handle, rt_str bytes)
{
    DWORD mode, written;
    if (GetConsoleMode(handle, &mode))
        return write_to_console(handle, bytes);
    for (size_t done = 0; done < bytes.len; done += written)
        if (!WriteFile(handle, bytes.at + done, (DWORD)RT_MIN(bytes.len - done, 1 << 20), &written,
                       NULL))
            return false;
    return true;
}

bool rt_error_windows(rt_error *err, const char *format, ...)
{
    DWORD code = GetLastError();
    wchar_t cause[512];
    DWORD len = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                               code, 0, cause, RT_COUNT(cause), NULL);
    while (len && wcschr(L".\r\n ", cause[len - 1]))
        len--;
    cause[len] = L'\0';

    rt_arena arena = {0};
    rt_buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    rt_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    rt_error_set(err, RT_ERROR_SYSTEM, "%s: %s", rt_buf_cstr(&text),
                 len ? rt_narrow(&arena, cause) : rt_format(&arena, "error %lu", code));
    rt_buf_free(&text);
    rt_arena_free(&arena);
    return false;
}

static void swap_bytes(wchar_t *units, size_t count)
{
    for (size_t i = 0; i < count; i++)
        units[i] = (wchar_t)(units[i] << 8 | units[i] >> 8);
}

/* Windows converts all or nothing, so it is given only the part that is well-formed. */
static size_t decode(rt_str bytes, bool is_big, rt_buf *out, rt_arena *scratch)
{
    size_t count = bytes.len / 2, whole = 0;
    wchar_t *units = memcpy(RT_NEW(scratch, wchar_t, count + 1), bytes.at, 2 * count);
    swap_bytes(units, is_big ? count : 0);
    while (whole < count && !IS_LOW_SURROGATE(units[whole]) &&
           (!IS_HIGH_SURROGATE(units[whole]) || IS_LOW_SURROGATE(units[whole + 1])))
        whole += IS_HIGH_SURROGATE(units[whole]) ? 2 : 1;
    char *room = rt_buf_room(out, 3 * whole);
    out->len += (size_t)WideCharToMultiByte(CP_UTF8, 0, units, (int)whole, room, (int)(3 * whole),
                                            NULL, NULL);
    return 2 * whole;
}

static size_t encode(rt_str text, bool is_big, rt_buf *out, rt_arena *scratch)
{
    size_t whole = rt_utf8_valid_length(text);
    wchar_t *units = RT_NEW(scratch, wchar_t, whole + 1);
    size_t count = (size_t)MultiByteToWideChar(CP_UTF8, 0, text.at, (int)whole, units, (int)whole);
    swap_bytes(units, is_big ? count : 0);
    rt_buf_add(out, (rt_str){(const char *)units, 2 * count});
    return whole;
}

bool rt_convert(const char *from, const char *to, rt_str *bytes, rt_buf *out, rt_error *err)
{
    bool encodes = strcmp(from, "UTF-8") == 0;
    const char *other = encodes ? to : from;
    if (strncmp(other, "UTF-16", strlen("UTF-16")) != 0)
        return rt_error_set(err, RT_ERROR_SYSTEM, "this system cannot turn %s into %s", from, to);
    if (bytes->len == 0)
        return true;
    rt_arena scratch = {0};
    size_t taken =
        (encodes ? encode : decode)(*bytes, strcmp(other, "UTF-16BE") == 0, out, &scratch);
    *bytes = (rt_str){bytes->at + taken, bytes->len - taken};
    rt_arena_free(&scratch);
    return true;
}
