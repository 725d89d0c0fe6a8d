/* A path is taken word by word, so `white_hp`, `whiteHp` and `hp.white` all name the player
 * `white`. */
#include "search/explain/players.h"

#include "model/fields.h"

static bool is_separator(char c)
{
    return c && strchr("._- []", c);
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool starts_word(const char *at)
{
    return is_separator(at[0]) || is_separator(at[-1]) ||
           (is_capital(at[0]) && !is_capital(at[-1]));
}

/* The word, or the single separator, at the start of the text. */
static rt_str take_word(rt_str *text)
{
    rt_str word = {text->at, text->len > 0};
    while (word.len < text->len && !starts_word(text->at + word.len))
        word.len++;
    *text = (rt_str){text->at + word.len, text->len - word.len};
    return word;
}

static rt_str stem_of(rt_str word)
{
    while (word.len && word.at[word.len - 1] >= '0' && word.at[word.len - 1] <= '9')
        word.len--;
    return word;
}

static rt_str suffix_of(rt_str word)
{
    size_t stem = stem_of(word).len;
    return (rt_str){word.at + stem, word.len - stem};
}

static bool have_same_keys(const rt_value *a, const rt_value *b)
{
    bool same = rt_value_is(a, RT_MAP) && rt_value_is(b, RT_MAP) && a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = rt_str_equal(a->members[i].key, b->members[i].key);
    return same;
}

static bool add_name(rt_players *players, rt_str name)
{
    for (size_t i = 0; i < players->count; i++)
        if (rt_str_equal(players->names[i], name))
            return false;
    if (players->count < RT_MAX_PLAYERS)
        players->names[players->count++] = name;
    else
        players->has_more = true;
    return true;
}

/* The value at the path, up to the end of the key that a word is in. */
static const rt_value *value_at(const rt_value *outcome, rt_str path, rt_str word)
{
    size_t len = (size_t)(word.at - path.at) + word.len;
    while (len < path.len && path.at[len] != '.' && path.at[len] != '[')
        len++;
    return rt_path_get(outcome, (rt_str){path.at, len});
}

static bool has_separator(rt_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_separator(text.at[i]))
            return true;
    return false;
}

rt_likeness rt_players_add(rt_players *players, rt_str first, rt_str second,
                           const rt_value *outcome)
{
    rt_str a = {0}, b = {0}, after = {0};
    for (rt_str left = first, right = second; left.len || right.len;) {
        rt_str x = take_word(&left), y = take_word(&right);
        if (rt_str_equal(x, y))
            continue;
        if (a.len || !x.len || !y.len || is_separator(x.at[0]) || is_separator(y.at[0]))
            return RT_UNLIKE;
        a = x, b = y, after = left;
    }
    if (a.len == 0)
        return RT_UNLIKE;
    bool are_numbered =
        rt_str_equal(stem_of(a), stem_of(b)) && suffix_of(a).len && suffix_of(b).len;
    rt_players more = *players;
    more.are_suffixes = are_numbered && after.len == 0 && !has_separator(first);
    int fresh = add_name(&more, more.are_suffixes ? suffix_of(a) : a) +
                add_name(&more, more.are_suffixes ? suffix_of(b) : b);
    if (players->count && (fresh == 2 || more.are_suffixes != players->are_suffixes))
        return RT_UNLIKE;
    *players = more;
    return are_numbered || have_same_keys(value_at(outcome, first, a), value_at(outcome, second, b))
               ? RT_LOOK_LIKE_PLAYERS
               : RT_MAY_BE_PLAYERS;
}

size_t rt_players_find(const rt_players *players, rt_str path)
{
    while (path.len) {
        rt_str word = take_word(&path);
        for (size_t player = 0; player < players->count && stem_of(word).len; player++)
            if (rt_str_equal(players->are_suffixes ? suffix_of(word) : word,
                             players->names[player]))
                return player;
    }
    return 0;
}

static rt_str swap(const rt_players *players, size_t player, rt_str name)
{
    return rt_str_equal(name, players->names[0])        ? players->names[player]
           : rt_str_equal(name, players->names[player]) ? players->names[0]
                                                        : name;
}

rt_str rt_players_mirror(const rt_players *players, size_t player, rt_str text, rt_arena *arena)
{
    if (player == 0)
        return text;
    rt_buf mirrored = {0};
    while (text.len) {
        rt_str word = take_word(&text);
        bool is_number = stem_of(word).len == 0;
        if (players->are_suffixes && !is_number) {
            rt_buf_add(&mirrored, stem_of(word));
            word = suffix_of(word);
        }
        rt_buf_add(&mirrored, is_number ? word : swap(players, player, word));
    }
    return rt_buf_finish(&mirrored, arena);
}

rt_value rt_players_mirror_value(const rt_players *players, size_t player, rt_value value)
{
    if (player == 0 || value.type != RT_TEXT)
        return value;
    rt_str text = swap(players, player, rt_value_str(&value));
    return (rt_value){.type = RT_TEXT, .count = (uint32_t)text.len, .text = text.at};
}
