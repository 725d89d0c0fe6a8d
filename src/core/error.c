/* Errors are fixed buffers, so that nobody has to free one. Text that does not fit is cut. */
#include "core/error.h"

#include <stdio.h>

static void write_text(rt_error *err, const char *ending, const char *format, va_list arguments)
    RT_PRINTF(3, 0);

/* The arguments may point into the error itself. */
static void write_text(rt_error *err, const char *ending, const char *format, va_list arguments)
{
    rt_buf text = {0};
    rt_buf_vprintf(&text, format, arguments);
    rt_buf_puts(&text, ending);
    snprintf(err->text, sizeof err->text, "%s", rt_buf_cstr(&text));
    rt_buf_free(&text);
}

bool rt_error_set(rt_error *err, rt_error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_text(err, "", format, arguments);
    va_end(arguments);
    err->kind = kind;
    err->log_len = 0;
    return false;
}

bool rt_error_prefix(rt_error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_text(err, err->text, format, arguments);
    va_end(arguments);
    return false;
}

bool rt_error_attach_log(rt_error *err, rt_str log)
{
    err->log_len = RT_MIN(log.len, sizeof err->log);
    if (err->log_len)
        memcpy(err->log, log.at + log.len - err->log_len, err->log_len);
    return false;
}
