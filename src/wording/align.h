/* What two sequences of texts have in common, so that an added one does not make those after it
 * look changed. Results live in the arena. */
#ifndef RT_WORDING_ALIGN_H
#define RT_WORDING_ALIGN_H

#include "core/array.h"
#include "core/value.h"

typedef RT_ARRAY(rt_str) rt_texts;

/* For each text of each sequence, whether it is part of a longest subsequence that they share. */
typedef struct {
    bool *is_shared[2];
} rt_alignment;

rt_alignment rt_align(rt_arena *arena, rt_texts first, rt_texts second);

/* The items of a list of texts, such as a step's notes. NULL has none. */
rt_texts rt_texts_of(rt_arena *arena, const rt_value *list);

#endif
