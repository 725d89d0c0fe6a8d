/* Turning errno into an error. */
#ifndef RT_OS_POSIX_ERRORS_H
#define RT_OS_POSIX_ERRORS_H

#include "core/error.h"

/* Sets a system error that ends with the text of errno. Returns false. */
bool rt_error_errno(rt_error *err, const char *format, ...) RT_PRINTF(2, 3);

#endif
