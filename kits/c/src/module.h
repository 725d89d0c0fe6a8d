/* What the files that tell which lines ran share.
 *
 * A module is the program or one of its shared libraries. elf.c and dwarf.c read where its lines
 * are, sources.c and watch.c choose those that the watch list asks for, probe.c makes each set a
 * flag when it runs, and lines.c reports the flags. Without a watch list, nothing is read or
 * patched.
 *
 * Only code that was compiled without optimization is watched. An optimizer moves and merges
 * instructions, so that running one no longer shows that its line ran. */
#ifndef RT_KIT_MODULE_H
#define RT_KIT_MODULE_H

#include "core/array.h"
#include "core/value.h"

/* glibc has dl_iterate_phdr() only if _GNU_SOURCE came before its first header. */
#if defined(__linux__) && defined(__x86_64__) && defined(__LP64__) && defined(__GNUC__) && \
    defined(_GNU_SOURCE) && (defined(__USE_GNU) || !defined(__GLIBC__))
#define RT_TELLS_LINES

/* ---- Reading a module. Addresses are those of this process ---- */

static inline void *rt_at_address(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): the file gives it as a number */
}

typedef struct {
    uintptr_t start;
    size_t size;
    const char *name;
} rt_symbol;

typedef struct {
    const char *path;
    uintptr_t bias; /* what the loader added to the file's addresses */
    rt_str headers; /* the program headers, as loaded */

    rt_str file; /* mapped; the sections and the symbols' names point into it */
    rt_str info, abbrev, line, line_str, str, str_offsets;
    rt_str eh_frame;               /* as loaded */
    RT_ARRAY(rt_symbol) functions; /* by address, without aliases */
} rt_elf;

/* The modules that are loaded now, with their first three fields. */
size_t rt_elf_list(rt_arena *arena, rt_elf **modules);

/* Fills in the rest. False, with nothing to close, if the module has no debugging information. */
bool rt_elf_open(rt_arena *arena, rt_elf *elf);
void rt_elf_close(rt_elf *elf);

/* A run of instructions that come from one line. */
typedef struct {
    uintptr_t start;
    size_t size, file, line;
} rt_line_row;

typedef struct {
    bool is_unoptimized;          /* false too if the compiler did not record its options */
    RT_ARRAY(const char *) files; /* a row's `file` is an index of these */
    RT_ARRAY(rt_line_row) rows;
} rt_unit;

/* Takes the first compilation unit off `info`. One that cannot be read has no files. */
rt_unit rt_dwarf_take_unit(rt_arena *arena, const rt_elf *elf, rt_str *info);

typedef RT_ARRAY(uintptr_t) rt_addresses;

/* Where an exception can enter the module's functions, rising. False if that is not known. */
bool rt_landing_pads(rt_arena *arena, const rt_elf *elf, rt_addresses *pads);

/* ---- Patching it ---- */

typedef enum {
    RT_X86_PLAIN,
    RT_X86_CALL,
    RT_X86_JUMP,
    RT_X86_BRANCH,     /* a jump with a condition */
    RT_X86_TABLE_JUMP, /* through a register, as a switch or a computed goto has */
    RT_X86_RETURN
} rt_x86_kind;

typedef struct {
    uint8_t size; /* 0 if it is no instruction that can be moved */
    uint8_t kind;
    uint8_t operand;     /* a branch's condition, or the register of a table jump */
    uint8_t relative_at; /* where it has a 32-bit address of data that is relative to its end */
    bool is_direct;      /* it calls or jumps to `distance` from its end */
    int32_t distance;
} rt_x86;

rt_x86 rt_x86_decode(const uint8_t *code, size_t available);

/* Whether the code starts by setting up a frame pointer, and whether it does nothing but return. */
bool rt_x86_is_prologue(rt_str code);
bool rt_x86_is_epilogue(rt_str code);

typedef struct {
    uintptr_t start;
    uint8_t *flag; /* set to 1 when the instruction at `start` runs */
} rt_probe;

typedef struct {
    rt_symbol code;
    RT_ARRAY(rt_probe) probes;
    rt_addresses landing_pads;
} rt_probed_function;

/* Zeroed pages for flags, which a forked child shares. NULL if there are none near that code. */
void *rt_probe_map_flags(uintptr_t near, size_t size);

/* The same for the copies of functions that have `code_size` bytes in all. */
uint8_t *rt_probe_map_copies(uintptr_t near, size_t code_size);

/* Takes memory from `copies`. False, with the function unchanged, if it cannot be done. */
bool rt_probe_install(rt_arena *scratch, const rt_probed_function *function, uint8_t **copies);

/* ---- What is watched ---- */

enum { RT_FLAGS_PER_WORD = sizeof(uint64_t) };

/* A number as text, of a fixed size so that it is quick to copy. */
typedef struct {
    char text[sizeof ",4294967295"];
    uint8_t len;
} rt_numeral;

static inline void rt_numeral_set(rt_numeral *numeral, char prefix, uint32_t number)
{
    uint8_t len = 2;
    for (uint32_t rest = number / 10; rest; rest /= 10)
        len++;
    numeral->len = len;
    numeral->text[0] = prefix;
    for (; len > 1; number /= 10)
        numeral->text[--len] = (char)('0' + number % 10);
}

typedef struct {
    uint32_t entry;
    rt_numeral entry_text, line_text; /* after a comma; empty if the flag is not to be reported */
} rt_flag_name;

typedef struct rt_source rt_source;

typedef struct {
    bool has_line_table; /* of unoptimized code, whether any of it is watched or not */
    RT_ARRAY(rt_source *) sources;

    /* One of each for each watched line. The first `step_count` are reported by step, and the
     * others, which are watched for `all` alone, by game. Each part is padded to whole words. */
    uint8_t *flags, *flags_snapshot;
    rt_flag_name *names;
    size_t count, step_count;
} rt_watched;

/* A map from each `file` of the watch list to its entry, which gains an `index`. NULL if bad. */
const rt_value *rt_watch_read_list(rt_arena *arena, const char *path);

/* Starts to watch a module from rt_elf_list(). The result lives in the arena. */
rt_watched rt_watch_module(rt_arena *arena, const rt_value *list, rt_elf *elf);

/* Appends its items of a reply's `code`. Flags that are set count as `loading`. */
void rt_watch_describe(const rt_watched *watched, rt_buf *code);

#endif
#endif
