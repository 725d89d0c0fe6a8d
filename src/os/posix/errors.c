/* Call this straight after the call that failed, while errno still tells why. */
#include "os/posix/errors.h"

#include <errno.h>

bool rt_error_errno(rt_error *err, const char *format, ...)
{
    int cause = errno;
    rt_buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    rt_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    rt_error_set(err, RT_ERROR_SYSTEM, "%s: %s", rt_buf_cstr(&text), strerror(cause));
    rt_buf_free(&text);
    return false;
}
