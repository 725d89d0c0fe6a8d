/* The source files and line table of each compilation unit, in 32-bit DWARF up to version 5.
 * Of .debug_info, only the entry of the unit itself is read. */
#include "cursor.h"

#ifdef RT_TELLS_LINES

/* The standard's numbers, without its prefix DW_. */
enum { UT_COMPILE = 1, LNCT_PATH = 1, LNCT_DIRECTORY_INDEX = 2 };
enum {
    AT_NAME = 3,
    AT_STMT_LIST = 0x10,
    AT_COMP_DIR = 0x1b,
    AT_PRODUCER = 0x25,
    AT_STR_OFFSETS_BASE = 0x72
};
enum {
    LNS_EXTENDED,
    LNS_COPY,
    LNS_ADVANCE_PC,
    LNS_ADVANCE_LINE,
    LNS_SET_FILE,
    LNS_CONST_ADD_PC = 8,
    LNS_FIXED_ADVANCE_PC
};
enum { LNE_END_SEQUENCE = 1, LNE_SET_ADDRESS };
enum {
    FORM_ADDR = 1,
    FORM_DATA2 = 5,
    FORM_DATA4,
    FORM_DATA8,
    FORM_STRING,
    FORM_DATA1 = 0xb,
    FORM_FLAG,
    FORM_STRP = 0xe,
    FORM_UDATA,
    FORM_SEC_OFFSET = 0x17,
    FORM_FLAG_PRESENT = 0x19,
    FORM_STRX,
    FORM_ADDRX,
    FORM_DATA16 = 0x1e,
    FORM_LINE_STRP,
    FORM_IMPLICIT_CONST = 0x21,
    FORM_RNGLISTX = 0x23,
    FORM_STRX1 = 0x25,
    FORM_STRX2,
    FORM_STRX3,
    FORM_STRX4
};

typedef struct {
    uint64_t form, number;
    const char *text; /* for FORM_STRING */
} attribute;

typedef struct {
    rt_arena *arena;
    const rt_elf *elf;
    attribute name, folder, producer, line_table, str_offsets_base;
    RT_ARRAY(const char *) folders;
    rt_unit unit;
} unit_reader;

static attribute read_attribute(rt_cursor *in, uint64_t form)
{
    static const uint8_t sizes[] = {
        [FORM_ADDR] = 8,      [FORM_DATA1] = 1,      [FORM_DATA2] = 2, [FORM_DATA4] = 4,
        [FORM_DATA8] = 8,     [FORM_DATA16] = 16,    [FORM_FLAG] = 1,  [FORM_STRP] = 4,
        [FORM_LINE_STRP] = 4, [FORM_SEC_OFFSET] = 4, [FORM_STRX1] = 1, [FORM_STRX2] = 2,
        [FORM_STRX3] = 3,     [FORM_STRX4] = 4};
    attribute read = {.form = form};
    if (form < RT_COUNT(sizes) && sizes[form])
        read.number = rt_cursor_fixed(in, sizes[form]);
    else if (form == FORM_UDATA || form == FORM_STRX || form == FORM_ADDRX || form == FORM_RNGLISTX)
        read.number = rt_cursor_uleb(in);
    else if (form == FORM_STRING)
        read.text = rt_cursor_text(in);
    else if (form != FORM_FLAG_PRESENT && form != FORM_IMPLICIT_CONST)
        in->failed = true;
    return read;
}

static const char *attribute_text(const unit_reader *self, attribute value)
{
    const rt_elf *elf = self->elf;
    if (value.form == FORM_STRING || !value.form)
        return value.text ? value.text : "";
    if (value.form != FORM_STRP && value.form != FORM_LINE_STRP) {
        rt_cursor offset =
            rt_cursor_at(elf->str_offsets, self->str_offsets_base.number + 4 * value.number);
        value.number = rt_cursor_fixed(&offset, 4);
    }
    rt_cursor in =
        rt_cursor_at(value.form == FORM_LINE_STRP ? elf->line_str : elf->str, value.number);
    return rt_cursor_text(&in);
}

/* False at the end of an abbreviation. */
static bool next_specification(rt_cursor *abbreviation, uint64_t *name, uint64_t *form)
{
    *name = rt_cursor_uleb(abbreviation);
    *form = rt_cursor_uleb(abbreviation);
    if (*form == FORM_IMPLICIT_CONST)
        rt_cursor_uleb(abbreviation);
    return *name != 0;
}

static rt_cursor find_abbreviation(rt_cursor table, uint64_t code)
{
    for (uint64_t name, form;;) {
        bool found = rt_cursor_uleb(&table) == code;
        rt_cursor_uleb(&table);    /* the tag */
        rt_cursor_take(&table, 1); /* whether it has children */
        if (found || table.failed)
            return table;
        while (next_specification(&table, &name, &form))
            continue;
    }
}

static bool read_unit_entry(unit_reader *self, rt_cursor in)
{
    uint64_t version = rt_cursor_fixed(&in, 2);
    if (version > 5 || (version == 5 && rt_cursor_fixed(&in, 1) != UT_COMPILE))
        return false;
    rt_cursor_take(&in, version == 5); /* the size of an address comes here or below */
    rt_cursor table = rt_cursor_at(self->elf->abbrev, rt_cursor_fixed(&in, 4));
    rt_cursor_take(&in, version < 5);
    rt_cursor abbreviation = find_abbreviation(table, rt_cursor_uleb(&in));
    for (uint64_t name, form; next_specification(&abbreviation, &name, &form);) {
        attribute value = read_attribute(&in, form);
        if (name == AT_NAME)
            self->name = value;
        else if (name == AT_COMP_DIR)
            self->folder = value;
        else if (name == AT_PRODUCER)
            self->producer = value;
        else if (name == AT_STMT_LIST)
            self->line_table = value;
        else if (name == AT_STR_OFFSETS_BASE)
            self->str_offsets_base = value;
    }
    return !in.failed && self->line_table.form;
}

/* `producer` is the compiler's name, and its options if it recorded them. The last -O counts. */
static bool is_unoptimized(const char *producer)
{
    const char *level = NULL;
    for (const char *at = producer; (at = strstr(at, " -O")); at++)
        level = at + strlen(" -O");
    return level ? *level == '0' : strstr(producer, " -") != NULL;
}

static const char *join_path(const unit_reader *self, const char *folder, const char *name)
{
    return *name == '/' || !*folder ? name : rt_format(self->arena, "%s/%s", folder, name);
}

static void add_folder(unit_reader *self, const char *name, uint64_t unused)
{
    (void)unused;
    const char *path = join_path(self, attribute_text(self, self->folder), name);
    *RT_PUSH(self->arena, self->folders.at, self->folders.count) = path;
}

static void add_file(unit_reader *self, const char *name, uint64_t folder)
{
    const char *path =
        folder < self->folders.count ? join_path(self, self->folders.at[folder], name) : "";
    *RT_PUSH(self->arena, self->unit.files.at, self->unit.files.count) = path;
}

/* Before version 5, the unit's own folder and file come first without being listed. */
static void read_old_paths(unit_reader *self, rt_cursor *in)
{
    add_folder(self, ".", 0);
    for (const char *name; *(name = rt_cursor_text(in));)
        add_folder(self, name, 0);
    add_file(self, attribute_text(self, self->name), 0);
    for (const char *name; *(name = rt_cursor_text(in));) {
        add_file(self, name, rt_cursor_uleb(in));
        rt_cursor_uleb(in); /* its time */
        rt_cursor_uleb(in); /* and its size */
    }
}

static void read_paths(unit_reader *self, rt_cursor *in,
                       void (*add)(unit_reader *self, const char *name, uint64_t folder))
{
    uint64_t field_count = rt_cursor_fixed(in, 1);
    const rt_cursor first_field = *in;
    for (uint64_t i = 0; i < 2 * field_count; i++)
        rt_cursor_uleb(in);
    for (uint64_t left = rt_cursor_uleb(in); left > 0 && in->rest.len > 0; left--) {
        rt_cursor fields = first_field;
        attribute name = {0}, folder = {0};
        for (uint64_t i = 0; i < field_count; i++) {
            uint64_t content = rt_cursor_uleb(&fields);
            attribute value = read_attribute(in, rt_cursor_uleb(&fields));
            if (content == LNCT_PATH)
                name = value;
            else if (content == LNCT_DIRECTORY_INDEX)
                folder = value;
        }
        add(self, attribute_text(self, name), folder.number);
    }
}

typedef struct {
    int8_t line_base;
    uint8_t line_range, opcode_base;
    rt_str operand_counts;
    rt_line_row now,
        open; /* the registers; and the row that the next one will end, if it has a line */
} line_machine;

/* A row without instructions is dropped: those at its address belong to the next. */
static void start_row(unit_reader *self, line_machine *machine)
{
    rt_line_row row = machine->open;
    machine->open = machine->now;
    if (row.line == 0 || row.file >= self->unit.files.count || machine->now.start <= row.start)
        return;
    row.size = machine->now.start - row.start;
    row.start += self->elf->bias;
    *RT_PUSH(self->arena, self->unit.rows.at, self->unit.rows.count) = row;
}

static void run_extended(unit_reader *self, line_machine *machine, rt_cursor in)
{
    uint64_t opcode = rt_cursor_fixed(&in, 1);
    if (opcode == LNE_SET_ADDRESS) {
        machine->now.start = rt_cursor_fixed(&in, 8);
    } else if (opcode == LNE_END_SEQUENCE) {
        start_row(self, machine);
        machine->open = (rt_line_row){0};
        machine->now = (rt_line_row){.file = 1, .line = 1};
    }
}

static void run_opcode(unit_reader *self, line_machine *machine, rt_cursor *in)
{
    rt_line_row *now = &machine->now;
    uint8_t opcode = (uint8_t)rt_cursor_fixed(in, 1);
    if (opcode >= machine->opcode_base) {
        int special = opcode - machine->opcode_base;
        now->start += (size_t)(special / machine->line_range);
        now->line += (size_t)(machine->line_base + special % machine->line_range);
        start_row(self, machine);
    } else if (opcode == LNS_EXTENDED) {
        run_extended(self, machine, rt_cursor_take(in, rt_cursor_uleb(in)));
    } else if (opcode == LNS_COPY) {
        start_row(self, machine);
    } else if (opcode == LNS_ADVANCE_PC) {
        now->start += rt_cursor_uleb(in);
    } else if (opcode == LNS_ADVANCE_LINE) {
        now->line += rt_cursor_leb(in, true);
    } else if (opcode == LNS_SET_FILE) {
        now->file = rt_cursor_uleb(in);
    } else if (opcode == LNS_CONST_ADD_PC) {
        now->start += (size_t)((UINT8_MAX - machine->opcode_base) / machine->line_range);
    } else if (opcode == LNS_FIXED_ADVANCE_PC) {
        now->start += rt_cursor_fixed(in, 2);
    } else {
        for (int i = 0; i < machine->operand_counts.at[opcode - 1]; i++)
            rt_cursor_uleb(in);
    }
}

static bool read_line_table(unit_reader *self)
{
    rt_cursor section = rt_cursor_at(self->elf->line, self->line_table.number);
    rt_cursor program = rt_cursor_record(&section);
    uint64_t version = rt_cursor_fixed(&program, 2);
    rt_cursor_take(&program, version == 5 ? 2 : 0); /* the sizes of an address and a segment */
    rt_cursor header = rt_cursor_record(&program);
    rt_cursor_take(&header, version >= 4 ? 3 : 2); /* units that are 1 on x86, and is_stmt */
    line_machine machine = {.now = {.file = 1, .line = 1}};
    machine.line_base = (int8_t)rt_cursor_fixed(&header, 1);
    machine.line_range = (uint8_t)rt_cursor_fixed(&header, 1);
    machine.opcode_base = (uint8_t)rt_cursor_fixed(&header, 1);
    machine.operand_counts = rt_cursor_take(&header, machine.opcode_base - 1U).rest;
    if (version == 5) {
        read_paths(self, &header, add_folder);
        read_paths(self, &header, add_file);
    } else {
        read_old_paths(self, &header);
    }
    if (version > 5 || header.failed || machine.line_range == 0)
        return false;
    while (program.rest.len > 0)
        run_opcode(self, &machine, &program);
    return !program.failed;
}

rt_unit rt_dwarf_take_unit(rt_arena *arena, const rt_elf *elf, rt_str *info)
{
    unit_reader self = {.arena = arena, .elf = elf};
    rt_cursor units = {.rest = *info}, unit = rt_cursor_record(&units);
    *info = units.rest;
    if (!read_unit_entry(&self, unit) || !read_line_table(&self))
        return (rt_unit){0};
    self.unit.is_unoptimized = is_unoptimized(attribute_text(&self, self.producer));
    return self.unit;
}

#endif
