/* strtod() and printf() follow the locale, which a game that links the kit may have set. They
 * differ only in the decimal point, so we never pass one in, and skip whatever comes out. */
#include "core/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXPONENT_CLAMP = 100000000 };

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
} decimal_form;

static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    c |= 0x20;
    return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : 16;
}

bool rt_number_read_unsigned(rt_str digits, unsigned base, uint64_t *number)
{
    uint64_t sum = 0, most = UINT64_MAX / base;
    for (size_t i = 0; i < digits.len; i++) {
        unsigned digit = digit_value(digits.at[i]);
        if (digit >= base || sum > most || sum * base > UINT64_MAX - digit)
            return false;
        sum = sum * base + digit;
    }
    *number = sum;
    return digits.len > 0;
}

bool rt_number_read_hex64(rt_str digits, uint64_t *number)
{
    /* No branch on the kind of digit: they are random, and every seed passes through here. */
    uint64_t sum = 0;
    bool valid = digits.len == 16;
    for (size_t i = 0; valid && i < 16; i++) {
        unsigned c = (unsigned char)digits.at[i];
        valid = (c - '0' < 10) | ((c | 0x20) - 'a' < 6);
        sum = sum << 4 | (((c & 15) + 9 * (c >> 6)) & 15);
    }
    *number = sum;
    return valid;
}

void rt_number_hex64(uint64_t number, char digits[16])
{
    for (int i = 15; i >= 0; i--, number >>= 4)
        digits[i] = "0123456789abcdef"[number & 15];
}

static long read_exponent(const char *at, const char *end)
{
    bool negative = at < end && *at == '-';
    long exponent = 0;
    for (; at < end; at++)
        if (digit_value(*at) < 10 && exponent < EXPONENT_CLAMP)
            exponent = exponent * 10 + (*at - '0');
    return negative ? -exponent : exponent;
}

static bool whole_number(rt_str digits, long exponent, bool negative, int64_t *integer)
{
    uint64_t magnitude;
    if (exponent < 0 || !rt_number_read_unsigned(digits, 10, &magnitude))
        return false;
    for (; exponent > 0; exponent--, magnitude *= 10)
        if (magnitude > UINT64_MAX / 10)
            return false;
    if (magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *integer = negative ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
    return true;
}

rt_value *rt_number_read(rt_arena *arena, rt_str decimal)
{
    enum { EXPONENT_BYTES = 24 };
    const char *at = decimal.at, *end = at + decimal.len;
    char *digits = rt_arena_take(arena, decimal.len + EXPONENT_BYTES);
    bool negative = *at == '-', past_point = false;
    size_t len = 0;
    long exponent = 0;
    for (; at < end && (*at | 0x20) != 'e'; at++) {
        past_point |= *at == '.';
        if (digit_value(*at) >= 10)
            continue;
        exponent -= past_point;
        if (len || *at != '0')
            digits[len++] = *at;
    }
    if (at < end)
        exponent += read_exponent(at + 1, end);
    for (; len && digits[len - 1] == '0'; len--)
        exponent++;

    int64_t integer = 0;
    if (len == 0 || whole_number((rt_str){digits, len}, exponent, negative, &integer))
        return rt_value_int(arena, integer);
    snprintf(digits + len, EXPONENT_BYTES, "e%ld", exponent);
    double real = strtod(digits, NULL);
    return real > DBL_MAX ? NULL : rt_value_number(arena, negative ? -real : real);
}

void rt_number_write_any_int(rt_buf *out, int64_t integer)
{
    uint64_t magnitude = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    size_t len = 1 + (integer < 0);
    for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
        len++;
    char *start = rt_buf_room(out, len), *at = start + len;
    *start = '-';
    do {
        *--at = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    out->len += len;
}

static decimal_form rounded_to(double positive, int precision)
{
    char text[48];
    snprintf(text, sizeof text, "%.*e", precision - 1, positive);
    const char *mark = strrchr(text, 'e');
    decimal_form form = {0, (int)read_exponent(mark + 1, mark + strlen(mark)) - (precision - 1)};
    for (const char *at = text; at < mark; at++)
        if (digit_value(*at) < 10)
            form.digits = form.digits * 10 + digit_value(*at);
    return form;
}

static bool reads_back(decimal_form form, double positive)
{
    char text[48];
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)form.digits, form.exponent);
    return strtod(text, NULL) == positive;
}

/* Adds one decimal at a time, until the nearest such number is within half a gap between doubles.
 * That needs no more than 64 bits from 2^-9 to 2^52, where most numbers of a game are. */
static bool shortest_by_integers(double positive, decimal_form *form)
{
    enum { FRACTION_BITS = DBL_MANT_DIG - 1, BIAS = DBL_MAX_EXP - 1, MOST_SHIFT = 61 };
    const uint64_t leading_bit = (uint64_t)1 << FRACTION_BITS;
    uint64_t bits;
    memcpy(&bits, &positive, sizeof bits);
    int shift = BIAS + FRACTION_BITS - (int)(bits >> FRACTION_BITS);
    if (shift < 1 || shift > MOST_SHIFT)
        return false;
    /* `rest` and `gap` count in 2^-shift of the last digit. */
    uint64_t rest = leading_bit | bits % leading_bit, gap = 1, digits = 0;
    for (int exponent = 0;; exponent--, shift--, rest *= 5, gap *= 5) {
        uint64_t unit = (uint64_t)1 << shift;
        digits = digits * 10 + (rest >> shift);
        rest &= unit - 1;
        bool rounds_up = 2 * rest + digits % 2 > unit; /* a tie goes to the even digit */
        if (2 * (rounds_up ? unit - rest : rest) < gap) {
            *form = (decimal_form){digits + rounds_up, exponent};
            return true;
        }
    }
}

static decimal_form shortest(double positive)
{
    decimal_form form;
    if (shortest_by_integers(positive, &form))
        return form;
    /* A normal double keeps any 15 digits, so a shorter form shows there as trailing zeros. */
    for (int precision = positive < DBL_MIN ? 1 : 15; precision < 17; precision++) {
        form = rounded_to(positive, precision);
        if (reads_back(form, positive))
            return form;
        form.digits++; /* above a power of two the gap is wider, and the next one up may fit */
        if (reads_back(form, positive))
            return form;
    }
    return rounded_to(positive, 17);
}

rt_digits rt_number_digits(double finite)
{
    decimal_form form = shortest(finite < 0 ? -finite : finite);
    rt_digits count = {0, -form.exponent};
    for (; form.digits && form.digits % 10 == 0; form.digits /= 10)
        count.decimals--;
    for (; form.digits; form.digits /= 10)
        count.significant++;
    count.decimals = count.significant ? RT_MAX(count.decimals, 0) : 0;
    return count;
}

void rt_number_write_real(rt_buf *out, double finite)
{
    static const char zeros[] = "000000000000000000000";
    if (finite < 0)
        rt_buf_putc(out, '-');
    decimal_form form = shortest(finite < 0 ? -finite : finite);
    for (; form.digits && form.digits % 10 == 0; form.digits /= 10)
        form.exponent++;
    char text[24] = "", *digits = text + sizeof text - 1;
    do
        *--digits = (char)('0' + form.digits % 10);
    while (form.digits /= 10);
    int len = (int)strlen(digits), point = len + form.exponent;

    if (point > 21 || point <= -6) {
        rt_buf_printf(out, "%c%s%se%+d", digits[0], len > 1 ? "." : "", digits + 1, point - 1);
    } else if (point >= len) {
        rt_buf_printf(out, "%s%.*s", digits, point - len, zeros);
    } else if (point > 0) {
        rt_buf_add(out, (rt_str){digits, (size_t)point});
        rt_buf_putc(out, '.');
        rt_buf_puts(out, digits + point);
    } else {
        rt_buf_printf(out, "0.%.*s%s", -point, zeros, digits);
    }
}
