/* What the fuzz targets share. tools/fuzz builds and runs them. */
#ifndef RT_TESTS_FUZZ_H
#define RT_TESTS_FUZZ_H

#include "core/text.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline rt_str fuzz_text(const uint8_t *data, size_t size)
{
    return (rt_str){(const char *)data, size};
}

#endif
