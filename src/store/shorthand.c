/* Each control character stands for three bytes. */
#include "store/shorthand.h"

enum { LONGHAND_BYTES = 3, NEXT_LINE = 1, BEFORE_MINUS = 2, AFTER_DIGIT = 11, BEFORE_DIGIT = 21 };

/* clang-format off */
static const char longhands[' '][LONGHAND_BYTES + 1] = {
    [NEXT_LINE] = "]\n[",
    [BEFORE_MINUS] = "\",-",
    [AFTER_DIGIT] = "0,\"", "1,\"", "2,\"", "3,\"", "4,\"", "5,\"", "6,\"", "7,\"", "8,\"", "9,\"",
    [BEFORE_DIGIT] = "\",0", "\",1", "\",2", "\",3", "\",4", "\",5", "\",6", "\",7", "\",8", "\",9",
};
/* clang-format on */

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The character for the three bytes here, or 0. */
static int shorthand_of(const char *at)
{
    if (at[1] != ',')
        return at[1] == '\n' && at[0] == ']' && at[2] == '[' ? NEXT_LINE : 0;
    if (at[0] == '"')
        return is_digit(at[2]) ? BEFORE_DIGIT + at[2] - '0' : at[2] == '-' ? BEFORE_MINUS : 0;
    return is_digit(at[0]) && at[2] == '"' ? AFTER_DIGIT + at[0] - '0' : 0;
}

void rt_shorthand_write(rt_buf *out, rt_str lines)
{
    char *to = rt_buf_room(out, lines.len);
    for (size_t at = 0; at < lines.len;) {
        int shorthand = lines.len - at >= LONGHAND_BYTES ? shorthand_of(lines.at + at) : 0;
        *to++ = (char)(shorthand ? shorthand : lines.at[at]);
        at += shorthand ? LONGHAND_BYTES : 1;
    }
    out->len = (size_t)(to - out->at);
}

/* Which bytes are control characters cannot be foreseen, so the loop has no branch. */
void rt_shorthand_expand(rt_buf *out, rt_str shorthand)
{
    char *to = rt_buf_room(out, shorthand.len * LONGHAND_BYTES + 1);
    for (size_t at = 0; at < shorthand.len; at++) {
        unsigned char c = (unsigned char)shorthand.at[at];
        const char *longhand = longhands[(size_t)c * (c < ' ')];
        size_t is_plain = !*longhand;
        memcpy(to, longhand, sizeof *longhands);
        *to = (char)(*longhand | c * (int)is_plain);
        to += LONGHAND_BYTES - (LONGHAND_BYTES - 1) * is_plain;
    }
    out->len = (size_t)(to - out->at);
}
