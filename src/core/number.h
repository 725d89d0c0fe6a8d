/* Numbers as text, the same in every locale. */
#ifndef RT_CORE_NUMBER_H
#define RT_CORE_NUMBER_H

#include "core/value.h"

/* Reads a well-formed decimal: a sign, digits, a point and an exponent, each but the digits
 * optional. A whole number that fits 64 bits is exact. NULL if it is too large for a double. */
rt_value *rt_number_read(rt_arena *arena, rt_str decimal);

/* Digits alone, in base 10 or below, or 16. False on anything else, and on overflow. */
bool rt_number_read_unsigned(rt_str digits, unsigned base, uint64_t *number);

/* Exactly 16 hex digits: how seeds and digests are written. */
bool rt_number_read_hex64(rt_str digits, uint64_t *number);
void rt_number_hex64(uint64_t number, char digits[16]);

void rt_number_write_any_int(rt_buf *out, int64_t integer);

static inline void rt_number_write_int(rt_buf *out, int64_t integer)
{
    if (integer < 0 || integer >= 100) {
        rt_number_write_any_int(out, integer);
        return;
    }
    char *digits =
        rt_buf_room(out, 2); /* most are so small, and this has no branch to mispredict */
    size_t len = out->len, tens = (unsigned)integer / 10, has_tens = tens > 0;
    digits[0] = (char)('0' + tens);
    digits[has_tens] = (char)('0' + (size_t)integer - 10 * tens);
    out->len = len + 1 + has_tens;
}

/* The shortest text that reads back the same, laid out as RFC 8785 has it. */
void rt_number_write_real(rt_buf *out, double finite);

/* How many digits that text has, were it written with no exponent. */
typedef struct {
    int significant, decimals;
} rt_digits;

rt_digits rt_number_digits(double finite);

#endif
