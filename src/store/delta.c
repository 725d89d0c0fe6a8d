/* Greedy matching, as in LZ77. It carries any text exactly, and JSON only guides its guesses. Most
 * changes replace a short value, so a match is first sought after that value, then near where the
 * last copy would have gone on, and only then through a hash table, which is built on demand. */
#include "store/delta.h"

#include "core/common_length.h"
#include "core/json.h"
#include "core/number.h"

enum {
    MIN_COPY_BYTES = 4,     /* a shorter copy takes more room than its text */
    MOVE_BYTES = 8,         /* the room that it takes to move the cursor far, and back */
    LONG_COPY_BYTES = 48,   /* such a copy is no coincidence, and ends the search */
    MAX_COPIES = 512,       /* SQLite reads a whole text for each, so this keeps the views linear */
    MAX_VALUE_BYTES = 32,   /* of a changed value, after which the texts may agree again */
    FIRST_DOUBT = 8,        /* so many short copies in a row may pair one item with another */
    MAX_DRIFT_BYTES = 4,    /* how much a value may grow or shrink and still be found nearby */
    INDEX_STRIDE_BYTES = 4, /* a match is extended backwards, so not every place is indexed */
    MAX_CANDIDATES = 32,
    WORD_BYTES = sizeof(uint64_t),
};

typedef struct {
    rt_str text;
    uint32_t *heads, *chains; /* by hash and by slot; each holds a slot plus one, or 0 */
    size_t mask;
    size_t start;    /* the cursor at its first byte */
    ptrdiff_t shift; /* of the last copy: its place here, less its place in the target */
} source;

typedef struct {
    source *source;
    size_t from, to, len; /* `from` is in the source, and `to` in the target */
    size_t worth;         /* its length, less the room for a far move */
} copy;

typedef struct {
    source sources[2];
    rt_str target;
    size_t written; /* bytes of the target that the delta makes so far */
    size_t cursor;
    size_t short_copies, doubt; /* in a row, and how many call for a full search */
    rt_arena *arena;
} encoder;

void rt_history_advance(rt_history *history)
{
    rt_buf spare = history->texts[1];
    history->texts[1] = history->texts[0];
    history->texts[0] = history->next;
    history->next = spare;
    history->next.len = 0;
}

void rt_history_clear(rt_history *history)
{
    history->texts[0].len = history->texts[1].len = 0;
}

void rt_history_free(rt_history *history)
{
    rt_buf_free(&history->texts[0]);
    rt_buf_free(&history->texts[1]);
    rt_buf_free(&history->next);
}

static size_t hash_word(const char *at)
{
    uint64_t word = 0; /* byte by byte, so that a store is the same on every machine */
    for (int i = 0; i < WORD_BYTES; i++)
        word |= (uint64_t)(unsigned char)at[i] << 8 * i;
    return (size_t)(word * 0x9e3779b97f4a7c15 >> 36);
}

static void build_index(source *self, rt_arena *arena)
{
    size_t slots = self->text.len / INDEX_STRIDE_BYTES;
    for (self->mask = 15; self->mask < slots;)
        self->mask = self->mask * 2 + 1;
    self->heads = RT_NEW(arena, uint32_t, self->mask + 1);
    self->chains = RT_NEW(arena, uint32_t, slots + 1);
    for (uint32_t slot = 0; (size_t)slot * INDEX_STRIDE_BYTES + WORD_BYTES <= self->text.len;
         slot++) {
        const char *word = self->text.at + (size_t)slot * INDEX_STRIDE_BYTES;
        uint32_t *head = &self->heads[hash_word(word) & self->mask];
        self->chains[slot] = *head;
        *head = slot + 1;
    }
}

/* Extends a match both ways, to whole characters, and keeps it if it is the best so far. */
static void consider(const encoder *self, source *in, size_t from, size_t to, copy *best)
{
    rt_str text = in->text, target = self->target;
    if (from >= text.len)
        return;
    size_t end = to + rt_common_length(text.at + from, target.at + to,
                                       RT_MIN(text.len - from, target.len - to));
    if (end - to < MIN_COPY_BYTES)
        return;
    for (; from > 0 && to > self->written && text.at[from - 1] == target.at[to - 1]; to--)
        from--;
    for (; to < end && rt_utf8_is_tail(target.at[to]); to++)
        from++;
    while (end > to && end < target.len && rt_utf8_is_tail(target.at[end]))
        end--;
    size_t due = self->cursor + to - self->written, place = in->start + from;
    size_t cost = RT_MAX(due, place) - RT_MIN(due, place) > MAX_VALUE_BYTES ? MOVE_BYTES : 0;
    if (end - to > best->worth + cost)
        *best = (copy){in, from, to, end - to, end - to - cost};
}

/* The end of the number, word or text that has this place. */
static size_t end_of_value(rt_str text, size_t at)
{
    size_t most = RT_MIN(text.len, at + MAX_VALUE_BYTES);
    while (at < most && text.at[at] != ',' && text.at[at] != '"' && (text.at[at] | 0x20) != '}')
        at++;
    return at;
}

/* Tries the end of the value that has changed. An item may have joined or left there, and then
 * the rest is as far from the end in both texts. */
static void search_after_value(const encoder *self, source *in, copy *best)
{
    size_t to = end_of_value(self->target, self->written), left = self->target.len - to;
    ptrdiff_t from = (ptrdiff_t)self->written + in->shift;
    if (from >= 0)
        consider(self, in, end_of_value(in->text, (size_t)from), to, best);
    if (best->len < LONG_COPY_BYTES && left <= in->text.len)
        consider(self, in, in->text.len - left, to, best);
}

static void search_nearby(const encoder *self, source *in, size_t to, copy *best)
{
    for (ptrdiff_t drift = -MAX_DRIFT_BYTES; drift <= MAX_DRIFT_BYTES; drift++)
        if ((ptrdiff_t)to + in->shift + drift >= 0)
            consider(self, in, (size_t)((ptrdiff_t)to + in->shift + drift), to, best);
}

static void search_index(const encoder *self, source *in, size_t to, copy *best)
{
    if (!in->heads)
        build_index(in, self->arena);
    uint32_t link = in->heads[hash_word(self->target.at + to) & in->mask];
    for (int left = MAX_CANDIDATES; link && left > 0; left--, link = in->chains[link - 1])
        consider(self, in, (size_t)(link - 1) * INDEX_STRIDE_BYTES, to, best);
}

/* Looks for a better copy that takes in the word at `to`, or one of the next few. */
static void search_fully(encoder *self, size_t to, size_t enough, copy *best)
{
    size_t end = RT_MIN(to + INDEX_STRIDE_BYTES, self->target.len - WORD_BYTES + 1);
    for (size_t i = 0; i < RT_COUNT(self->sources); i++)
        for (size_t at = to; at < end && best->len < enough; at++)
            search_nearby(self, &self->sources[i], at, best);
    for (size_t i = 0; i < RT_COUNT(self->sources) && best->len < enough; i++)
        for (size_t at = to; at < end; at++)
            search_index(self, &self->sources[i], at, best);
}

static copy find_copy(encoder *self, size_t to, size_t shortest)
{
    copy best = {0};
    size_t enough = RT_MAX(shortest, LONG_COPY_BYTES);
    for (size_t i = 0; i < RT_COUNT(self->sources) && to == self->written && best.len < enough; i++)
        search_after_value(self, &self->sources[i], &best);
    if (best.worth < shortest || self->short_copies == self->doubt)
        search_fully(self, to, enough, &best);
    return best;
}

static void write_text_before(encoder *self, size_t end, rt_buf *out)
{
    if (self->written == end)
        return;
    rt_json_write_text(out, (rt_str){self->target.at + self->written, end - self->written});
    rt_buf_putc(out, ',');
    self->cursor += end - self->written;
}

static void write_number(rt_buf *out, int64_t number)
{
    rt_number_write_int(out, number);
    rt_buf_putc(out, ',');
}

static void write_copy(encoder *self, copy found, rt_buf *out)
{
    write_text_before(self, found.to, out);
    size_t place = found.source->start + found.from;
    int64_t move = (int64_t)place - (int64_t)self->cursor;
    if (move)
        write_number(out, move < 0 ? 2 * move + 1 : -2 * move);
    write_number(out, (int64_t)found.len);
    self->cursor = place + found.len;
    self->written = found.to + found.len;

    bool is_long = found.len >= LONG_COPY_BYTES;
    if (is_long || found.worth == found.len)
        found.source->shift = (ptrdiff_t)found.from - (ptrdiff_t)found.to;
    self->doubt = is_long ? FIRST_DOUBT : self->doubt << 2 * (self->short_copies == self->doubt);
    self->short_copies = is_long ? 0 : self->short_copies + 1;
}

void rt_delta_write(rt_buf *out, const rt_history *history, rt_arena *scratch)
{
    encoder self = {
        .sources = {{.text = rt_buf_str(&history->texts[0])},
                    {.text = rt_buf_str(&history->texts[1]), .start = history->texts[0].len}},
        .target = rt_buf_str(&history->next),
        .doubt = FIRST_DOUBT,
        .arena = scratch};
    size_t shortest = RT_MAX(MIN_COPY_BYTES, self.target.len / MAX_COPIES);
    rt_buf_putc(out, '[');
    for (size_t at = 0; at + WORD_BYTES <= self.target.len;) {
        copy found = find_copy(&self, at, shortest);
        if (found.worth >= shortest) {
            write_copy(&self, found, out);
            at = self.written;
        } else { /* ever faster through text that is new */
            at += INDEX_STRIDE_BYTES + (at - self.written) / 16;
        }
    }
    write_text_before(&self, self.target.len, out);
    out->len -= out->at[out->len - 1] == ',';
    rt_buf_putc(out, ']');
}

RT_MUST_USE static bool apply_copy(rt_history *history, const rt_buf *text, uint64_t from,
                                   uint64_t len)
{
    if (from >= text->len || len > text->len - from ||
        history->next.len + len > RT_MAX_STORED_BYTES)
        return false;
    rt_buf_add(&history->next, (rt_str){text->at + from, (size_t)len});
    return true;
}

/* The cursor may wrap round, and then no copy is within a text. */
RT_MUST_USE static bool apply_number(int64_t number, rt_history *history, uint64_t *cursor)
{
    const rt_buf *texts = history->texts;
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number, from = *cursor;
    if (history->is_format_2) { /* see db/migrations/002-blocks-and-checksums.sql */
        const rt_buf *text = &texts[number < 0];
        return text->len && apply_copy(history, text, size % text->len, size / text->len);
    }
    *cursor += number >= 0 ? size : size % 2 ? -(size / 2 + 1) : size / 2;
    return number < 0 ||
           (from < texts[0].len ? apply_copy(history, &texts[0], from, size)
                                : apply_copy(history, &texts[1], from - texts[0].len, size));
}

bool rt_delta_apply(rt_str delta, rt_history *history, rt_arena *scratch)
{
    rt_json json = rt_json_reader(scratch, delta);
    history->next.len = 0;
    rt_json_open(&json, '[');
    for (uint64_t cursor = 0; rt_json_next_item(&json);) {
        if (rt_json_peek(&json) == '"') {
            const rt_str text = rt_json_text(&json);
            rt_buf_add(&history->next, text);
            cursor += text.len;
        } else if (!apply_number(rt_json_int(&json), history, &cursor)) {
            return false;
        }
    }
    return rt_json_finish(&json);
}
