/* The modules of this process, and the sections and symbols of their files. */
#include "module.h"

#ifdef RT_TELLS_LINES

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    rt_arena *arena;
    RT_ARRAY(rt_elf) found;
} module_search;

static int add_module(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    module_search *search = context;
    rt_elf elf = {
        .path = search->found.count == 0 ? "/proc/self/exe" : info->dlpi_name,
        .bias = info->dlpi_addr,
        .headers = {(const char *)info->dlpi_phdr, info->dlpi_phnum * sizeof(Elf64_Phdr)}};
    *RT_PUSH(search->arena, search->found.at, search->found.count) = elf;
    return 0;
}

size_t rt_elf_list(rt_arena *arena, rt_elf **modules)
{
    module_search search = {.arena = arena};
    dl_iterate_phdr(add_module, &search);
    *modules = search.found.at;
    return search.found.count;
}

static rt_str map_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (rt_str){0};
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *memory = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return memory == MAP_FAILED ? (rt_str){0} : (rt_str){memory, size};
}

/* Empty if it is not all within the file. */
static rt_str file_part(const rt_elf *elf, size_t offset, size_t size)
{
    bool fits = offset < elf->file.len && size <= elf->file.len - offset;
    return fits ? (rt_str){elf->file.at + offset, size} : (rt_str){0};
}

static rt_str section_bytes(const rt_elf *elf, const Elf64_Shdr *section)
{
    if (section->sh_type == SHT_NOBITS || (section->sh_flags & SHF_COMPRESSED))
        return (rt_str){0};
    return file_part(elf, section->sh_offset, section->sh_size);
}

static const char *name_in(rt_str names, size_t offset)
{
    return offset < names.len && names.at[names.len - 1] == 0 ? names.at + offset : "";
}

static int compare_symbols(const void *a, const void *b)
{
    const rt_symbol *left = a, *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return strcmp(left->name, right->name);
}

static void read_symbols(rt_arena *arena, rt_elf *elf, rt_str table, rt_str names)
{
    size_t total = table.len / sizeof(Elf64_Sym), count = 0;
    rt_symbol *found = elf->functions.at = RT_NEW(arena, rt_symbol, total);
    for (size_t i = 0; i < total; i++) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)table.at + i;
        const char *name = name_in(names, symbol->st_name);
        bool is_thunk = strncmp(name, "_ZT", 3) == 0; /* which C++ makes, with no source */
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
            symbol->st_size > 0 && !is_thunk)
            found[count++] = (rt_symbol){elf->bias + symbol->st_value, symbol->st_size, name};
    }
    qsort(found, count, sizeof *found, compare_symbols);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || found[i].start != found[i - 1].start)
            found[elf->functions.count++] = found[i];
}

static void keep_section(rt_elf *elf, const char *name, const Elf64_Shdr *section)
{
    static const char *const names[] = {".debug_info",     ".debug_abbrev", ".debug_line",
                                        ".debug_line_str", ".debug_str",    ".debug_str_offsets"};
    rt_str *const places[] = {&elf->info,     &elf->abbrev, &elf->line,
                              &elf->line_str, &elf->str,    &elf->str_offsets};
    for (size_t i = 0; i < RT_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            *places[i] = section_bytes(elf, section);
    if (strcmp(name, ".eh_frame") == 0)
        elf->eh_frame = (rt_str){rt_at_address(elf->bias + section->sh_addr), section->sh_size};
}

static bool read_sections(rt_arena *arena, rt_elf *elf)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file_part(elf, 0, sizeof *header).at;
    if (!header || !rt_str_equal(file_part(elf, header->e_phoff, elf->headers.len), elf->headers))
        return false; /* it is not the file that was loaded */
    size_t count = header->e_shnum;
    const Elf64_Shdr *
        symbols = NULL,
       *sections = (const Elf64_Shdr *)file_part(elf, header->e_shoff, count * sizeof *sections).at;
    if (!sections || header->e_shstrndx >= count)
        return false;
    rt_str names = section_bytes(elf, &sections[header->e_shstrndx]);
    for (size_t i = 0; i < count; i++) {
        keep_section(elf, name_in(names, sections[i].sh_name), &sections[i]);
        if (sections[i].sh_type == SHT_SYMTAB && sections[i].sh_link < count)
            symbols = &sections[i];
    }
    if (!symbols || elf->info.len == 0)
        return false;
    read_symbols(arena, elf, section_bytes(elf, symbols),
                 section_bytes(elf, &sections[symbols->sh_link]));
    return true;
}

bool rt_elf_open(rt_arena *arena, rt_elf *elf)
{
    elf->file = map_file(elf->path);
    if (read_sections(arena, elf))
        return true;
    rt_elf_close(elf);
    return false;
}

void rt_elf_close(rt_elf *elf)
{
    if (elf->file.at)
        munmap((void *)elf->file.at, elf->file.len);
    elf->file = (rt_str){0};
}

#endif
