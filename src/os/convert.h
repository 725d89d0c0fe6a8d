/* Text from one encoding to another. */
#ifndef RT_OS_CONVERT_H
#define RT_OS_CONVERT_H

#include "core/error.h"

/* Appends as much as is whole and well-formed, and removes that from `bytes`. The encodings have
 * their IANA names. It fails only if the system does not know one of them. */
RT_MUST_USE bool rt_convert(const char *from, const char *to, rt_str *bytes, rt_buf *out,
                            rt_error *err);

#endif
