/* As much of x86-64 as it takes to move an instruction: its size, and what is relative in it. */
#include "cursor.h"

#ifdef RT_TELLS_LINES

/* What follows each opcode, in rows of sixteen:
 *   .  nothing       b  a byte               z  4 bytes, or 2 after the prefix 66
 *   m  a ModRM       B  a ModRM and a byte   Z  a ModRM and z
 *   v  z, or 8 bytes after REX.W             a  an address of 8 bytes
 *   t  m, or B for `test`                    T  m, or Z for `test`
 *   j  a distance of 1 byte                  J  a distance of 4 bytes
 *   p  an opcode, for this is a prefix       x  no compiler uses it, or it cannot be moved */
/* clang-format off */
static const char first_opcodes[] =
    "mmmmbzxxmmmmbzxx" "mmmmbzxxmmmmbzxx" "mmmmbzpxmmmmbzpx" "mmmmbzpxmmmmbzpx"
    "pppppppppppppppp" "................" "xxxmppppzZbBxxxx" "jjjjjjjjjjjjjjjj"
    "BZxBmmmmmmmmmmmx" "..........x....." "aaaa....bz......" "bbbbbbbbvvvvvvvv"
    "BBx.xxBZx.xx.bxx" "mmmmxxx.mmmmmmmm" "xxxxxxxxJJxjxxxx" "pxpp..tT......mm";
static const char opcodes_after_0f[] =
    "mmxxx.xxxxx.xmxx" "mmmmmmmmmmmmmmmm" "xxxxxxxxmmmmmmmm" "x.xxxxxxxxxxxxxx"
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mmmmmmmm"
    "JJJJJJJJJJJJJJJJ" "mmmmmmmmmmmmmmmm" "xx.mBmxxxxxmBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmx";
/* clang-format on */

enum { MAP_FIRST, MAP_0F, MAP_0F38, MAP_0F3A };

typedef struct {
    rt_cursor in;
    uint8_t rex, map, opcode, modrm;
    bool has_short_operand;
} decoder;

static uint8_t next_byte(decoder *self)
{
    return (uint8_t)rt_cursor_fixed(&self->in, 1);
}

/* Reads up to the opcode, and returns its letter. */
static char read_opcode(decoder *self)
{
    uint8_t byte;
    while (first_opcodes[byte = next_byte(self)] == 'p') {
        self->has_short_operand |= byte == 0x66;
        self->rex = byte >> 4 == 4 ? byte : 0;
    }
    if (byte == 0x0f) {
        byte = next_byte(self);
        self->map = byte == 0x38 ? MAP_0F38 : byte == 0x3a ? MAP_0F3A : MAP_0F;
        byte = self->map == MAP_0F ? byte : next_byte(self);
    } else if (byte == 0xc5 || byte == 0xc4 || byte == 0x62) { /* short VEX, VEX and EVEX */
        uint8_t map = next_byte(self) & 7;
        self->map = byte == 0xc5 ? MAP_0F : map;
        rt_cursor_take(&self->in, byte == 0xc5 ? 0 : byte == 0xc4 ? 1 : 2);
        byte = next_byte(self);
    }
    self->opcode = byte;
    const char by_map[] = {first_opcodes[byte], opcodes_after_0f[byte], 'm', 'B', 'x'};
    return by_map[RT_MIN(self->map, MAP_0F3A + 1)];
}

/* True if the operand is relative to the instruction. Its 4 bytes are then the last read. */
static bool read_modrm(decoder *self)
{
    self->modrm = next_byte(self);
    int mod = self->modrm >> 6, rm = self->modrm & 7;
    int base = mod != 3 && rm == 4 ? next_byte(self) & 7 : rm;
    rt_cursor_take(&self->in, mod == 1 ? 1 : mod == 2 || (mod == 0 && base == 5) ? 4 : 0);
    return mod == 0 && rm == 5;
}

static int opcode_extension(const decoder *self)
{
    return self->modrm >> 3 & 7;
}

static size_t immediate_size(const decoder *self, char letter)
{
    bool is_wide = self->rex & 8;
    if ((letter == 't' || letter == 'T') && opcode_extension(self) != 0)
        return 0;
    if (letter == 'a' || (letter == 'v' && is_wide))
        return 8;
    if (strchr("zZvT", letter))
        return self->has_short_operand && !is_wide ? 2 : 4;
    return letter == 'J' ? 4 : strchr("bBtj", letter) ? 1 : 0;
}

static rt_x86_kind kind_of_instruction(const decoder *self, bool is_direct)
{
    int first = self->map == MAP_FIRST ? self->opcode : 0;
    if (first == 0xe8 || (first == 0xff && opcode_extension(self) == 2))
        return RT_X86_CALL;
    if (first == 0xff && opcode_extension(self) == 4)
        return RT_X86_TABLE_JUMP;
    if (is_direct)
        return first == 0xe9 || first == 0xeb ? RT_X86_JUMP : RT_X86_BRANCH;
    return first == 0xc3 ? RT_X86_RETURN : RT_X86_PLAIN;
}

rt_x86 rt_x86_decode(const uint8_t *code, size_t available)
{
    decoder self = {.in.rest = {(const char *)code, available}};
    char letter = read_opcode(&self);
    rt_x86 result = {.is_direct = letter == 'j' || letter == 'J'};
    if (strchr("mBZtT", letter) && read_modrm(&self))
        result.relative_at = (uint8_t)(available - self.in.rest.len - 4);
    uint64_t immediate = rt_cursor_fixed(&self.in, immediate_size(&self, letter));
    result.distance = letter == 'j' ? (int8_t)immediate : (int32_t)immediate;
    result.kind = (uint8_t)kind_of_instruction(&self, result.is_direct);
    bool is_table_jump = result.kind == RT_X86_TABLE_JUMP, has_register = self.modrm >> 6 == 3;
    result.operand =
        (uint8_t)(is_table_jump ? (self.rex & 1) << 3 | (self.modrm & 7) : self.opcode & 15);
    if (letter != 'x' && !self.in.failed && (!is_table_jump || has_register))
        result.size = (uint8_t)(available - self.in.rest.len);
    return result;
}

/* Takes off an instruction of `size` bytes, if the code starts with `start`. */
static bool skip_instruction(rt_str *code, const char *start, size_t size)
{
    if (code->len < size || memcmp(code->at, start, strlen(start)) != 0)
        return false;
    *code = (rt_str){code->at + size, code->len - size};
    return true;
}

bool rt_x86_is_prologue(rt_str code)
{
    skip_instruction(&code, "\xf3\x0f\x1e\xfa", 4);        /* endbr64 */
    skip_instruction(&code, "\x4c\x8d\x54\x24\x08", 5);    /* gcc aligns the stack: lea, */
    skip_instruction(&code, "\x48\x83\xe4", 4);            /* and, */
    skip_instruction(&code, "\x41\xff\x72\xf8", 4);        /* push */
    return skip_instruction(&code, "\x55\x48\x89\xe5", 4); /* push %rbp; mov %rsp, %rbp */
}

bool rt_x86_is_epilogue(rt_str code)
{
    while (skip_instruction(&code, "\x90", 1)) /* nop */
        continue;
    return rt_str_is(code, "\xc9\xc3") || rt_str_is(code, "\x5d\xc3"); /* leave or pop, and ret */
}

#endif
