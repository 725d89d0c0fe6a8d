/* Text files as people save them: UTF-8 or UTF-16, with or without a byte-order mark. */
#ifndef RT_INPUT_ENCODING_H
#define RT_INPUT_ENCODING_H

#include "core/error.h"

typedef struct {
    enum { RT_UTF8, RT_UTF16_LITTLE, RT_UTF16_BIG } form;
    bool has_mark;
} rt_encoding;

/* Tells the encoding from the first bytes, and returns the length of its mark. */
size_t rt_encoding_detect(rt_str bytes, rt_encoding *encoding);

/* Appends as much as is whole and well-formed, as UTF-8, and removes that from `bytes`. */
RT_MUST_USE bool rt_encoding_decode_part(rt_encoding encoding, rt_str *bytes, rt_buf *text,
                                         rt_error *err);

/* Appends the text as UTF-8 with no mark, or on failure what there is of it. `path` is for the
 * error. */
RT_MUST_USE bool rt_encoding_decode(const char *path, rt_str bytes, rt_encoding *encoding,
                                    rt_buf *text, rt_error *err);

/* The reverse, so that a file can be rewritten as it was saved. */
void rt_encoding_encode(rt_encoding encoding, rt_str text, rt_buf *bytes);

/* An input error, "PATH:LINE:COLUMN: CAUSE", for a byte offset in the text. Returns false. */
bool rt_encoding_fail(const char *path, rt_str text, size_t offset, const char *cause,
                      rt_error *err);

#endif
