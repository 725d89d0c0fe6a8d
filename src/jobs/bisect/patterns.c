/* The files are read side by side, so memory holds a row of each and the distinct patterns. */
#include "jobs/bisect/patterns.h"

#include "jobs/bisect/fields.h"

typedef struct {
    const char *path;
    rt_input *input;
    rt_buf bytes;
    size_t at; /* of the row in hand */
} reader;

static const rt_field_row *row_in_hand(const reader *file)
{
    return (const rt_field_row *)(const void *)(file->bytes.at + file->at);
}

/* Moves on to the first row that has this number or a later one. */
RT_MUST_USE static bool seek(reader *file, uint32_t number, rt_error *err)
{
    for (;;) {
        size_t left = file->bytes.len - file->at;
        if (left < sizeof(rt_field_row) || left < rt_field_row_size(row_in_hand(file))) {
            rt_buf_consume(&file->bytes, file->at);
            file->at = 0;
            if (!rt_input_read(file->input, &file->bytes, err))
                return false;
            if (file->bytes.len == left)
                return rt_error_set(err, RT_ERROR_SYSTEM, "%s ends early", file->path);
        } else if (row_in_hand(file)->number < number) {
            file->at += rt_field_row_size(row_in_hand(file));
        } else {
            return true;
        }
    }
}

/* One scenario in all the behaviours that are compared. */
typedef struct {
    size_t count;
    const rt_field_row **rows;
    size_t *taken;    /* how many fields of each rt_field_row */
    uint64_t *values; /* of one field */
    int *pattern;
    rt_table seen;
    rt_patterns *patterns;
} comparison;

static void add_pattern(comparison *self)
{
    if (self->values[0] == self->values[1])
        return;
    for (size_t i = 0; i < self->count; i++)
        for (self->pattern[i] = 0; self->values[self->pattern[i]] != self->values[i];)
            self->pattern[i]++;
    size_t size = self->count * sizeof *self->pattern;
    rt_arena *arena = self->seen.arena;
    rt_table_entry *entry = rt_table_put(&self->seen, (rt_str){(const char *)self->pattern, size});
    if (!entry->value)
        *RT_PUSH(arena, self->patterns->at, self->patterns->count) = entry->value =
            memcpy(rt_arena_take(arena, size), self->pattern, size);
}

/* Sets `values` to the field with the lowest name that is left. False if none is. */
static bool has_next_field(comparison *self)
{
    uint64_t name = UINT64_MAX;
    for (size_t i = 0; i < self->count; i++)
        if (self->taken[i] < self->rows[i]->count)
            name = RT_MIN(name, rt_field_name(self->rows[i]->fields[self->taken[i]]));
    for (size_t i = 0; i < self->count; i++) {
        const rt_field_row *it = self->rows[i];
        bool has_it =
            self->taken[i] < it->count && rt_field_name(it->fields[self->taken[i]]) == name;
        self->values[i] = has_it ? it->fields[self->taken[i]++] : UINT64_MAX;
    }
    return name != UINT64_MAX;
}

/* Whether the fields tell apart just the rows that the fingerprints do. They miss a mere change in
 * the order of draws, and a case has none. */
static bool do_fields_suffice(const comparison *self)
{
    for (size_t i = 0; i < self->count; i++) {
        for (size_t k = 0; k < i; k++) {
            const rt_field_row *a = self->rows[i], *b = self->rows[k];
            bool are_alike = a->count == b->count &&
                             memcmp(a->fields, b->fields, a->count * sizeof *a->fields) == 0;
            if (are_alike != (a->fingerprint == b->fingerprint))
                return false;
        }
    }
    return true;
}

static void compare_rows(comparison *self)
{
    if (self->rows[0]->fingerprint == self->rows[1]->fingerprint)
        return;
    if (do_fields_suffice(self)) {
        memset(self->taken, 0, self->count * sizeof *self->taken);
        while (has_next_field(self))
            add_pattern(self);
        return;
    }
    for (size_t i = 0; i < self->count; i++)
        self->values[i] = self->rows[i]->fingerprint;
    add_pattern(self);
}

/* The last of the files is the baseline. */
RT_MUST_USE static bool compare_files(comparison *self, reader *files, rt_error *err)
{
    static const rt_field_row absent = {0};
    for (uint32_t number = 0;; number++) {
        if (!seek(&files[0], number, err) || !seek(&files[1], number, err))
            return false;
        number = RT_MIN(row_in_hand(&files[0])->number, row_in_hand(&files[1])->number);
        if (number == RT_LAST_ROW)
            return true;
        const rt_field_row *fallback = &absent;
        for (size_t i = self->count + 1; i-- > 0;) {
            if (!seek(&files[i], number, err))
                return false;
            const rt_field_row *it = row_in_hand(&files[i]);
            *(i == self->count ? &fallback : &self->rows[i]) = it->number == number ? it : fallback;
        }
        compare_rows(self);
    }
}

bool rt_patterns_read(const char *baseline, rt_words paths, rt_arena *arena, rt_patterns *patterns,
                      rt_error *err)
{
    size_t count = paths.count;
    comparison self = {.count = count,
                       .rows = RT_NEW(arena, const rt_field_row *, count),
                       .taken = RT_NEW(arena, size_t, count),
                       .values = RT_NEW(arena, uint64_t, count),
                       .pattern = RT_NEW(arena, int, count),
                       .seen.arena = arena,
                       .patterns = patterns};
    reader *files = RT_NEW(arena, reader, count + 1);
    bool ok = true;
    for (size_t i = 0; ok && i <= count; i++) {
        files[i].path = i < count ? paths.at[i] : baseline;
        ok = (files[i].input = rt_input_open(files[i].path, err)) != NULL;
    }
    ok = ok && compare_files(&self, files, err);
    for (size_t i = 0; i <= count; i++) {
        rt_input_close(files[i].input);
        rt_buf_free(&files[i].bytes);
    }
    return ok;
}
