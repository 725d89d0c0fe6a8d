/* Keeping a fixed, even sample of a stream whose length is not known. */
#ifndef RT_CORE_RESERVOIR_H
#define RT_CORE_RESERVOIR_H

#include "core/dice.h"

/* Where the item goes that is the `seen`-th, from 1. It is not kept unless that is below `room`. */
static inline size_t rt_reservoir_slot(uint64_t seen, size_t room, uint64_t salt)
{
    return (size_t)(seen <= room ? seen - 1 : rt_dice_scale(rt_dice_mix(salt + seen), seen));
}

#endif
