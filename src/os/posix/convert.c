/* iconv() does it all. */
#include "os/convert.h"

#include "os/posix/errors.h"

#include <iconv.h>

enum { MOST_GROWTH = 4 }; /* no character takes more bytes than this in any encoding of Unicode */

bool rt_convert(const char *from, const char *to, rt_str *bytes, rt_buf *out, rt_error *err)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return rt_error_errno(err, "this system cannot turn %s into %s", from, to);
    size_t room = MOST_GROWTH * bytes->len;
    char *next = (char *)bytes->at, *end = rt_buf_room(out, room);
    if (bytes->len)
        iconv(converter, &next, &bytes->len, &end, &room);
    bytes->at = next;
    out->len = (size_t)(end - out->at);
    iconv_close(converter);
    return true;
}
