/* Schoolbook arithmetic. Sums of odds mostly share a denominator, so reducing, which is the slow
 * part, is left until a fraction is shown or compared. */
#include "core/fraction.h"

#include "core/number.h"

#include <math.h>

enum { LIMBS = RT_MAX_FRACTION_BITS / 32 };

static void trim(rt_natural *n)
{
    while (n->count && n->limbs[n->count - 1] == 0)
        n->count--;
}

static rt_natural natural(uint64_t value)
{
    rt_natural n = {2, {(uint32_t)value, (uint32_t)(value >> 32)}};
    trim(&n);
    return n;
}

static uint32_t limb(const rt_natural *n, size_t at)
{
    return at < n->count ? n->limbs[at] : 0;
}

static int compare(const rt_natural *a, const rt_natural *b)
{
    for (size_t i = RT_MAX(a->count, b->count); i-- > 0;)
        if (limb(a, i) != limb(b, i))
            return limb(a, i) < limb(b, i) ? -1 : 1;
    return 0;
}

static bool add(rt_natural *sum, const rt_natural *term)
{
    uint32_t count = RT_MAX(sum->count, term->count);
    uint64_t carry = 0;
    for (size_t i = 0; i < count; i++, carry >>= 32) {
        carry += (uint64_t)limb(sum, i) + limb(term, i);
        sum->limbs[i] = (uint32_t)carry;
    }
    sum->count = count;
    if (carry && count == LIMBS)
        return false;
    if (carry)
        sum->limbs[sum->count++] = 1;
    return true;
}

static bool multiply(rt_natural *product, const rt_natural *factor)
{
    uint32_t wide[2 * LIMBS] = {0}, count = product->count + factor->count;
    for (size_t i = 0; i < product->count; i++) {
        uint64_t carry = 0;
        for (size_t k = 0; k < factor->count; k++, carry >>= 32) {
            carry += (uint64_t)product->limbs[i] * factor->limbs[k] + wide[i + k];
            wide[i + k] = (uint32_t)carry;
        }
        wide[i + factor->count] = (uint32_t)carry;
    }
    while (count && wide[count - 1] == 0)
        count--;
    product->count = RT_MIN(count, LIMBS);
    memcpy(product->limbs, wide, sizeof product->limbs);
    return count <= LIMBS;
}

static bool multiply_by(rt_natural *product, uint64_t factor)
{
    rt_natural wide = natural(factor);
    return multiply(product, &wide);
}

static int bit_length(const rt_natural *n)
{
    int bits = n->count ? 32 * ((int)n->count - 1) : 0;
    for (uint32_t top = n->count ? n->limbs[n->count - 1] : 0; top; top >>= 1)
        bits++;
    return bits;
}

/* The result must fit. */
static rt_natural shifted_up(const rt_natural *n, int bits)
{
    size_t whole = (size_t)bits / 32;
    rt_natural result = {.count = (uint32_t)RT_MIN(n->count + whole + 1, LIMBS)};
    for (size_t i = whole; i < result.count; i++) {
        uint64_t pair =
            (uint64_t)limb(n, i - whole) << 32 | (i > whole ? limb(n, i - whole - 1) : 0);
        result.limbs[i] = (uint32_t)(pair << bits % 32 >> 32);
    }
    trim(&result);
    return result;
}

static void subtract(rt_natural *larger, const rt_natural *smaller)
{
    uint64_t borrow = 0;
    for (size_t i = 0; i < larger->count; i++) {
        uint64_t difference = (uint64_t)larger->limbs[i] - limb(smaller, i) - borrow;
        larger->limbs[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    trim(larger);
}

/* Returns the quotient, and leaves the remainder in `rest`. */
static rt_natural divide(rt_natural *rest, const rt_natural *divisor)
{
    rt_natural quotient = {.count = rest->count};
    for (int bit = bit_length(rest) - bit_length(divisor); bit >= 0; bit--) {
        rt_natural part = shifted_up(divisor, bit);
        if (compare(rest, &part) >= 0) {
            subtract(rest, &part);
            quotient.limbs[bit / 32] |= (uint32_t)1 << bit % 32;
        }
    }
    trim(&quotient);
    return quotient;
}

static rt_natural common_divisor(rt_natural a, rt_natural b)
{
    while (b.count) {
        rt_natural rest = a;
        divide(&rest, &b);
        a = b;
        b = rest;
    }
    return a;
}

static rt_fraction reduced(rt_fraction fraction)
{
    rt_natural divisor = common_divisor(fraction.above, fraction.below);
    return (rt_fraction){divide(&fraction.above, &divisor), divide(&fraction.below, &divisor)};
}

rt_fraction rt_fraction_of(uint64_t above, uint64_t below)
{
    return (rt_fraction){natural(above), natural(below)};
}

bool rt_fraction_scale(rt_fraction *fraction, uint64_t above, uint64_t below)
{
    return (above == 1 || multiply_by(&fraction->above, above)) &&
           multiply_by(&fraction->below, below);
}

bool rt_fraction_add(rt_fraction *sum, const rt_fraction *term)
{
    if (sum->above.count == 0) {
        *sum = *term;
        return true;
    }
    if (compare(&sum->below, &term->below) == 0)
        return add(&sum->above, &term->above);
    rt_fraction widening = reduced((rt_fraction){term->below, sum->below});
    rt_natural addend = term->above;
    return multiply(&sum->above, &widening.above) && multiply(&sum->below, &widening.above) &&
           multiply(&addend, &widening.below) && add(&sum->above, &addend);
}

bool rt_fraction_equal(const rt_fraction *a, const rt_fraction *b)
{
    rt_fraction x = reduced(*a), y = reduced(*b);
    return compare(&x.above, &y.above) == 0 && compare(&x.below, &y.below) == 0;
}

int rt_fraction_compare_to_one(const rt_fraction *fraction)
{
    return compare(&fraction->above, &fraction->below);
}

/* n / 2^(32 * n->count), which no size can overflow. */
static double leading_part(const rt_natural *n)
{
    double part = 0;
    for (size_t i = 0; i < n->count; i++)
        part = (part + n->limbs[i]) / 0x1p32;
    return part;
}

double rt_fraction_real(const rt_fraction *fraction)
{
    return ldexp(leading_part(&fraction->above) / leading_part(&fraction->below),
                 32 * ((int)fraction->above.count - (int)fraction->below.count));
}

static bool take(rt_str *text, char c)
{
    while (text->len && text->at[0] == ' ')
        *text = (rt_str){text->at + 1, text->len - 1};
    if (text->len == 0 || text->at[0] != c)
        return false;
    *text = (rt_str){text->at + 1, text->len - 1};
    return true;
}

/* Appends digits to `n`. Returns how many, or a negative count if they do not fit. */
static int take_digits(rt_str *text, rt_natural *n)
{
    int count = 0;
    for (; text->len && text->at[0] >= '0' && text->at[0] <= '9'; count++) {
        rt_natural digit = natural((uint64_t)(text->at[0] - '0'));
        if (!multiply_by(n, 10) || !add(n, &digit) || count == RT_MAX_FRACTION_BITS)
            return -2 * RT_MAX_FRACTION_BITS;
        *text = (rt_str){text->at + 1, text->len - 1};
    }
    return count;
}

bool rt_fraction_read(rt_str text, rt_fraction *fraction)
{
    *fraction = rt_fraction_of(0, 1);
    int digits = take_digits(&text, &fraction->above), places = 0;
    if (digits > 0 && take(&text, '/')) {
        take(&text, ' ');
        fraction->below = natural(0);
        return take_digits(&text, &fraction->below) > 0 && fraction->below.count && !text.len;
    }
    if (take(&text, '.'))
        digits += places = take_digits(&text, &fraction->above);
    if (take(&text, 'e') || take(&text, 'E')) {
        uint64_t exponent;
        if (!take(&text, '-') || !rt_number_read_unsigned(text, 10, &exponent) || exponent > 999)
            return false;
        places += (int)exponent;
        text.len = 0;
    }
    places += take(&text, '%') ? 2 : 0;
    for (; places > 0; places--)
        if (!multiply_by(&fraction->below, 10))
            return false;
    return digits > 0 && text.len == 0;
}

static void write_natural(rt_buf *out, rt_natural n)
{
    const rt_natural billion = natural(1000000000);
    rt_natural upper = divide(&n, &billion);
    if (upper.count)
        write_natural(out, upper);
    rt_buf_printf(out, "%0*u", upper.count ? 9 : 1, (unsigned)limb(&n, 0));
}

const char *rt_fraction_text(rt_arena *arena, const rt_fraction *fraction)
{
    rt_fraction lowest = reduced(*fraction);
    rt_buf text = {0};
    write_natural(&text, lowest.above);
    if (bit_length(&lowest.below) > 1) {
        rt_buf_putc(&text, '/');
        write_natural(&text, lowest.below);
    }
    return rt_buf_finish(&text, arena).at;
}
