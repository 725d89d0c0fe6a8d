/* Text within an element: its direction, and marks on the characters that differ from another's. */
#include "report/html/page.h"

#include "wording/characters.h"
#include "wording/contrast.h"
#include "wording/escape.h"

#include <ctype.h>

enum { SHORT_NAME_BYTES = 12 }; /* so many fit in the narrowest column */

/* Before a dot or a bracket, and after an underscore; but not within a number or a run of them. */
static bool may_break_at(rt_str name, size_t at)
{
    if (at == 0 || name.len <= SHORT_NAME_BYTES || name.at[at - 1] == name.at[at])
        return false;
    char before = name.at[at - 1], after = name.at[at];
    bool is_fraction = at + 1 < name.len && isdigit((unsigned char)before) &&
                       isdigit((unsigned char)name.at[at + 1]);
    return before == '_' || after == '[' || (after == '.' && !is_fraction);
}

static void write_part(rt_page *page, rt_str text, const bool *is_marked, bool is_name, size_t at,
                       size_t end)
{
    while (at < end) {
        size_t next = at + 1;
        while (next < end && (!is_marked || is_marked[next] == is_marked[at]) &&
               !(is_name && may_break_at(text, next)))
            next++;
        rt_page_put(page, is_name && may_break_at(text, at) ? "<wbr>" : "");
        rt_page_put(page, is_marked && is_marked[at] ? "<mark>%S</mark>" : "%S",
                    (rt_str){text.at + at, next - at});
        at = next;
    }
}

/* Right-to-left words are isolated, or the numbers and arrows after them would run their way. */
static void write_text(rt_page *page, rt_str text, const bool *is_marked, bool is_name)
{
    size_t written = 0;
    for (size_t at = 0, len; at < text.len; at += RT_MAX(len, 1)) {
        len =
            text.at[at] & 0x80 ? rt_right_to_left_length((rt_str){text.at + at, text.len - at}) : 0;
        if (len == 0)
            continue;
        write_part(page, text, is_marked, is_name, written, at);
        rt_page_put(page, "<bdi>");
        write_part(page, text, is_marked, is_name, at, written = at + len);
        rt_page_put(page, "</bdi>");
    }
    write_part(page, text, is_marked, is_name, written, text.len);
}

void rt_page_text(rt_page *page, rt_str text, const bool *is_marked)
{
    write_text(page, text, is_marked, false);
}

void rt_page_name(rt_page *page, rt_str name)
{
    write_text(page, name, NULL, true);
}

static size_t count_true(const bool *flags, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += flags[i];
    return total;
}

/* Texts of one length are compared place by place, as the rows of a board are, unless an alignment
 * explains them with far fewer marks. NULL if a third of the shorter differs, for marks would then
 * be scattered. */
static const bool *shared_characters(rt_arena *arena, rt_texts own, rt_texts other)
{
    const bool *aligned = rt_align(arena, own, other).is_shared[0];
    size_t shared = count_true(aligned, own.count);
    if (3 * shared < 2 * RT_MIN(own.count, other.count) || shared == 0)
        return NULL;
    if (own.count != other.count)
        return aligned;
    bool *in_place = RT_NEW(arena, bool, own.count);
    for (size_t i = 0; i < own.count; i++)
        in_place[i] = rt_str_equal(own.at[i], other.at[i]);
    return own.count - count_true(in_place, own.count) <= 2 * (own.count - shared) ? in_place
                                                                                   : aligned;
}

void rt_page_marked(rt_page *page, const char *text, const char *other)
{
    enum { SHORTEST_MARKED = 8 }; /* a shorter text, such as a number, is read at a glance */
    rt_arena scratch = {0};
    const rt_str whole = rt_str_of(text);
    const rt_texts own = rt_revealed_characters(&scratch, text);
    const bool *is_shared =
        other && own.count >= SHORTEST_MARKED
            ? shared_characters(&scratch, own, rt_revealed_characters(&scratch, other))
            : NULL;
    bool *is_marked = is_shared ? RT_NEW(&scratch, bool, whole.len) : NULL;
    for (size_t i = 0, at = 0; is_shared && i < own.count; i++)
        for (size_t end = at + own.at[i].len; at < end; at++)
            is_marked[at] = !is_shared[i];
    rt_page_text(page, whole, is_marked);
    rt_arena_free(&scratch);
}
