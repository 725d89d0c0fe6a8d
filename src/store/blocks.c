/* A trace is cut into one frame for each step, so that a view finds all of a step in one place.
 * Frames are cut and joined as text: whatever members a step has, they come back byte for byte. */
#include "store/blocks.h"

#include "core/digest.h"
#include "core/json_scan.h"
#include "core/limits.h"
#include "store/shorthand.h"

/* For each step, a view copies the rest of its block. So a block ends once it is some multiple of a
 * frame, and the whole frame that starts the next one adds at most an eighth to the size. */
enum { MAX_ROW_BYTES = 1024, MIN_BLOCK_BYTES = 4096, FRAMES_PER_BLOCK = 8 };

/* SQLite leaves the end of a page empty if the next row does not fit, so rows are small. */
enum { BLOCK_ROW_BYTES = 2048 };

/* The columns of block_rows. Format 2 lacks the last. */
enum { RUN_ID, NUMBER, FIRST_STEP, CHECKSUM, FORCED, NOTES, LINES, STEP_COUNT };

static const rt_str null_text = {"null", 4};

/* The items of a list in canonical text, without its brackets. */
static rt_str items_of(rt_str list)
{
    return list.len >= 2 ? (rt_str){list.at + 1, list.len - 2} : (rt_str){0};
}

/* Removes the first item, and returns it; or `null` if there is none. */
static rt_str take_item(rt_str *items)
{
    if (items->len == 0)
        return null_text;
    const rt_str item = {items->at, rt_json_item_length(*items)};
    size_t taken = RT_MIN(item.len + 1, items->len);
    *items = (rt_str){items->at + taken, items->len - taken};
    return item;
}

size_t rt_count_items(rt_str list)
{
    size_t count = 0;
    for (rt_str items = items_of(list); items.len; count++)
        take_item(&items);
    return count;
}

static void begin_list(rt_buf *list)
{
    list->len = 0;
    rt_buf_putc(list, '[');
}

static void add_items(rt_buf *list, rt_str items)
{
    if (items.len && list->len > 1)
        rt_buf_putc(list, ',');
    rt_buf_add(list, items);
}

static rt_str end_list(rt_buf *list, rt_str last_items)
{
    add_items(list, last_items);
    rt_buf_putc(list, ']');
    return rt_buf_str(list);
}

bool rt_trace_needs_blocks(const rt_trace *trace)
{
    rt_str played = trace->played;
    if (trace->notes.len || trace->scenario.forced.len)
        return true;
    if (trace->scenario.step_count == 1) /* keys are sorted, so the first rules out "choices" */
        return played.len > 3 && (unsigned char)played.at[3] <= 'c';
    return played.len + trace->scenario.steps.len > MAX_ROW_BYTES ||
           rt_str_contains(played, RT_STR("\"choices\":"));
}

/* SQL could not do this merge exactly: json_patch() drops nulls, and json_each() rounds. */
static rt_str with_choices(rt_arena *arena, rt_str input, rt_str step)
{
    rt_json json = rt_json_reader(arena, step);
    rt_json_open(&json, '{');
    for (rt_str key;
         rt_json_next_key(&json, &key) && rt_str_compare(key, RT_STR("choices")) <= 0;) {
        const rt_value *choices = rt_json_value(&json);
        rt_value *merged = rt_str_is(key, "choices") ? rt_json_parse(arena, input) : NULL;
        if (!rt_value_is(choices, RT_MAP) || !rt_value_is(merged, RT_MAP))
            continue;
        for (size_t i = 0; i < choices->count; i++)
            rt_map_put(arena, merged, choices->members[i].key, choices->members[i].value);
        return rt_value_json(arena, merged);
    }
    return input;
}

static void build_frame(rt_blocks *blocks, rt_str input, rt_str notes, rt_str step)
{
    rt_buf *frame = &blocks->frames.next;
    rt_str shown = with_choices(&blocks->scratch, input, step);
    begin_list(frame);
    add_items(frame, shown);
    add_items(frame, rt_str_equal(shown, input) ? null_text : input);
    add_items(frame, notes);
    end_list(frame, step);
}

static void add_line(rt_blocks *blocks)
{
    if (blocks->lines.len == 0) {
        rt_history_clear(&blocks->frames);
        rt_buf_add(&blocks->lines, rt_buf_str(&blocks->frames.next));
    } else {
        rt_delta_write(&blocks->lines, &blocks->frames, &blocks->scratch);
    }
    rt_buf_putc(&blocks->lines, '\n');
    rt_history_advance(&blocks->frames);
}

static int64_t checksum_of(rt_str lines)
{
    return (int64_t)(rt_digest(lines) >> 33);
}

static void bind_optional(sqlite3_stmt *query, int column, rt_str text)
{
    sqlite3_bind_text(query, column + 1, text.len ? text.at : NULL, (int)text.len, SQLITE_STATIC);
}

/* `trace` has only the notes of steps that are not played. */
RT_MUST_USE static bool insert_row(rt_blocks *blocks, const rt_trace *trace, int64_t first_step,
                                   int64_t step_count, rt_str lines, rt_error *err)
{
    if (!blocks->insert &&
        !(blocks->insert = rt_sql_query(
              blocks->store, err, "INSERT OR FAIL INTO block_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
              "i", blocks->run_id)))
        return false;
    sqlite3_stmt *insert = blocks->insert;
    blocks->shorthand.len = 0;
    rt_shorthand_write(&blocks->shorthand, lines);
    const rt_str stored = rt_buf_str(&blocks->shorthand);
    sqlite3_bind_int64(insert, NUMBER + 1, trace->scenario.number);
    sqlite3_bind_int64(insert, FIRST_STEP + 1, first_step);
    sqlite3_bind_int64(insert, CHECKSUM + 1, checksum_of(stored));
    bind_optional(insert, FORCED, first_step == 0 ? trace->scenario.forced : RT_STR(""));
    bind_optional(insert, NOTES, first_step == 0 ? trace->notes : RT_STR(""));
    sqlite3_bind_text(insert, LINES + 1, stored.at, (int)stored.len, SQLITE_STATIC);
    sqlite3_bind_int64(insert, STEP_COUNT + 1, step_count);
    sqlite3_step(insert);
    return sqlite3_reset(insert) == SQLITE_OK || rt_sql_fail(blocks->store, err);
}

/* Inserts the lines of the steps from `first` up to `end`. With none, it is one empty row. */
RT_MUST_USE static bool insert_block(rt_blocks *blocks, const rt_trace *trace, int64_t first,
                                     int64_t end, rt_error *err)
{
    rt_str rest = rt_buf_str(&blocks->lines);
    int64_t step = first;
    do {
        rt_str lines = {rest.at, 0};
        int64_t row_step = step;
        for (; step < end && lines.len < BLOCK_ROW_BYTES; step++)
            lines.len += rt_str_take_line(&rest).len + 1;
        if (!insert_row(blocks, trace, row_step, row_step == first ? end - first : 0, lines, err))
            return false;
    } while (step < end);
    return true;
}

/* The list without its first `count` items, in the buffer. */
static rt_str items_after(rt_str list, size_t count, rt_buf *out)
{
    rt_str items = items_of(list);
    while (count--)
        take_item(&items);
    begin_list(out);
    return end_list(out, items);
}

bool rt_blocks_write(rt_blocks *blocks, rt_trace *trace, rt_error *err)
{
    rt_str inputs = items_of(trace->scenario.steps), notes = items_of(trace->notes),
           steps = items_of(trace->played);
    if (trace->notes.len)
        trace->notes = items_after(trace->notes, rt_count_items(trace->played), &blocks->notes);
    int64_t step = 0;
    do {
        int64_t first_step = step;
        blocks->lines.len = 0;
        for (size_t room = SIZE_MAX; steps.len && blocks->lines.len < room; step++) {
            rt_arena_reset(&blocks->scratch);
            build_frame(blocks, take_item(&inputs), take_item(&notes), take_item(&steps));
            room = MIN_BLOCK_BYTES + FRAMES_PER_BLOCK * blocks->frames.next.len;
            add_line(blocks);
        }
        if (!insert_block(blocks, trace, first_step, step, err))
            return false;
    } while (steps.len);
    begin_list(&blocks->inputs);
    trace->scenario.steps = end_list(&blocks->inputs, inputs);
    trace->played = RT_STR("");
    return true;
}

static void split_frame(rt_blocks *blocks, rt_str frame)
{
    rt_str parts = items_of(frame);
    rt_str shown = take_item(&parts);
    rt_str input = take_item(&parts);
    rt_str notes = take_item(&parts);
    add_items(&blocks->inputs, rt_str_equal(input, null_text) ? shown : input);
    if (!rt_str_equal(notes, null_text))
        add_items(&blocks->notes, notes);
    add_items(&blocks->played, parts);
}

/* How far the rows of a trace have been read. */
typedef struct {
    int64_t step, block_start, block_end;
} progress;

/* Takes note of a block that starts in the selected row. False if the row is out of place. */
RT_MUST_USE static bool enter_row(rt_blocks *blocks, progress *read)
{
    sqlite3_stmt *row = blocks->select;
    bool is_format_2 = sqlite3_column_count(row) <= STEP_COUNT ||
                       sqlite3_column_type(row, STEP_COUNT) == SQLITE_NULL;
    int64_t count = is_format_2 ? 0 : sqlite3_column_int64(row, STEP_COUNT);
    blocks->frames.is_format_2 = is_format_2;
    if (sqlite3_column_int64(row, FIRST_STEP) != read->step || count < 0 || count > RT_MAX_STEPS)
        return false;
    if (read->step < read->block_end)
        return count == 0 && !is_format_2;
    *read = (progress){read->step, read->step, read->step + count};
    rt_history_clear(&blocks->frames);
    return true;
}

/* Adds the steps of the selected row to the lists, and counts them. False if it is damaged. */
RT_MUST_USE static bool read_row(rt_blocks *blocks, progress *read)
{
    const rt_str stored = rt_sql_str(blocks->select, LINES);
    if (!enter_row(blocks, read) ||
        sqlite3_column_int64(blocks->select, CHECKSUM) != checksum_of(stored))
        return false;
    blocks->lines.len = blocks->frames.next.len = 0;
    rt_shorthand_expand(&blocks->lines, stored);
    for (rt_str lines = rt_buf_str(&blocks->lines); lines.len; read->step++) {
        rt_str line = rt_str_take_line(&lines);
        rt_arena_reset(&blocks->scratch);
        if (read->step == read->block_start)
            rt_buf_add(&blocks->frames.next, line);
        else if (!rt_delta_apply(line, &blocks->frames, &blocks->scratch))
            return false;
        split_frame(blocks, rt_buf_str(&blocks->frames.next));
        rt_history_advance(&blocks->frames);
        if (blocks->played.len > RT_MAX_STORED_BYTES)
            return false;
    }
    return read->step <= read->block_end || blocks->frames.is_format_2;
}

static void join_lists(rt_blocks *blocks, rt_trace *trace, rt_arena *arena)
{
    rt_scenario *scenario = &trace->scenario;
    scenario->steps = rt_str_copy(arena, end_list(&blocks->inputs, items_of(scenario->steps)));
    trace->played = rt_str_copy(arena, end_list(&blocks->played, RT_STR("")));
    if (trace->notes.len)
        trace->notes = rt_str_copy(arena, end_list(&blocks->notes, items_of(trace->notes)));
}

bool rt_blocks_read(rt_blocks *blocks, rt_trace *trace, rt_arena *arena, rt_error *err)
{
    if (!blocks->select && !rt_sql_has_table(blocks->store, "block_rows"))
        return true; /* format 1, where such a row is damaged */
    if (!blocks->select &&
        !(blocks->select = rt_sql_query(blocks->store, err,
                                        "SELECT * FROM block_rows WHERE run_id = ? AND number = ?"
                                        " ORDER BY first_step",
                                        "i", blocks->run_id)))
        return false;
    sqlite3_bind_int64(blocks->select, 2, trace->scenario.number);
    begin_list(&blocks->inputs);
    begin_list(&blocks->notes);
    begin_list(&blocks->played);
    bool sound = false;
    progress read = {0};
    while (rt_sql_row(blocks->select)) {
        if (read.step == 0) {
            trace->scenario.forced = rt_str_copy(arena, rt_sql_str(blocks->select, FORCED));
            trace->notes = rt_str_copy(arena, rt_sql_str(blocks->select, NOTES));
        }
        if (!(sound = read_row(blocks, &read)))
            break;
    }
    if (sound && read.step >= read.block_end)
        join_lists(blocks, trace, arena);
    return sqlite3_reset(blocks->select) == SQLITE_OK || rt_sql_fail(blocks->store, err);
}

void rt_blocks_free(rt_blocks *blocks)
{
    sqlite3_finalize(blocks->insert);
    sqlite3_finalize(blocks->select);
    rt_history_free(&blocks->frames);
    rt_buf *buffers[] = {&blocks->lines, &blocks->shorthand, &blocks->inputs, &blocks->notes,
                         &blocks->played};
    for (size_t i = 0; i < RT_COUNT(buffers); i++)
        rt_buf_free(buffers[i]);
    rt_arena_free(&blocks->scratch);
}
