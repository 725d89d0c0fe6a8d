/* Words and lists of them. Nothing here follows the locale. */
#include "core/words.h"

#include <stdlib.h>

void rt_words_add(rt_arena *arena, rt_words *words, const char *word)
{
    *RT_PUSH(arena, words->at, words->count) = word;
}

bool rt_words_have(rt_words words, rt_str word)
{
    for (size_t i = 0; i < words.count; i++)
        if (rt_str_is(word, words.at[i]))
            return true;
    return false;
}

void rt_words_add_once(rt_arena *arena, rt_words *words, rt_str word)
{
    if (!rt_words_have(*words, word))
        rt_words_add(arena, words, rt_str_copy(arena, word).at);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void rt_words_sort(rt_words words)
{
    if (words.count > 1)
        qsort(words.at, words.count, sizeof *words.at, compare_words);
}

rt_words rt_words_split(rt_arena *arena, rt_str text, char separator)
{
    rt_words words = {0};
    for (size_t start = 0, end; start < text.len; start = end + 1) {
        for (end = start; end < text.len && text.at[end] != separator;)
            end++;
        rt_str word = {text.at + start, end - start};
        while (word.len && word.at[0] == ' ')
            word = (rt_str){word.at + 1, word.len - 1};
        while (word.len && word.at[word.len - 1] == ' ')
            word.len--;
        if (word.len)
            rt_words_add(arena, &words, rt_str_copy(arena, word).at);
    }
    return words;
}

const char *rt_words_join(rt_arena *arena, rt_words words, const char *separator)
{
    rt_buf text = {0};
    for (size_t i = 0; i < words.count; i++)
        rt_buf_printf(&text, "%s%s", i ? separator : "", words.at[i]);
    return rt_buf_finish(&text, arena).at;
}

const char *rt_lower_case(rt_arena *arena, rt_str text)
{
    char *lower = (char *)rt_str_copy(arena, text).at;
    for (size_t i = 0; i < text.len; i++)
        lower[i] = (char)(rt_is_ascii_letter(lower[i]) ? lower[i] | 0x20 : lower[i]);
    return lower;
}

const char *rt_upper_case(rt_arena *arena, rt_str text)
{
    char *upper = (char *)rt_str_copy(arena, text).at;
    for (size_t i = 0; i < text.len; i++)
        if (upper[i] >= 'a' && upper[i] <= 'z')
            upper[i] = (char)(upper[i] - 'a' + 'A');
    return upper;
}

static bool is_glob_mark(char c)
{
    return c == '*' || c == '?' || c == '\\';
}

const char *rt_glob_quote(rt_arena *arena, rt_str text)
{
    rt_buf glob = {0};
    for (size_t i = 0; i < text.len; i++) {
        rt_buf_puts(&glob, is_glob_mark(text.at[i]) ? "\\" : "");
        rt_buf_putc(&glob, text.at[i]);
    }
    return rt_buf_finish(&glob, arena).at;
}

bool rt_glob_match(rt_str glob, rt_str text)
{
    size_t g = 0, t = 0, after_star = 0, resume = 0;
    while (t < text.len) {
        size_t escape = g + 1 < glob.len && glob.at[g] == '\\' && is_glob_mark(glob.at[g + 1]);
        if (g < glob.len && glob.at[g] == '*') {
            after_star = ++g;
            resume = t;
        } else if (g < glob.len && glob.at[g] == '?') {
            for (g++, t++; t < text.len && rt_utf8_is_tail(text.at[t]);)
                t++;
        } else if (g < glob.len && glob.at[g + escape] == text.at[t]) {
            g += escape + 1;
            t++;
        } else if (after_star) {
            g = after_star;
            t = ++resume;
        } else {
            return false;
        }
    }
    while (g < glob.len && glob.at[g] == '*')
        g++;
    return g == glob.len;
}

const char *rt_shell_quote(rt_arena *arena, const char *word)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                               "0123456789_@%+:,./-";
    if (word[0] && word[strspn(word, safe)] == '\0')
        return word;
    rt_buf quoted = {0};
    rt_buf_putc(&quoted, '\'');
    for (; *word; word++)
        rt_buf_add(&quoted, *word == '\'' ? RT_STR("'\\''") : (rt_str){word, 1});
    rt_buf_putc(&quoted, '\'');
    return rt_buf_finish(&quoted, arena).at;
}

const char *rt_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
