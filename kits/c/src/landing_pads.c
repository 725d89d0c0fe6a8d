/* Where exceptions land. In .eh_frame, a function that has handlers or cleanups points at a table
 * of its calls, which gives each call's landing pad. */
#include "cursor.h"

#ifdef RT_TELLS_LINES

#include <stdlib.h>

/* How a pointer is encoded: a format in the low bits, and what it is relative to above them. */
enum {
    PE_ABSOLUTE,
    PE_ULEB,
    PE_UDATA4 = 3,
    PE_UDATA8,
    PE_SDATA4 = 0xb,
    PE_SDATA8,
    PE_PCREL = 0x10,
    PE_OMIT = 0xff
};

static uintptr_t read_encoded(rt_cursor *in, uint8_t encoding)
{
    uintptr_t base = encoding & PE_PCREL ? (uintptr_t)in->rest.at : 0, value = 0;
    int format = encoding & ~PE_PCREL;
    if (format == PE_ULEB)
        value = rt_cursor_uleb(in);
    else if (format == PE_UDATA4)
        value = rt_cursor_fixed(in, 4);
    else if (format == PE_SDATA4)
        value = (uintptr_t)(int32_t)rt_cursor_fixed(in, 4);
    else if (format == PE_ABSOLUTE || format == PE_UDATA8 || format == PE_SDATA8)
        value = rt_cursor_fixed(in, 8);
    else
        in->failed = true;
    return value ? base + value : 0;
}

static bool read_call_table(rt_arena *arena, uintptr_t function, uintptr_t table,
                            rt_addresses *pads)
{
    rt_cursor in = {.rest = {rt_at_address(table), INT32_MAX}}; /* only it knows its size */
    if (rt_cursor_fixed(&in, 1) != PE_OMIT)
        return false; /* the pads are not relative to the function */
    if (rt_cursor_fixed(&in, 1) != PE_OMIT)
        rt_cursor_uleb(&in); /* where the types are */
    uint8_t encoding = (uint8_t)rt_cursor_fixed(&in, 1);
    rt_cursor calls = rt_cursor_take(&in, rt_cursor_uleb(&in));
    while (calls.rest.len > 0) {
        read_encoded(&calls, encoding); /* the start */
        read_encoded(&calls, encoding); /* and the size of the code that may throw */
        uintptr_t pad = read_encoded(&calls, encoding);
        rt_cursor_uleb(&calls); /* the action */
        if (pad)
            *RT_PUSH(arena, pads->at, pads->count) = function + pad;
    }
    return !calls.failed;
}

/* Reads a function's record, with the common record that it refers to. */
static bool read_frame(rt_arena *arena, rt_cursor frame, rt_cursor common, rt_addresses *pads)
{
    rt_cursor_take(&common, 5); /* its mark and version */
    const char *augmentation = rt_cursor_text(&common);
    if (strcmp(augmentation, "zPLR") != 0)
        return !common.failed && !strchr(augmentation, 'L');
    for (int i = 0; i < 3; i++)
        rt_cursor_uleb(&common); /* two alignments, and the return address's column */
    rt_cursor_take(&common, rt_cursor_uleb(&common) - 2); /* P, the personality routine */
    uint8_t table_encoding = (uint8_t)rt_cursor_fixed(&common, 1);
    uint8_t code_encoding = (uint8_t)rt_cursor_fixed(&common, 1);

    uintptr_t function = read_encoded(&frame, code_encoding);
    read_encoded(&frame, code_encoding); /* its size */
    rt_cursor_uleb(&frame);              /* and that of the next pointer */
    uintptr_t table = read_encoded(&frame, table_encoding);
    return !common.failed && !frame.failed &&
           (!table || read_call_table(arena, function, table, pads));
}

static int compare_addresses(const void *a, const void *b)
{
    uintptr_t left = *(const uintptr_t *)a, right = *(const uintptr_t *)b;
    return (left > right) - (left < right);
}

bool rt_landing_pads(rt_arena *arena, const rt_elf *elf, rt_addresses *pads)
{
    for (rt_cursor in = {.rest = elf->eh_frame}; in.rest.len > 0;) {
        rt_cursor frame = rt_cursor_record(&in);
        if (in.failed)
            return false;
        size_t offset = (size_t)(frame.rest.at - elf->eh_frame.at);
        uint64_t back = rt_cursor_fixed(&frame, 4); /* 0 in a common record, and at the end */
        rt_cursor common = rt_cursor_at(elf->eh_frame, offset - back);
        if (back && !read_frame(arena, frame, rt_cursor_record(&common), pads))
            return false;
    }
    if (pads->count)
        qsort(pads->at, pads->count, sizeof *pads->at, compare_addresses);
    return true;
}

#endif
