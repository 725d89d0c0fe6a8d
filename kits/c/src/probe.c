/* Makes a function set a flag for each line that it runs, at the cost of one store.
 *
 * The function is copied with the stores put in, and runs in that copy. Only its calls stay where
 * they were, so every return address is as before, and with it exceptions, longjmp() and stack
 * traces. Control reaches the old code at three kinds of entry: the start, the return from a call,
 * and a landing pad. Each gets a jump to the copy, written over instructions that no longer run.
 *
 * That jump takes five bytes. An entry with less room may do without, or take a short jump to a
 * long one nearby, or have a call moved to the copy, which then fakes its return address. */
#include "module.h"

#ifdef RT_TELLS_LINES

#include <sys/mman.h>
#include <unistd.h>

enum {
    SHORT_JUMP_BYTES = 2,
    JUMP_BYTES = 5,
    COPY_BYTES_PER_BYTE = 24, /* at worst: a store and a table jump for two bytes, and the table */
    MAP_STRIDE = 1 << 24,     /* between the addresses at which pages are asked for */
    MAP_REACH = 1 << 29 /* so the code, its copy and the flags are within 2 GB of each other */
};

/* One byte of the function. */
typedef struct {
    rt_x86 instruction; /* that starts here, if it has a size */
    uint8_t *flag, *copy;
    bool is_entry, is_target;
    bool is_taken; /* the byte still runs, or a jump is written over it */
    bool is_moved; /* a call that the copy makes itself */
    bool stays;    /* a call that the old code runs into */
    bool needs_short_jump, has_jump;
    size_t long_jump; /* where that is: here, or at the end of a short jump */
} code_byte;

typedef struct {
    uint8_t *code, *out;
    size_t size;
    code_byte *at;
    uint8_t *table; /* for a table jump: the copy's address for each byte */
    bool has_table_jump, is_out_of_reach;
} rewriter;

static void *map_near(uintptr_t near, size_t size, int protection, int sharing)
{
    near -= near % MAP_STRIDE;
    for (uintptr_t away = MAP_STRIDE; away < MAP_REACH; away += MAP_STRIDE) {
        void *wanted = rt_at_address(near > MAP_REACH ? near - away : near + away);
        void *got = mmap(wanted, size, protection, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (got == MAP_FAILED)
            return NULL;
        if ((uintptr_t)got - near + MAP_REACH < (uintptr_t)2 * MAP_REACH)
            return got;
        munmap(got, size);
    }
    return NULL;
}

void *rt_probe_map_flags(uintptr_t near, size_t size)
{
    return map_near(near, size, PROT_READ | PROT_WRITE, MAP_SHARED);
}

uint8_t *rt_probe_map_copies(uintptr_t near, size_t code_size)
{
    return map_near(near, code_size * COPY_BYTES_PER_BYTE, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE);
}

/* ---- Reading the function ---- */

static size_t next_offset(const rewriter *self, size_t offset)
{
    return offset + self->at[offset].instruction.size;
}

/* It wraps around if the target comes before the function. */
static size_t target_offset(const rewriter *self, size_t offset)
{
    return next_offset(self, offset) + (size_t)self->at[offset].instruction.distance;
}

static bool decode_function(rewriter *self)
{
    self->at[0].is_entry = true;
    for (size_t i = 0, previous = 0; i < self->size; previous = i, i = next_offset(self, i)) {
        rt_x86 found = self->at[i].instruction = rt_x86_decode(self->code + i, self->size - i);
        bool has_left_frame = self->code[previous] == 0x5d || self->code[previous] == 0xc9;
        if (found.size == 0 || (found.kind == RT_X86_TABLE_JUMP && has_left_frame))
            return false; /* the second is a tail call */
        self->has_table_jump |= found.kind == RT_X86_TABLE_JUMP;
        if (found.kind == RT_X86_CALL)
            self->at[next_offset(self, i)].is_entry = true;
        else if (found.is_direct && target_offset(self, i) < self->size)
            self->at[target_offset(self, i)].is_target = true;
    }
    return true;
}

/* Drops a flag that the instructions just before it have set. False if a place that the compiler
 * knows is not the start of an instruction, for then the decoding is wrong. */
static bool place_flags(rewriter *self)
{
    const uint8_t *last = NULL;
    for (code_byte *byte = self->at; byte < self->at + self->size; byte++) {
        if ((byte->is_entry || byte->is_target || byte->flag) && !byte->instruction.size)
            return false;
        if (byte->is_entry || byte->is_target || self->has_table_jump)
            last = NULL;
        if (byte->flag == last)
            byte->flag = NULL;
        else if (byte->flag)
            last = byte->flag;
    }
    return true;
}

/* ---- Finding room for the jumps to the copy ---- */

/* The bytes from an entry to the next entry, call or end, or enough for a jump. */
static size_t room_at(const rewriter *self, size_t entry)
{
    size_t end = entry;
    while (end < self->size && end - entry < JUMP_BYTES &&
           (end == entry || !self->at[end].is_entry) &&
           self->at[end].instruction.kind != RT_X86_CALL)
        end++;
    return end - entry;
}

static void take_bytes(rewriter *self, size_t start, size_t count, bool is_taken)
{
    for (size_t i = start; i < start + count; i++)
        self->at[i].is_taken = is_taken;
}

static void put_long_jump(rewriter *self, size_t entry, size_t place)
{
    take_bytes(self, place, JUMP_BYTES, true);
    self->at[entry].has_jump = true;
    self->at[entry].long_jump = place;
}

/* Whether the old code, which has no jump in its `room`, gets to a call or returns with no flag. */
static bool can_run_in_place(const rewriter *self, size_t entry, size_t room)
{
    for (size_t i = entry; i <= entry + room && i < self->size; i = next_offset(self, i)) {
        const code_byte *byte = &self->at[i];
        if (byte->flag || (i > entry && byte->is_entry))
            return false;
        if (byte->instruction.kind != RT_X86_PLAIN)
            return byte->instruction.kind == RT_X86_CALL || byte->instruction.kind == RT_X86_RETURN;
    }
    return false;
}

/* Frees its bytes. It then costs a mispredicted return, so this comes last. */
static bool move_call(rewriter *self, size_t offset)
{
    code_byte *call = &self->at[offset];
    if (call->instruction.kind != RT_X86_CALL || !call->instruction.is_direct || call->is_moved ||
        call->stays)
        return false;
    call->is_moved = true;
    take_bytes(self, offset, call->instruction.size, false);
    return true;
}

/* Does what can be done at the entry itself, and leaves the rest to put_short_jump(). */
static bool use_room(rewriter *self, size_t entry)
{
    size_t room = room_at(self, entry);
    code_byte *after = &self->at[entry + room];
    take_bytes(self, entry, room, true);
    if (room < JUMP_BYTES) {
        bool ends_at_call = room == 0 || !after->is_entry;
        if (can_run_in_place(self, entry, room)) {
            after->stays |= ends_at_call;
            return true;
        }
        if (room >= SHORT_JUMP_BYTES)
            return self->at[entry].needs_short_jump = true;
        if (!ends_at_call || !move_call(self, entry + room))
            return false;
    }
    put_long_jump(self, entry, entry);
    return true;
}

static bool put_short_jump(rewriter *self, size_t entry)
{
    size_t from = entry + SHORT_JUMP_BYTES;
    size_t first = from - RT_MIN(from, INT8_MAX), end = RT_MIN(self->size, from + INT8_MAX);
    for (size_t i = first, free_bytes = 0; i < end; i++) {
        free_bytes = self->at[i].is_taken ? 0 : free_bytes + 1;
        if (free_bytes == JUMP_BYTES) {
            put_long_jump(self, entry, i + 1 - JUMP_BYTES);
            return true;
        }
    }
    for (size_t i = first; i < end; i++) {
        if (move_call(self, i)) {
            put_long_jump(self, entry, i);
            return true;
        }
    }
    return false;
}

static bool place_jumps(rewriter *self)
{
    for (size_t i = 0; i < self->size; i++)
        if (self->at[i].instruction.kind == RT_X86_CALL)
            take_bytes(self, i, self->at[i].instruction.size, true);
    for (size_t i = 0; i < self->size; i++)
        if (self->at[i].is_entry && !use_room(self, i))
            return false;
    for (size_t i = 0; i < self->size; i++)
        if (self->at[i].needs_short_jump && !put_short_jump(self, i))
            return false;
    return true;
}

/* ---- Writing ---- */

static void emit(rewriter *self, const void *bytes, size_t count)
{
    memcpy(self->out, bytes, count);
    self->out += count;
}

/* Writes how far `to` is from `from`, in four bytes at `place`. */
static void set_distance(rewriter *self, uint8_t *place, const uint8_t *from, uintptr_t to)
{
    int64_t distance = (int64_t)(to - (uintptr_t)from);
    self->is_out_of_reach |= distance != (int32_t)distance;
    memcpy(place, &distance, 4);
}

/* An instruction that has an opcode, the distance to `to`, and then `rest`. */
static void emit_relative(rewriter *self, const char *opcode, uintptr_t to, const char *rest)
{
    emit(self, opcode, strlen(opcode));
    uint8_t *place = self->out;
    self->out += 4;
    emit(self, rest, strlen(rest));
    set_distance(self, place, self->out, to);
}

/* The call to itself keeps the processor's own stack of return addresses in step. */
static void emit_moved_call(rewriter *self, uintptr_t target, uintptr_t return_address)
{
    const uint32_t low = (uint32_t)return_address, high = (uint32_t)(return_address >> 32);
    emit(self, "\xe8\x01\0\0\0\xcc", 6); /* call over one byte */
    emit(self, "\xc7\x04\x24", 3);       /* movl to (%rsp) */
    emit(self, &low, 4);
    emit(self, "\xc7\x44\x24\x04", 4); /* movl to 4(%rsp) */
    emit(self, &high, 4);
    emit_relative(self, "\xe9", target, "");
}

/* Without optimization, neither the register nor the condition codes are used after such a jump. */
static void emit_table_jump(rewriter *self, int number)
{
    const uintptr_t bias = (uintptr_t)self->table - sizeof(uint8_t *) * (uintptr_t)self->code;
    const uint8_t low = number & 7, high = number > 7;
    const uint8_t times_eight[] = {0x48 | high, 0xc1, 0xe0 | low, 3};
    const uint8_t jump_through[] = {0x40 | high, 0xff, 0x64, 0x20 | low, 0};
    const uint8_t add_bias[] = {
        high ? 0x4c : 0x48, 3, (uint8_t)(low << 3 | 5), sizeof jump_through, 0, 0, 0};
    emit(self, times_eight, sizeof times_eight);
    emit(self, add_bias, sizeof add_bias);
    emit(self, jump_through, sizeof jump_through);
    emit(self, &bias, sizeof bias);
}

static void emit_instruction(rewriter *self, size_t offset)
{
    const code_byte *byte = &self->at[offset];
    const rt_x86 old = byte->instruction;
    const uintptr_t start = (uintptr_t)self->code, end = start + next_offset(self, offset);
    if (byte->is_moved) {
        emit_moved_call(self, start + target_offset(self, offset), end);
    } else if (old.kind == RT_X86_CALL) {
        emit_relative(self, "\xe9", start + offset, "");
    } else if (old.kind == RT_X86_TABLE_JUMP) {
        emit_table_jump(self, old.operand);
    } else if (old.is_direct) {
        const char branch[] = {0x0f, (char)(0x80 | old.operand), 0};
        size_t target = target_offset(self, offset);
        emit_relative(self, old.kind == RT_X86_JUMP ? "\xe9" : branch,
                      target < self->size ? (uintptr_t)self->at[target].copy : start + target, "");
    } else {
        emit(self, self->code + offset, old.size);
        if (old.relative_at) {
            uint8_t *place = self->out - old.size + old.relative_at;
            int32_t distance;
            memcpy(&distance, place, sizeof distance);
            set_distance(self, place, self->out, end + (uintptr_t)distance);
        }
    }
}

static void emit_copy(rewriter *self, uint8_t *copy)
{
    self->out = copy;
    self->is_out_of_reach = false;
    for (size_t i = 0; i < self->size; i = next_offset(self, i)) {
        self->at[i].copy = self->out;
        if (self->at[i].flag)
            emit_relative(self, "\xc6\x05", (uintptr_t)self->at[i].flag, "\x01"); /* movb $1 */
        emit_instruction(self, i);
    }
    self->table = self->out;
    for (size_t i = 0; self->has_table_jump && i < self->size; i++)
        emit(self, &self->at[i].copy, sizeof(uint8_t *));
}

/* The code changes within one call, so even this function could be the one that is patched. */
static bool patch_entries(rt_arena *scratch, rewriter *self)
{
    uint8_t *patched = memcpy(rt_arena_take(scratch, self->size), self->code, self->size);
    for (size_t i = 0; i < self->size; i++) {
        size_t place = self->at[i].long_jump;
        if (!self->at[i].has_jump)
            continue;
        patched[i] = 0xeb; /* a short jump, unless the long one goes over it */
        patched[i + 1] = (uint8_t)(place - i - SHORT_JUMP_BYTES);
        patched[place] = 0xe9;
        set_distance(self, patched + place + 1, self->code + place + JUMP_BYTES,
                     (uintptr_t)self->at[i].copy);
    }
    uint8_t *page = self->code - (uintptr_t)self->code % (uintptr_t)sysconf(_SC_PAGESIZE);
    size_t span = (size_t)(self->code - page) + self->size;
    if (self->is_out_of_reach || mprotect(page, span, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    memcpy(self->code, patched, self->size);
    mprotect(page, span, PROT_READ | PROT_EXEC);
    return true;
}

bool rt_probe_install(rt_arena *scratch, const rt_probed_function *function, uint8_t **copies)
{
    const rt_symbol old = function->code;
    rewriter self = {.code = rt_at_address(old.start),
                     .size = old.size,
                     .at = RT_NEW(scratch, code_byte, old.size + 1)};
    RT_FOR_EACH (rt_probe, probe, function->probes)
        self.at[probe->start - old.start].flag = probe->flag;
    RT_FOR_EACH (uintptr_t, pad, function->landing_pads)
        self.at[*pad - old.start].is_entry = true;
    /* A function without a frame was optimized by a pragma, or is not compiled code. */
    if (!rt_x86_is_prologue((rt_str){(const char *)self.code, old.size}) ||
        !decode_function(&self) || !place_flags(&self) || !place_jumps(&self))
        return false;
    emit_copy(&self, *copies); /* which finds the addresses that forward jumps need */
    emit_copy(&self, *copies);
    *copies = self.out;
    return patch_entries(scratch, &self);
}

#endif
