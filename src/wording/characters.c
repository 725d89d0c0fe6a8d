/* The tables hold whole blocks of Unicode, so that they need no change with each of its versions.
 */
#include "wording/characters.h"

enum { NON_JOINER = 0x200c, JOINER = 0x200d, AS_TEXT = 0xfe0e, AS_EMOJI = 0xfe0f };
enum { KEYCAP = 0x20e3, BLACK_FLAG = 0x1f3f4, FIRST_JAMO = 0x1100, FIRST_JAMO_VOWEL = 0x1160 };

typedef struct {
    uint32_t first, last;
} range;

static bool is_in(uint32_t code, const range *ranges, size_t count)
{
    for (size_t i = 0; i < count && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

#define IS_IN(code, rising_ranges) is_in(code, rising_ranges, RT_COUNT(rising_ranges))

/* Unicode's spaces and default-ignorable characters, and the blank of Braille. */
static const range blanks[] = {
    {0xa0, 0xa0},     {0xad, 0xad},       {0x61c, 0x61c},     {0x1680, 0x1680},  {0x17b4, 0x17b5},
    {0x180b, 0x180f}, {0x2000, 0x200f},   {0x2028, 0x202f},   {0x205f, 0x206f},  {0x2800, 0x2800},
    {0x3000, 0x3000}, {0x3164, 0x3164},   {0xfe00, 0xfe0f},   {0xfeff, 0xfeff},  {0xffa0, 0xffa0},
    {0xfff0, 0xfffb}, {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff}};

/* Accents, the parts of Hangul, and the voicing of kana. */
static const range combining[] = {{0x300, 0x36f},   {0x1100, 0x11ff}, {0x1ab0, 0x1aff},
                                  {0x1dc0, 0x1dff}, {0x20d0, 0x20ff}, {0x3099, 0x309a},
                                  {0xfe20, 0xfe2f}};

/* Pictures, which resemble no letter; and symbols, which are emoji only with AS_EMOJI. */
static const range pictures[] = {{0x2600, 0x26ff}, {0x1f1e6, 0x1f1ff}, {0x1f300, 0x1faff}};
static const range symbols[] = {{0xa9, 0xa9},     {0xae, 0xae},     {0x203c, 0x203c},
                                {0x2049, 0x2049}, {0x2122, 0x27bf}, {0x2934, 0x2b55},
                                {0x3030, 0x303d}, {0x3297, 0x3299}, {0x1f000, 0x1f2ff}};
static const range countries[] = {{0x1f1e6, 0x1f1ff}}, skin_tones[] = {{0x1f3fb, 0x1f3ff}},
                   tags[] = {{0xe0020, 0xe007f}};

/* Hebrew, Arabic and their neighbours, with their forms for presentation. */
static const range right_to_left[] = {
    {0x590, 0x8ff}, {0xfb1d, 0xfdff}, {0xfe70, 0xfefc}, {0x10800, 0x10fff}, {0x1e800, 0x1efff}};

bool rt_is_combining(uint32_t code)
{
    return IS_IN(code, combining);
}

bool rt_is_hard_to_see(uint32_t code)
{
    return IS_IN(code, blanks) || rt_is_combining(code);
}

/* The code point at `at`, or 0 if there is none. Sets `end` to the place after it. */
static uint32_t code_at(rt_str text, size_t at, size_t *end)
{
    uint32_t code = 0;
    size_t len = at < text.len ? rt_utf8_decode((rt_str){text.at + at, text.len - at}, &code) : 0;
    *end = at + RT_MAX(len, 1);
    return len ? code : 0;
}

/* The end of the picture that starts at `at`, with what modifies it; or `at` if there is none. */
static size_t pass_picture(rt_str text, size_t at)
{
    size_t end, next;
    uint32_t base = code_at(text, at, &end), code = code_at(text, end, &next);
    bool has_form = code == AS_EMOJI || code == AS_TEXT;
    if (has_form && base && base < 0x80 && strchr("#*0123456789", (int)base))
        return code_at(text, next, &end) == KEYCAP ? end : at;
    if (!IS_IN(base, pictures) && !(IS_IN(base, symbols) && (has_form || at > 0)))
        return at;
    if (has_form || IS_IN(code, skin_tones) || (IS_IN(base, countries) && IS_IN(code, countries)))
        return next;
    while (base == BLACK_FLAG && IS_IN(code_at(text, end, &next), tags))
        end = next;
    return end;
}

/* Whether the first character is ASCII, and nothing follows that could modify it. */
static bool starts_plainly(rt_str text)
{
    return text.len && !((text.at[0] | text.at[text.len > 1]) & 0x80);
}

size_t rt_plain_length(rt_str text)
{
    static const bool is_syntax[0x80] = {
        ['<'] = 1, ['>'] = 1, ['&'] = 1, ['"'] = 1, ['\''] = 1, [':'] = 1, ['['] = 1, [0x7f] = 1};
    size_t len = 0;
    while (starts_plainly((rt_str){text.at + len, text.len - len}) && text.at[len] >= ' ' &&
           !is_syntax[(unsigned char)text.at[len]])
        len++;
    return len;
}

size_t rt_emoji_length(rt_str text)
{
    if (starts_plainly(text))
        return 0;
    size_t end = pass_picture(text, 0), next;
    while (end && code_at(text, end, &next) == JOINER && pass_picture(text, next) > next)
        end = pass_picture(text, next);
    return end;
}

/* Persian and the scripts of India spell with joiners. */
size_t rt_character_length(rt_str text)
{
    if (starts_plainly(text))
        return 1;
    size_t end = rt_emoji_length(text), next, after;
    if (end || text.len == 0)
        return end;
    uint32_t base = code_at(text, 0, &end);
    bool takes_joiners = base >= 0x600 && base < 0xe00;
    while (base > ' ' && !IS_IN(base, blanks)) {
        uint32_t code = code_at(text, end, &next);
        bool joins = takes_joiners && (code == JOINER || code == NON_JOINER) &&
                     code_at(text, next, &after) >= 0x80;
        if (!joins && (!rt_is_combining(code) || (code >= FIRST_JAMO && code < FIRST_JAMO_VOWEL)))
            break;
        end = next;
    }
    return end;
}

size_t rt_right_to_left_length(rt_str text)
{
    size_t end = 0;
    for (size_t at = 0, next; at < text.len; at = next) {
        uint32_t code = code_at(text, at, &next);
        bool is_between = code == JOINER || code == NON_JOINER ||
                          (code && code < 0x80 && strchr(" !',-.0123456789?", (int)code));
        if (IS_IN(code, right_to_left) && !IS_IN(code, blanks))
            end = next;
        else if (!end || !is_between || (code == ' ' && text.at[at - 1] == ' '))
            break;
    }
    return end;
}
