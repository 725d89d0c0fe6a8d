/* Between our UTF-8 and the UTF-16 of Windows. This also includes <windows.h>, for the whole
 * folder. */
#ifndef RT_OS_WINDOWS_TEXT_H
#define RT_OS_WINDOWS_TEXT_H

#include "core/error.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Both results are NUL-terminated, and live in the arena. */
wchar_t *rt_wide(rt_arena *arena, rt_str text);
char *rt_narrow(rt_arena *arena, const wchar_t *text);

/* A path that lasts to the end of the expression, as in DeleteFileW(rt_native(path).at). It is
 * empty if it is too long for any file. */
typedef struct {
    wchar_t at[2048];
} rt_native_path;

rt_native_path rt_native(const char *path);

/* Writes all of the bytes, or leaves the cause for GetLastError(). A console gets them as UTF-16,
 * whatever its code page. */
RT_MUST_USE bool rt_handle_write(HANDLE handle, rt_str bytes);

/* Adds what GetLastError() says, so call it straight after the call that failed. Returns false. */
bool rt_error_windows(rt_error *err, const char *format, ...) RT_PRINTF(2, 3);

#endif
