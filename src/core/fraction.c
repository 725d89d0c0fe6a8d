/* GMP does the arithmetic. It reads our limbs in place, and writes to a number of its own, which is
 * then copied to the arena. So a fraction needs no freeing. For the main thread only. */
#include "core/fraction.h"

#include "core/limits.h"
#include "core/number.h"

#include <gmp.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

static void *allocate(size_t bytes)
{
    return rt_realloc(NULL, bytes, 1);
}

static void *reallocate(void *memory, size_t old_bytes, size_t bytes)
{
    (void)old_bytes;
    return rt_realloc(memory, bytes, 1);
}

/* One of two numbers that are kept between calls, so that a steady loop never calls malloc(). */
static mpq_ptr scratch(size_t which)
{
    static mpq_t numbers[2];
    static bool is_ready;
    if (!is_ready) {
        mp_set_memory_functions(allocate, reallocate, NULL); /* its own would abort */
        mpq_init(numbers[0]);
        mpq_init(numbers[1]);
        is_ready = true;
    }
    return numbers[which];
}

/* Makes `view` a read-only name for the fraction. */
static mpq_srcptr view_of(const rt_fraction *fraction, mpq_t view)
{
    static const mp_limb_t one = 1;
    bool is_zero = rt_fraction_is_zero(fraction);
    const mp_limb_t *limbs = is_zero ? &one : fraction->limbs;
    mp_size_t size = (mp_size_t)fraction->numerator_limbs;
    mpz_roinit_n(mpq_numref(view), limbs, fraction->is_negative ? -size : size);
    mpz_roinit_n(mpq_denref(view), limbs + fraction->numerator_limbs,
                 is_zero ? 1 : (mp_size_t)fraction->denominator_limbs);
    return view;
}

static void keep(rt_arena *arena, rt_fraction *fraction, mpq_srcptr number)
{
    size_t numerator = mpz_size(mpq_numref(number)), denominator = mpz_size(mpq_denref(number));
    if (numerator + denominator > fraction->room) {
        fraction->room = RT_MAX(numerator + denominator, 2 * fraction->room);
        fraction->limbs = RT_NEW(arena, mp_limb_t, fraction->room);
    }
    mp_limb_t *limbs = fraction->limbs;
    memcpy(limbs, mpz_limbs_read(mpq_numref(number)), numerator * sizeof *limbs);
    memcpy(limbs + numerator, mpz_limbs_read(mpq_denref(number)), denominator * sizeof *limbs);
    fraction->numerator_limbs = numerator;
    fraction->denominator_limbs = denominator;
    fraction->is_negative = mpq_sgn(number) < 0;
}

/* GMP's own setters take a long, which has 32 bits on Windows. */
static mpq_ptr ratio(uint64_t numerator, uint64_t denominator)
{
    mpq_ptr number = scratch(0);
    if ((numerator | denominator) <= ULONG_MAX) {
        mpq_set_ui(number, (unsigned long)numerator, (unsigned long)denominator);
    } else {
        mpz_import(mpq_numref(number), 1, 1, sizeof numerator, 0, 0, &numerator);
        mpz_import(mpq_denref(number), 1, 1, sizeof denominator, 0, 0, &denominator);
    }
    if (numerator != 1)
        mpq_canonicalize(number);
    return number;
}

rt_fraction rt_fraction_of(rt_arena *arena, uint64_t numerator, uint64_t denominator)
{
    rt_fraction fraction = {0};
    keep(arena, &fraction, ratio(numerator, denominator));
    return fraction;
}

void rt_fraction_scale(rt_arena *arena, rt_fraction *fraction, uint64_t numerator,
                       uint64_t denominator)
{
    mpq_t view;
    mpq_ptr product = ratio(numerator, denominator);
    mpq_mul(product, product, view_of(fraction, view));
    keep(arena, fraction, product);
}

void rt_fraction_add(rt_arena *arena, rt_fraction *sum, const rt_fraction *term)
{
    mpq_t left, right;
    if (rt_fraction_is_zero(sum)) {
        keep(arena, sum, view_of(term, right));
        return;
    }
    mpq_add(scratch(0), view_of(sum, left), view_of(term, right));
    keep(arena, sum, scratch(0));
}

bool rt_fraction_equal(const rt_fraction *a, const rt_fraction *b)
{
    mpq_t left, right;
    return mpq_equal(view_of(a, left), view_of(b, right));
}

int rt_fraction_compare_to_one(const rt_fraction *fraction)
{
    mpq_t view;
    view_of(fraction, view);
    int order = mpz_cmp(mpq_numref(view), mpq_denref(view));
    return (order > 0) - (order < 0);
}

double rt_fraction_real(const rt_fraction *fraction)
{
    if (fraction->is_negative) {
        rt_fraction magnitude = *fraction;
        magnitude.is_negative = false;
        return -rt_fraction_real(&magnitude);
    }
    mpq_t view;
    mpq_ptr middle = scratch(0), upper = scratch(1);
    double down = mpq_get_d(view_of(fraction, view)), up = nextafter(down, HUGE_VAL);
    if (isinf(up))
        return down;
    mpq_set_d(middle, down); /* GMP rounds down, and would make a tenth 0.09999999999999999 */
    mpq_set_d(upper, up);
    mpq_add(middle, middle, upper);
    mpq_div_2exp(middle, middle, 1);
    return mpq_cmp(view, middle) > 0 ? up : down;
}

/* Takes any spaces, and then the character if it comes next. */
static bool take(rt_str *text, char c)
{
    while (text->len && text->at[0] == ' ')
        *text = (rt_str){text->at + 1, text->len - 1};
    if (text->len == 0 || text->at[0] != c)
        return false;
    *text = (rt_str){text->at + 1, text->len - 1};
    return true;
}

static rt_str take_digits(rt_str *text)
{
    rt_str digits = {text->at, 0};
    while (digits.len < text->len && text->at[digits.len] >= '0' && text->at[digits.len] <= '9')
        digits.len++;
    if (digits.len)
        *text = (rt_str){text->at + digits.len, text->len - digits.len};
    return digits;
}

static void set_digits(mpz_ptr number, rt_str first, rt_str more)
{
    rt_buf digits = {0};
    rt_buf_putc(&digits, '0');
    rt_buf_add(&digits, first);
    rt_buf_add(&digits, more);
    mpz_set_str(number, rt_buf_cstr(&digits), 10);
    rt_buf_free(&digits);
}

/* `rest` is what follows the digits before the point. */
static bool read_decimal(rt_str whole, rt_str rest, mpq_ptr number)
{
    rt_str decimals = take(&rest, '.') ? take_digits(&rest) : (rt_str){0};
    uint64_t exponent = 0;
    if (take(&rest, 'e') || take(&rest, 'E')) {
        if (!take(&rest, '-') || !rt_number_read_unsigned(take_digits(&rest), 10, &exponent) ||
            exponent > RT_MAX_CHANCE_EXPONENT)
            return false;
    } else if (take(&rest, '%')) {
        exponent = 2;
    }
    set_digits(mpq_numref(number), whole, decimals);
    mpz_ui_pow_ui(mpq_denref(number), 10, (unsigned long)(decimals.len + exponent));
    return whole.len + decimals.len > 0 && rest.len == 0;
}

static bool read_quotient(rt_str numerator, rt_str rest, mpq_ptr number)
{
    take(&rest, ' ');
    set_digits(mpq_numref(number), numerator, (rt_str){0});
    set_digits(mpq_denref(number), take_digits(&rest), (rt_str){0});
    return rest.len == 0 && mpz_sgn(mpq_denref(number)) != 0;
}

bool rt_fraction_read(rt_arena *arena, rt_str text, rt_fraction *fraction)
{
    mpq_ptr number = scratch(0);
    rt_str first = take_digits(&text);
    bool is_quotient = first.len && take(&text, '/');
    if (!(is_quotient ? read_quotient : read_decimal)(first, text, number))
        return false;
    mpq_canonicalize(number);
    *fraction = (rt_fraction){0};
    keep(arena, fraction, number);
    return true;
}

const char *rt_fraction_text(rt_arena *arena, const rt_fraction *fraction)
{
    mpq_t view;
    view_of(fraction, view);
    size_t digits = mpz_sizeinbase(mpq_numref(view), 10) + mpz_sizeinbase(mpq_denref(view), 10);
    return mpq_get_str(rt_arena_take(arena, digits + sizeof "-/"), 10, view);
}

rt_fraction rt_fraction_of_text(rt_arena *arena, rt_str text)
{
    rt_fraction fraction = {0};
    if (mpq_set_str(scratch(0), rt_str_copy(arena, text).at, 10) == 0)
        keep(arena, &fraction, scratch(0));
    return fraction;
}

rt_fraction rt_fraction_of_number(rt_arena *arena, const rt_value *number)
{
    rt_fraction fraction = {0};
    double real = rt_value_real(number);
    if (number->type == RT_INT) {
        uint64_t bits = (uint64_t)number->integer;
        fraction = rt_fraction_of(arena, real < 0 ? -bits : bits, 1);
    } else if (fabs(real) >= 0x1p63) { /* which is whole */
        mpq_set_d(scratch(0), fabs(real));
        keep(arena, &fraction, scratch(0));
    } else {
        rt_buf decimal = {0};
        rt_number_write_real(&decimal, fabs(real));
        rt_fraction_read(arena, rt_buf_str(&decimal), &fraction);
        rt_buf_free(&decimal);
    }
    fraction.is_negative = real < 0;
    return fraction;
}

rt_fraction rt_fraction_combine(rt_arena *arena, const rt_fraction *a, char sign,
                                const rt_fraction *b)
{
    mpq_t left, right;
    rt_fraction result = {0};
    void (*combine)(mpq_ptr, mpq_srcptr, mpq_srcptr) = sign == '+'   ? mpq_add
                                                       : sign == '-' ? mpq_sub
                                                       : sign == '*' ? mpq_mul
                                                                     : mpq_div;
    combine(scratch(0), view_of(a, left), view_of(b, right));
    keep(arena, &result, scratch(0));
    return result;
}

rt_fraction rt_fraction_round(rt_arena *arena, const rt_fraction *fraction, bool up)
{
    mpq_t view;
    mpq_ptr whole = ratio(0, 1);
    rt_fraction result = {0};
    view_of(fraction, view);
    (up ? mpz_cdiv_q : mpz_fdiv_q)(mpq_numref(whole), mpq_numref(view), mpq_denref(view));
    keep(arena, &result, whole);
    return result;
}

int rt_fraction_compare(const rt_fraction *a, const rt_fraction *b)
{
    mpq_t left, right;
    int order = mpq_cmp(view_of(a, left), view_of(b, right));
    return (order > 0) - (order < 0);
}

bool rt_fraction_to_int(const rt_fraction *fraction, int64_t *integer)
{
    mpq_t view;
    uint64_t magnitude = 0;
    view_of(fraction, view);
    if (mpz_cmp_ui(mpq_denref(view), 1) != 0 || mpz_sizeinbase(mpq_numref(view), 2) > 64)
        return false;
    mpz_export(&magnitude, NULL, 1, sizeof magnitude, 0, 0, mpq_numref(view));
    *integer = (int64_t)(fraction->is_negative ? -magnitude : magnitude);
    return magnitude <= (uint64_t)INT64_MAX + fraction->is_negative;
}

/* The sum's denominator is the least common multiple of the two. */
void rt_unreduced_add(rt_arena *arena, rt_unreduced *sum, const rt_unreduced *term)
{
    mpq_t left, right;
    mpq_ptr result = scratch(0);
    mpz_ptr common = mpq_numref(scratch(1)), factor = mpq_denref(scratch(1));
    view_of(&sum->terms, left);
    view_of(&term->terms, right);
    if (rt_fraction_is_zero(&sum->terms)) {
        keep(arena, &sum->terms, right);
        return;
    }
    mpz_gcd(common, mpq_denref(left), mpq_denref(right));
    mpz_divexact(factor, mpq_denref(right), common);
    mpz_mul(mpq_numref(result), mpq_numref(left), factor);
    mpz_mul(mpq_denref(result), mpq_denref(left), factor);
    mpz_divexact(factor, mpq_denref(left), common);
    mpz_addmul(mpq_numref(result), mpq_numref(right), factor);
    keep(arena, &sum->terms, result);
}

rt_unreduced rt_unreduced_product(rt_arena *arena, const rt_unreduced *a, const rt_fraction *b)
{
    mpq_t left, right;
    mpq_ptr result = scratch(0);
    rt_unreduced product = {0};
    view_of(&a->terms, left);
    view_of(b, right);
    mpz_mul(mpq_numref(result), mpq_numref(left), mpq_numref(right));
    mpz_mul(mpq_denref(result), mpq_denref(left), mpq_denref(right));
    keep(arena, &product.terms, result);
    return product;
}

rt_fraction rt_unreduced_value(rt_arena *arena, const rt_unreduced *number)
{
    mpq_t view;
    rt_fraction value = {0};
    mpq_set(scratch(0), view_of(&number->terms, view));
    mpq_canonicalize(scratch(0));
    keep(arena, &value, scratch(0));
    return value;
}
