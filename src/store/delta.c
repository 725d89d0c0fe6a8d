/* Greedy matching, as in LZ77. It knows nothing of JSON, so it carries any text exactly. Most
 * changes replace a short value, so a match is first sought near where the last long one would
 * have gone on, and only then through a hash table, which is built when it is first needed. */
#include "store/delta.h"

#include "core/json.h"
#include "core/number.h"

enum {
    MIN_COPY_BYTES = 12,    /* a shorter copy takes more room than its text */
    LONG_COPY_BYTES = 48,   /* such a copy is no coincidence, and ends the search */
    MAX_COPIES = 512,       /* SQLite reads a whole text for each, so this keeps the views linear */
    MAX_DRIFT_BYTES = 4,    /* how much a value may grow or shrink and still be found nearby */
    INDEX_STRIDE_BYTES = 4, /* a match is extended backwards, so not every place is indexed */
    MAX_CANDIDATES = 32,
    WORD_BYTES = sizeof(uint64_t),
};

typedef struct {
    rt_str text;
    uint32_t *heads, *chains; /* by hash and by slot; each holds a slot plus one, or 0 */
    size_t mask;
    ptrdiff_t shift; /* of the last long copy: its place here, less its place in the target */
} source;

typedef struct {
    source *source;
    size_t from, to, len; /* `from` is in the source, and `to` in the target */
} copy;

typedef struct {
    source sources[2];
    rt_str target;
    size_t written; /* bytes of the target that the delta makes so far */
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

static size_t common_length(const char *a, const char *b, size_t most)
{
    size_t len = 0;
    while (len + WORD_BYTES <= most && memcmp(a + len, b + len, WORD_BYTES) == 0)
        len += WORD_BYTES;
    while (len < most && a[len] == b[len])
        len++;
    return len;
}

/* Extends a match both ways, to whole characters, and keeps it if it is the longest so far. */
static void consider(const encoder *self, source *in, size_t from, size_t to, copy *best)
{
    rt_str text = in->text, target = self->target;
    if (from >= text.len)
        return;
    size_t end = to + common_length(text.at + from, target.at + to,
                                    RT_MIN(text.len - from, target.len - to));
    if (end - to < WORD_BYTES)
        return;
    for (; from > 0 && to > self->written && text.at[from - 1] == target.at[to - 1]; to--)
        from--;
    for (; rt_utf8_is_tail(target.at[to]); to++)
        from++;
    while (end < target.len && rt_utf8_is_tail(target.at[end]))
        end--;
    if (end - to > best->len)
        *best = (copy){in, from, to, end - to};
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

/* The best copy that takes in the word at `to`, or one of the next few. */
static copy find_copy(encoder *self, size_t to, size_t enough)
{
    copy best = {0};
    size_t end = RT_MIN(to + INDEX_STRIDE_BYTES, self->target.len - WORD_BYTES + 1);
    for (size_t i = 0; i < RT_COUNT(self->sources); i++)
        for (size_t at = to; at < end && best.len < enough; at++)
            search_nearby(self, &self->sources[i], at, &best);
    for (size_t i = 0; i < RT_COUNT(self->sources) && best.len < enough; i++)
        for (size_t at = to; at < end; at++)
            search_index(self, &self->sources[i], at, &best);
    return best;
}

static void write_text_before(encoder *self, size_t end, rt_buf *out)
{
    if (self->written == end)
        return;
    rt_json_write_text(out, (rt_str){self->target.at + self->written, end - self->written});
    rt_buf_putc(out, ',');
}

static void write_copy(encoder *self, copy found, rt_buf *out)
{
    write_text_before(self, found.to, out);
    int64_t code = (int64_t)found.len * (int64_t)found.source->text.len + (int64_t)found.from;
    rt_number_write_int(out, found.source == self->sources ? code : -code);
    rt_buf_putc(out, ',');
    self->written = found.to + found.len;
    if (found.len >= LONG_COPY_BYTES)
        found.source->shift = (ptrdiff_t)found.from - (ptrdiff_t)found.to;
}

void rt_delta_write(rt_buf *out, const rt_history *history, rt_arena *scratch)
{
    encoder self = {.sources = {{.text = rt_buf_str(&history->texts[0])},
                                {.text = rt_buf_str(&history->texts[1])}},
                    .target = rt_buf_str(&history->next),
                    .arena = scratch};
    size_t shortest = RT_MAX(MIN_COPY_BYTES, self.target.len / MAX_COPIES);
    rt_buf_putc(out, '[');
    for (size_t at = 0; at + WORD_BYTES <= self.target.len;) {
        copy found = find_copy(&self, at, RT_MAX(shortest, LONG_COPY_BYTES));
        if (found.len >= shortest) {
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

RT_MUST_USE static bool apply_copy(int64_t code, rt_history *history)
{
    const rt_buf *text = &history->texts[code < 0];
    uint64_t magnitude = code < 0 ? -(uint64_t)code : (uint64_t)code;
    if (text->len == 0)
        return false;
    uint64_t from = magnitude % text->len, len = magnitude / text->len;
    if (len > text->len - from || history->next.len + len > RT_MAX_STORED_BYTES)
        return false;
    rt_buf_add(&history->next, (rt_str){text->at + from, (size_t)len});
    return true;
}

bool rt_delta_apply(rt_str delta, rt_history *history, rt_arena *scratch)
{
    rt_json json = rt_json_reader(scratch, delta);
    history->next.len = 0;
    rt_json_open(&json, '[');
    for (const rt_value *piece; rt_json_next_item(&json) && (piece = rt_json_value(&json));) {
        if (piece->type == RT_TEXT)
            rt_buf_add(&history->next, rt_value_str(piece));
        else if (piece->type != RT_INT || !apply_copy(piece->integer, history))
            return false;
    }
    return rt_json_finish(&json);
}
