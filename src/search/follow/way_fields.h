/* A way as single fields, which is how its odds are told to people. */
#ifndef RT_SEARCH_FOLLOW_WAY_FIELDS_H
#define RT_SEARCH_FOLLOW_WAY_FIELDS_H

#include "search/follow/filter.h"

/* What is said of the whole step stands as a field too. Its path is a NUL, and then such words. */
extern const char rt_rejected_words[], rt_over_words[], rt_options_words[];

typedef void rt_leaf_visitor(void *context, rt_str path, const rt_value *leaf);

/* `path` is scratch. */
void rt_way_visit_fields(rt_buf *path, const rt_way *way, rt_leaf_visitor *visit, void *context);

/* Adds the fields whose odds are not the same after every hidden state of the filter, which is
 * listed, or sampled in pairs. */
void rt_add_hidden_fields(const rt_filter *filter, rt_table *hidden);

#endif
