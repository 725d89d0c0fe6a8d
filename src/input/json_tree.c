/* The JSON reader walks the text, and a second place follows it to count lines and characters. The
 * text is NUL-terminated, so it is safe to look past any place in it. */
#include "input/json_tree.h"

#include "core/json.h"
#include "core/limits.h"
#include "input/json_mistake.h"

static const char blanks[] = " \t\r\n";

typedef struct {
    rt_json json;
    const rt_yaml *file;
    const char *counted; /* the place that the next three describe */
    uint32_t line, column, characters;
} walker;

static void count_up_to(walker *self, const char *place)
{
    for (; self->counted < place; self->counted++) {
        const char *at = self->counted;
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        self->characters += !rt_utf8_is_tail(*at);
        self->line += ends_line;
        self->column = ends_line ? 1 : self->column + !rt_utf8_is_tail(*at);
    }
}

static rt_node *begin_node(walker *self, const char *start)
{
    rt_node *node = rt_arena_take(self->json.arena, sizeof *node);
    count_up_to(self, start);
    *node = (rt_node){.file = self->file,
                      .line = self->line,
                      .column = self->column,
                      .start = self->characters,
                      .weight = RT_NODE_WEIGHT,
                      .text = RT_STR("")};
    return node;
}

static void end_node(walker *self, rt_node *node, rt_str text, const char *end)
{
    if (text.len)
        node->text = rt_str_copy(self->json.arena, text);
    node->weight += (uint32_t)text.len;
    count_up_to(self, end);
    node->end = self->characters;
}

static const rt_node *read_node(walker *self);

static void read_members(walker *self, rt_node *map)
{
    rt_json *json = &self->json;
    rt_table index = {.arena = json->arena};
    rt_str name;
    for (const char *before = json->at; rt_json_next_key(json, &name); before = json->at) {
        const char *start = strchr(before, '"'), *end = json->at;
        while (end[-1] != '"')
            end--;
        rt_node *key = begin_node(self, start);
        end_node(self, key, name, end);
        const rt_node *twin = rt_node_twin_key(map, &index, key);
        if (twin) {
            json->at = start;
            rt_json_fail(json, "duplicate key \"%s\"; it is also on line %u", key->text.at,
                         twin->line);
            return;
        }
        rt_node_add(json->arena, map, (rt_pair){key, read_node(self)});
    }
}

static const rt_node *read_node(walker *self)
{
    rt_json *json = &self->json;
    const char *start = json->at + strspn(json->at, blanks);
    rt_node *node = begin_node(self, start);
    rt_str text = {0};
    if (*start == '{' || *start == '[') {
        node->kind = *start == '{' ? RT_NODE_MAP : RT_NODE_LIST;
        node->height = 1;
        if (rt_json_open(json, *start) && node->kind == RT_NODE_MAP)
            read_members(self, node);
        while (node->kind == RT_NODE_LIST && rt_json_next_item(json))
            rt_node_add(json->arena, node, (rt_pair){NULL, read_node(self)});
    } else if (*start == '"') {
        text = rt_json_text(json);
    } else if (rt_json_value(json)) {
        node->plain = true;
        text = (rt_str){start, (size_t)(json->at - start)};
    }
    if (!json->problem)
        end_node(self, node, text, json->at);
    return node;
}

static bool starts_with(const char *at, const char *word)
{
    return strncmp(at, word, strlen(word)) == 0;
}

static rt_json_tree describe_problem(const rt_json *json, rt_str text)
{
    const char *at = text.at + json->problem_offset,
               *mistake = rt_json_mistake(text, json->problem_offset);
    /* The reader stops after the first letter of these. */
    bool is_not_finite =
        at > text.at && (starts_with(at - 1, "NaN") || starts_with(at - 1, "Infinity"));
    return (rt_json_tree){.problem = mistake ? mistake : json->problem,
                          .offset = json->problem_offset - is_not_finite,
                          .yaml_would_misread =
                              is_not_finite || starts_with(at, "//") || starts_with(at, "/*")};
}

rt_json_tree rt_json_tree_read(rt_arena *arena, const rt_yaml *file)
{
    const char *text = file->text.at, first = text[strspn(text, blanks)];
    if (first != '{' && first != '[' && first != '/')
        return (rt_json_tree){0};
    walker self = {rt_json_reader(arena, file->text), file, text, .line = 1, .column = 1};
    self.json.max_depth = RT_MAX_DEPTH;
    const rt_node *root = read_node(&self);
    const char *next = self.json.at + strspn(self.json.at, blanks);
    bool has_more = starts_with(next, "---") && (next[-1] == '\n' || next[-1] == '\r') &&
                    strchr(blanks, next[3]);
    if (!has_more && !rt_json_finish(&self.json))
        return describe_problem(&self.json, file->text);
    return (rt_json_tree){.root = root, .offset = (size_t)(next - text)};
}
