/* The tree is built from libyaml's events, not by its loader, so that depth and alias expansion
 * are refused as they are met, and an alias can never make a cycle. */
#include "input/yaml.h"

#include "core/limits.h"
#include "core/words.h"
#include "input/json_tree.h"
#include "input/spelling.h"
#include "os/files.h"

#include <yaml.h>

typedef struct {
    rt_arena *arena;
    rt_yaml *file;
    yaml_parser_t parser;
    yaml_event_t event; /* the one in hand */
    rt_table anchors;
    size_t alias_bytes;
    size_t lost_bytes; /* by which the text that libyaml reads is shorter than the file's */
    rt_error *err;
} loader;

/* Characters that word processors and web pages put where ASCII was meant. */
static const char *look_alike(uint32_t code)
{
    if (code == 0x2018 || code == 0x2019 || code == 0x201c || code == 0x201d || code == 0x201e)
        return "curly quotes are not quotes in YAML; use \" or '";
    if (code == 0xa0 || code == 0x202f || code == 0x200b || code == 0xfeff || code == 0x3000)
        return "a no-break or invisible space; use a plain space";
    return NULL;
}

/* "key:" and a false space is no key, but the start of plain text that runs on over lines. Sets
 * `offset` to the first such space after `from`. */
static const char *slip_after_colon(rt_str text, size_t from, size_t *offset)
{
    for (size_t at = from + 1; at < text.len; at++) {
        uint32_t code = 0;
        if (text.at[at - 1] == ':' &&
            rt_utf8_decode((rt_str){text.at + at, text.len - at}, &code) && look_alike(code)) {
            *offset = at;
            return look_alike(code);
        }
    }
    return NULL;
}

/* libyaml's words for these slips do not name them, so the line is searched for the real cause. */
static const char *slip_on_line(rt_str text, size_t *offset)
{
    size_t at = *offset;
    while (at && text.at[at - 1] != '\n' && text.at[at - 1] != '\r')
        at--;
    bool indentation = true;
    uint32_t code;
    for (size_t len; (len = rt_utf8_decode((rt_str){text.at + at, text.len - at}, &code)) &&
                     code != '\n' && code != '\r' && code != '"';
         at += len) {
        const char *slip = look_alike(code);
        if (code == '\t' && indentation)
            slip = "a tab in the indentation; YAML allows only spaces there";
        if (code == '`' && indentation)
            slip = "a backtick cannot start a line of YAML; remove any Markdown code fence";
        if (slip) {
            *offset = at;
            return slip;
        }
        indentation &= code == ' ' || code == '-';
    }
    return NULL;
}

/* Where the parser trips over one of these, the likeliest cause is an expression without quotes. */
static bool is_in_expression(rt_str text, size_t offset)
{
    size_t start = offset;
    while (start && text.at[start - 1] != '\n')
        start--;
    rt_str rest = {text.at + start, text.len - start}, line = rt_str_take_line(&rest);
    static const char *const keys[] = {"holds:", "when:", "that:", "cells:"};
    for (size_t i = 0; i < RT_COUNT(keys); i++)
        if (rt_str_contains((rt_str){line.at, RT_MIN(line.len, offset - start)},
                            rt_str_of(keys[i])))
            return true;
    return false;
}

static bool fail_syntax(loader *self)
{
    const yaml_parser_t *parser = &self->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        rt_out_of_memory();
    size_t offset = parser->error == YAML_READER_ERROR
                        ? parser->problem_offset + self->lost_bytes
                        : rt_yaml_offset(self->file, parser->problem_mark.index);
    const char *cause = slip_on_line(self->file->text, &offset);
    if (!cause && parser->error == YAML_SCANNER_ERROR) {
        size_t from = parser->context ? rt_yaml_offset(self->file, parser->context_mark.index) : 0;
        cause = slip_after_colon((rt_str){self->file->text.at, offset}, from, &offset);
    }
    if (!cause && parser->context)
        cause = rt_format(self->arena, "%s, %s from line %zu", parser->problem, parser->context,
                          parser->context_mark.line + 1);
    cause = cause ? cause : parser->problem;
    if (is_in_expression(self->file->text, RT_MIN(offset, self->file->text.len)))
        cause =
            rt_format(self->arena,
                      "%s\nif this is an expression, put the whole of it in single quotes", cause);
    return rt_encoding_fail(self->file->path, self->file->text, offset, cause, self->err);
}

static bool advance(loader *self)
{
    yaml_event_delete(&self->event);
    return yaml_parser_parse(&self->parser, &self->event) || fail_syntax(self);
}

static bool read_tag(loader *self, rt_node *node, const yaml_char_t *spelling)
{
    static const char core[] = "tag:yaml.org,2002:";
    const char *tag = (const char *)spelling;
    if (!tag)
        return true;
    bool is_scalar = node->kind == RT_NODE_SCALAR;
    rt_spelling spelt = is_scalar ? rt_spelling_of(node->text) : RT_SPELT_AS_TEXT;
    const struct {
        const char *name, *wanted;
        bool fits;
    } types[] = {
        {"str", "text", is_scalar},
        {"int", "a whole number", spelt == RT_SPELT_AS_INTEGER || spelt == RT_SPELT_WITH_BASE},
        {"float", "a decimal number",
         spelt == RT_SPELT_AS_INTEGER || spelt == RT_SPELT_AS_REAL || spelt == RT_SPELT_NOT_FINITE},
        {"bool", "true or false", spelt == RT_SPELT_AS_BOOL},
        {"null", "null, ~ or nothing", spelt == RT_SPELT_AS_NULL},
        {"seq", "a list", node->kind == RT_NODE_LIST},
        {"map", "a map", node->kind == RT_NODE_MAP}};
    for (size_t i = 0; i < RT_COUNT(types); i++) {
        if (strncmp(tag, core, sizeof core - 1) != 0 ||
            strcmp(tag + sizeof core - 1, types[i].name) != 0)
            continue;
        node->plain = is_scalar && i > 0;
        return types[i].fits ||
               rt_node_fail(node, self->err, "the tag !!%s takes %s, and this is %s", types[i].name,
                            types[i].wanted,
                            is_scalar ? rt_format(self->arena, "\"%.60s\"", node->text.at)
                            : node->kind == RT_NODE_MAP ? "a map"
                                                        : "a list");
    }
    return rt_node_fail(node, self->err, "the tag %s is not supported", tag);
}

static bool read_scalar(loader *self, rt_node *node)
{
    const yaml_event_t *event = &self->event;
    rt_str text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    node->text = rt_str_copy(self->arena, text);
    node->weight += (uint32_t)text.len;
    node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->block = event->data.scalar.style >= YAML_LITERAL_SCALAR_STYLE;
    if (node->plain && text.len) {
        size_t last = text.len - 1;
        while (last && rt_utf8_is_tail(text.at[last]))
            last--;
        uint32_t opening = 0, closing = 0;
        rt_utf8_decode(text, &opening);
        rt_utf8_decode((rt_str){text.at + last, text.len - last}, &closing);
        const char *slip = look_alike(opening);
        if (!slip && closing >> 3 != 0x2018 >> 3) /* prose may well end in a quote */
            slip = look_alike(closing);
        if (!slip)
            slip = slip_after_colon(text, 0, &last);
        if (slip)
            return rt_node_fail(node, self->err, "%s", slip);
    }
    return read_tag(self, node, event->data.scalar.tag);
}

static bool merge(loader *self, rt_node *map, rt_table *index, const rt_node *from, bool nested)
{
    if (from->kind == RT_NODE_SCALAR || (from->kind == RT_NODE_LIST && nested))
        return rt_node_fail(from, self->err, "\"<<\" takes a map, or a list of maps");
    for (size_t i = 0; i < from->count; i++) {
        if (from->kind == RT_NODE_MAP && !rt_node_twin_key(map, index, from->pairs[i].key))
            rt_node_add(self->arena, map, from->pairs[i]);
        if (from->kind == RT_NODE_LIST && !merge(self, map, index, from->pairs[i].value, true))
            return false;
    }
    return true;
}

/* Between braces, {x: 0,5} and {x:1} are good YAML: each ends in a key whose value is null. */
static const char *slip_in_braces(const rt_node *map, rt_pair pair)
{
    if (map->block || !pair.key->plain || !pair.value->plain || pair.value->text.len)
        return NULL;
    const rt_node *before = map->count ? map->pairs[map->count - 1].value : NULL;
    if (before && before->end + 1 == pair.key->start && strspn(pair.key->text.at, "0123456789"))
        return "a decimal comma or thousands separator ends the value before it; write 0.5 or 1000";
    return strchr(pair.key->text.at, ':') ? "a key needs a space after its colon" : NULL;
}

static const rt_node *read_node(loader *self, unsigned depth, bool anchored);

static bool read_map(loader *self, rt_node *map, unsigned depth)
{
    rt_table index = {.arena = self->arena};
    rt_pair merged = {0};
    while (advance(self)) {
        if (self->event.type == YAML_MAPPING_END_EVENT)
            return !merged.key || merge(self, map, &index, merged.value, false);
        const rt_node *key = read_node(self, depth, map->anchored);
        if (!key)
            return false;
        if (key->kind != RT_NODE_SCALAR)
            return rt_node_fail(key, self->err, "a key must be text, not a list or a map");
        bool merges = key->plain && rt_str_is(key->text, "<<");
        const rt_node *twin = merges ? merged.key : rt_node_twin_key(map, &index, key);
        if (twin)
            return rt_node_fail(key, self->err, "duplicate key \"%s\"; it is also on line %u",
                                key->text.at, twin->line);
        rt_pair pair = {key, advance(self) ? read_node(self, depth, map->anchored) : NULL};
        if (!pair.value)
            return false;
        const char *slip = slip_in_braces(map, pair);
        if (slip)
            return rt_node_fail(key, self->err, "%s", slip);
        if (merges)
            merged = pair;
        else
            rt_node_add(self->arena, map, pair);
    }
    return false;
}

static bool read_list(loader *self, rt_node *list, unsigned depth)
{
    while (advance(self)) {
        if (self->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        const rt_node *item = read_node(self, depth, list->anchored);
        if (!item)
            return false;
        rt_node_add(self->arena, list, (rt_pair){NULL, item});
    }
    return false;
}

static bool within_depth(loader *self, const rt_node *node, unsigned depth)
{
    return depth <= RT_MAX_DEPTH ||
           rt_node_fail(node, self->err, "nested deeper than the limit of %d", RT_MAX_DEPTH);
}

static const rt_node *read_alias(loader *self, const rt_node *place, unsigned depth)
{
    const char *name = (const char *)self->event.data.alias.anchor;
    const rt_node *target = rt_table_get(&self->anchors, rt_str_of(name));
    if (!target)
        rt_node_error(place, self->err, "the alias *%s has no finished anchor before it", name);
    else if ((self->alias_bytes += target->weight) > RT_MAX_ALIAS_BYTES)
        rt_node_error(place, self->err, "aliases expand to more than the limit of %d MiB",
                      RT_MAX_ALIAS_BYTES >> 20);
    else if (within_depth(self, place, depth + target->height))
        return target;
    return NULL;
}

/* Reads the node that starts with the event in hand. `depth` counts the nodes around it. */
static const rt_node *read_node(loader *self, unsigned depth, bool anchored)
{
    const yaml_event_t *event = &self->event;
    rt_node *node = rt_arena_take(self->arena, sizeof *node);
    *node = (rt_node){.file = self->file,
                      .line = (uint32_t)event->start_mark.line + 1,
                      .column = (uint32_t)event->start_mark.column + 1,
                      .start = (uint32_t)event->start_mark.index,
                      .weight = RT_NODE_WEIGHT,
                      .text = RT_STR("")};
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(self, node, depth);

    bool is_scalar = event->type == YAML_SCALAR_EVENT,
         is_map = event->type == YAML_MAPPING_START_EVENT;
    const yaml_char_t *name = is_scalar ? event->data.scalar.anchor
                              : is_map  ? event->data.mapping_start.anchor
                                        : event->data.sequence_start.anchor;
    rt_str anchor = name ? rt_str_copy(self->arena, rt_str_of((const char *)name)) : (rt_str){0};
    node->anchored = anchored || name;
    node->height = !is_scalar;
    bool ok = within_depth(self, node, depth + node->height);
    if (ok && is_scalar) {
        ok = read_scalar(self, node);
    } else if (ok && is_map) {
        node->kind = RT_NODE_MAP;
        node->block = event->data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE;
        ok = read_tag(self, node, event->data.mapping_start.tag) && read_map(self, node, depth + 1);
    } else if (ok) {
        node->kind = RT_NODE_LIST;
        node->block = event->data.sequence_start.style == YAML_BLOCK_SEQUENCE_STYLE;
        ok = read_tag(self, node, event->data.sequence_start.tag) &&
             read_list(self, node, depth + 1);
    }
    node->end = (uint32_t)event->end_mark.index;
    if (ok && anchor.at)
        rt_table_put(&self->anchors, anchor)->value = node;
    return ok ? node : NULL;
}

static bool read_documents(loader *self)
{
    rt_yaml *file = self->file;
    while (advance(self)) {
        if (self->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (self->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        self->anchors = (rt_table){.arena = self->arena};
        const rt_node *root = advance(self) ? read_node(self, 0, false) : NULL;
        if (!root)
            return false;
        if (!root->plain || root->text.len)
            *RT_PUSH(self->arena, file->documents, file->document_count) = root;
    }
    return false;
}

/* Reads the text from the byte `start` on. What is before that becomes blank, so that libyaml
 * still counts lines and characters from the top. */
static bool read_yaml(rt_arena *arena, rt_yaml *file, size_t start, rt_error *err)
{
    rt_str text = file->text;
    if (start) {
        rt_buf rest = {0};
        for (const char *at = text.at; at < text.at + start; at++)
            if (!rt_utf8_is_tail(*at))
                rt_buf_putc(&rest, (char)(*at == '\n' || *at == '\r' ? *at : ' '));
        rt_buf_add(&rest, (rt_str){text.at + start, text.len - start});
        text = rt_buf_finish(&rest, arena);
    }
    loader self = {
        .arena = arena, .file = file, .lost_bytes = file->text.len - text.len, .err = err};
    if (!yaml_parser_initialize(&self.parser))
        rt_out_of_memory();
    yaml_parser_set_encoding(&self.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&self.parser, (const yaml_char_t *)text.at, text.len);
    bool ok = read_documents(&self);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.parser);
    return ok;
}

static bool read_text(rt_arena *arena, rt_yaml *file, rt_error *err)
{
    rt_json_tree json = rt_json_tree_read(arena, file);
    if (json.root) {
        *RT_PUSH(arena, file->documents, file->document_count) = json.root;
        return json.offset == file->text.len || read_yaml(arena, file, json.offset, err);
    }
    bool is_meant_as_json =
        json.problem &&
        rt_glob_match(RT_STR("*.json"), rt_str_of(rt_lower_case(arena, rt_str_of(file->path))));
    if (!is_meant_as_json)
        return read_yaml(arena, file, 0, err);
    return (!json.yaml_would_misread && read_yaml(arena, file, 0, err)) ||
           rt_encoding_fail(file->path, file->text, json.offset, json.problem, err);
}

const rt_yaml *rt_yaml_parse(rt_arena *arena, const char *name, rt_str bytes, rt_error *err)
{
    rt_yaml *file = rt_yaml_decode(arena, name, bytes, err);
    return file && read_text(arena, file, err) ? file : NULL;
}

const rt_yaml *rt_yaml_load(rt_arena *arena, const char *path, rt_error *err)
{
    rt_buf bytes = {0};
    const rt_yaml *file = rt_file_read(path, RT_MAX_FILE_BYTES, &bytes, err)
                              ? rt_yaml_parse(arena, path, rt_buf_str(&bytes), err)
                              : NULL;
    rt_buf_free(&bytes);
    return file;
}
