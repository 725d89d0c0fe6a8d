/* The order in which people expect to see values. */
#ifndef RT_CORE_ORDER_H
#define RT_CORE_ORDER_H

#include "core/value.h"

/* Null, booleans, numbers, text, lists, maps. Numbers go by value, and so do runs of digits in
 * text. Lists and maps go by their first part that differs. Only equal values give 0. */
int rt_value_order(const rt_value *a, const rt_value *b);

/* The same, except that text goes by its bytes. This is the order of a choice's options in every
 * kit and digest, so it is frozen. */
int rt_value_order_by_bytes(const rt_value *a, const rt_value *b);

#endif
