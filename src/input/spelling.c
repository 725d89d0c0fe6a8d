/* libyaml types nothing, so the core schema is here: `no` is a word, and `010` is ten. */
#include "input/spelling.h"

#include "core/words.h"

#define IS_ONE_OF(text, ...)                                                                  \
    rt_words_have(                                                                            \
        (rt_words){(const char *[]){__VA_ARGS__}, RT_COUNT(((const char *[]){__VA_ARGS__}))}, \
        text)

static size_t digits_at(const char *at)
{
    return strspn(at, "0123456789");
}

static bool is_decimal(rt_str text)
{
    const char *at = text.at + (text.at[0] == '-' || text.at[0] == '+');
    size_t digits = digits_at(at);
    at += digits;
    if (*at == '.') {
        digits += digits_at(at + 1);
        at += 1 + digits_at(at + 1);
    }
    if (digits && (*at == 'e' || *at == 'E')) {
        at += 1 + (at[1] == '-' || at[1] == '+');
        digits = digits_at(at);
        at += digits;
    }
    return digits && at == text.at + text.len;
}

static bool has_base(rt_str text)
{
    if (text.len < 3 || text.at[0] != '0' || (text.at[1] != 'x' && text.at[1] != 'o'))
        return false;
    const char *digits = text.at[1] == 'x' ? "0123456789abcdefABCDEF" : "01234567";
    return strspn(text.at + 2, digits) == text.len - 2;
}

rt_spelling rt_spelling_of(rt_str text)
{
    if (is_decimal(text))
        return strpbrk(text.at, ".eE") ? RT_SPELT_AS_REAL : RT_SPELT_AS_INTEGER;
    if (has_base(text))
        return RT_SPELT_WITH_BASE;
    if (text.len > strlen("false"))
        return RT_SPELT_AS_TEXT;
    if (IS_ONE_OF(text, "", "~", "null", "Null", "NULL"))
        return RT_SPELT_AS_NULL;
    if (IS_ONE_OF(text, "true", "True", "TRUE", "false", "False", "FALSE"))
        return RT_SPELT_AS_BOOL;
    size_t sign = text.at[0] == '-' || text.at[0] == '+';
    rt_str unsigned_text = {text.at + sign, text.len - sign};
    return IS_ONE_OF(text, ".nan", ".NaN", ".NAN") ||
                   IS_ONE_OF(unsigned_text, ".inf", ".Inf", ".INF")
               ? RT_SPELT_NOT_FINITE
               : RT_SPELT_AS_TEXT;
}
