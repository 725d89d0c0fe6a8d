/* The lines of a file of the game's, of which a patch may show only some. */
#ifndef RT_CODE_FILE_LINES_H
#define RT_CODE_FILE_LINES_H

#include "core/text.h"
#include "model/lines.h"

/* Item 0 is line 1, without its newline. A line that is not known has a NULL `at`. */
typedef RT_ARRAY(rt_str) rt_file_lines;

static inline rt_str rt_file_line(rt_file_lines lines, uint32_t line)
{
    return line >= 1 && line <= lines.count ? lines.at[line - 1] : (rt_str){0};
}

/* They point into the text. */
rt_file_lines rt_file_lines_of(rt_arena *arena, rt_str text);

/* Reads a file into the arena. False if it cannot be read, is no text, or passes a limit. */
bool rt_file_lines_read(rt_arena *arena, const char *path, rt_file_lines *lines);

/* Less the white space at its end, and at both ends. */
rt_str rt_trim_end(rt_str text);
rt_str rt_trim(rt_str text);

/* Whether it can be part of a name. So can any character beyond ASCII. */
static inline bool rt_is_name_byte(char c)
{
    return rt_is_ascii_letter(c) || (c >= '0' && c <= '9') || c == '_' || c & 0x80;
}

/* Removes the next run of such bytes from `rest`, with all before it. Empty if there is none. */
rt_str rt_take_name(rt_str *rest);

#endif
