/* A total order of values. */
#include "core/order.h"

#define SIGN_OF_DIFFERENCE(a, b) (((a) > (b)) - ((a) < (b)))

static size_t digits_from(rt_str text, size_t at)
{
    size_t end = at;
    while (end < text.len && text.at[end] >= '0' && text.at[end] <= '9')
        end++;
    return end - at;
}

/* A longer run of digits comes later, so that "unit 9" is before "unit 10". */
static int order_texts(rt_str a, rt_str b)
{
    size_t at = 0;
    while (at < a.len && at < b.len && a.at[at] == b.at[at])
        at++;
    size_t a_digits = digits_from(a, at), b_digits = digits_from(b, at);
    bool in_run = (a_digits && b_digits) || (at && digits_from(a, at - 1));
    return in_run && a_digits != b_digits ? SIGN_OF_DIFFERENCE(a_digits, b_digits)
                                          : rt_str_compare(a, b);
}

static int order_values(const rt_value *a, const rt_value *b, int (*by_text)(rt_str, rt_str))
{
    if (rt_value_is_number(a) && rt_value_is_number(b))
        return rt_value_compare_numbers(a, b);
    if (a->type != b->type || a->type == RT_NULL)
        return SIGN_OF_DIFFERENCE(a->type, b->type);
    if (a->type == RT_BOOL)
        return a->flag - b->flag;
    if (a->type == RT_TEXT)
        return by_text(rt_value_str(a), rt_value_str(b));
    int order = 0;
    for (size_t i = 0; i < a->count && i < b->count && !order; i++) {
        if (a->type == RT_LIST)
            order = order_values(a->items[i], b->items[i], by_text);
        else if (!(order = rt_str_compare(a->members[i].key, b->members[i].key)))
            order = order_values(a->members[i].value, b->members[i].value, by_text);
    }
    return order ? order : SIGN_OF_DIFFERENCE(a->count, b->count);
}

int rt_value_order(const rt_value *a, const rt_value *b)
{
    return order_values(a, b, order_texts);
}

int rt_value_order_by_bytes(const rt_value *a, const rt_value *b)
{
    return order_values(a, b, rt_str_compare);
}
