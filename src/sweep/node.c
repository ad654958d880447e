#include "sweep/node.h"

#include <string.h>
#include <strings.h>
#include <yaml.h>

enum { MAX_DEPTH = 16, MAX_KEYS = 256, MAX_ANCHORS = 1000, MAX_ALIASED_BYTES = 1 << 20 };

static const ss_node *find_even_null(const ss_node *map, const char *key)
{
    for (int i = 0; map->kind == SS_NODE_MAP && i < map->count; i++)
        if (strcasecmp(map->items[i].key, key) == 0)
            return &map->items[i];
    return NULL;
}

const ss_node *ss_node_find(const ss_node *map, const char *key)
{
    const ss_node *item = find_even_null(map, key);
    return item && item->kind != SS_NODE_NULL ? item : NULL;
}

ss_node ss_node_with(const ss_node *map, const char *key, ss_node value, ss_arena *arena)
{
    ss_node copy = *map, *items = SS_NEW(arena, ss_node, map->count + 1);
    copy.count = 0;
    for (int i = 0; i < map->count; i++)
        if (strcasecmp(map->items[i].key, key) != 0)
            items[copy.count++] = map->items[i];
    value.key = key;
    items[copy.count++] = value;
    copy.items = items;
    return copy;
}

ss_node ss_node_as_map(const ss_node *node, const char *key, ss_arena *arena)
{
    const ss_node empty = {SS_NODE_MAP, .key = node->key, "", node->origin, node->line, false};
    return node->kind == SS_NODE_MAP ? *node : ss_node_with(&empty, key, *node, arena);
}

ss_node ss_node_as_list(const ss_node *node)
{
    const ss_node list = {SS_NODE_LIST, 1, node, node->key, "", node->origin, .line = node->line};
    return node->kind == SS_NODE_LIST ? *node : list;
}

void ss_node_locate(const ss_node *node, ss_error *error)
{
    ss_error_locate(error, node->origin, node->line);
}

/* The tree is built from events, and not by yaml_parser_load, so that reading stops at a limit. */

typedef struct {
    const char *name;
    ss_node node;
    size_t bytes; /* that it would take with its own aliases written out */
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    ss_node here; /* an empty node at the event */
    const char *bytes;
    bool has_lines;
    anchor *anchors;
    int anchor_count;
    size_t aliased_bytes;
    ss_arena *arena;
    ss_error *error;
} node_reader;

static bool read_node(node_reader *r, int depth, ss_node *node);

static bool refuse_syntax(node_reader *r)
{
    const yaml_parser_t *parser = &r->parser;
    int line = (int)parser->problem_mark.line + 1;
    const char *more = "";
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += r->bytes[i] == '\n';
        more = "; a sweep is text in UTF-8";
    } else if (parser->mark.index == parser->problem_mark.index && parser->unread &&
               *parser->buffer.pointer == '\t') {
        more = "; indent with spaces, not tabs";
    } else if (parser->context && r->has_lines) {
        more = ss_arena_printf(r->arena, " %s from line %zu", parser->context,
                               parser->context_mark.line + 1);
    }
    r->here.line = r->has_lines ? line : 0;
    return ss_node_refuse(&r->here, r->error, "not valid YAML: %s%s", parser->problem, more);
}

static bool advance(node_reader *r)
{
    yaml_event_delete(&r->event);
    if (!yaml_parser_parse(&r->parser, &r->event))
        return refuse_syntax(r);
    r->here.line = r->has_lines ? (int)r->event.start_mark.line + 1 : 0;
    return true;
}

static bool read_text(node_reader *r, ss_node *node)
{
    const char *text = (const char *)r->event.data.scalar.value, *space = " \t\r\n";
    const char *end = text + r->event.data.scalar.length;
    if (text + strlen(text) != end)
        return ss_node_refuse(node, r->error, "text may not hold a zero byte");
    const bool is_literal = r->has_lines && r->event.data.scalar.style == YAML_LITERAL_SCALAR_STYLE;
    node->text_line = is_literal ? r->here.line + 1 : 0;
    for (; *text && strchr(space, *text); text++)
        node->text_line += is_literal && *text == '\n';
    while (end > text && strchr(space, end[-1]))
        end--;
    node->quoted = r->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node->is_folded = r->event.data.scalar.style == YAML_FOLDED_SCALAR_STYLE ||
                      (!node->quoted && r->event.end_mark.line > r->event.start_mark.line);
    if (node->quoted || (strcmp(text, "~") != 0 && strcasecmp(text, "null") != 0)) {
        node->kind = SS_NODE_TEXT;
        node->text = ss_arena_printf(r->arena, "%.*s", (int)(end - text), text);
    }
    return true;
}

static bool read_alias(node_reader *r, ss_node *node)
{
    const char *name = (const char *)r->event.data.alias.anchor;
    for (int i = r->anchor_count - 1; i >= 0; i--) {
        if (strcmp(r->anchors[i].name, name) != 0)
            continue;
        r->aliased_bytes += r->anchors[i].bytes;
        if (r->aliased_bytes > MAX_ALIASED_BYTES)
            return ss_node_refuse(node, r->error, "aliases expand past the limit of %d bytes",
                                  MAX_ALIASED_BYTES);
        *node = r->anchors[i].node;
        return true;
    }
    return ss_node_refuse(node, r->error, "*%s has no &%s before it", name, name);
}

static void append(ss_node *parent, ss_node item, ss_arena *arena)
{
    ss_node *items = ss_arena_grow(arena, (void *)parent->items, parent->count, sizeof item);
    items[parent->count++] = item;
    parent->items = items;
}

static bool add_pair(node_reader *r, ss_node *map, ss_node item)
{
    if (find_even_null(map, item.key))
        return ss_node_refuse(&item, r->error, "the key '%s' is given twice", item.key);
    if (map->count == MAX_KEYS)
        return ss_node_refuse(&item, r->error, "a map may have at most %d keys", MAX_KEYS);
    append(map, item, r->arena);
    return true;
}

static bool read_pair(node_reader *r, int depth, ss_node *map)
{
    ss_node key, value;
    if (!read_node(r, depth, &key) || !advance(r) || !read_node(r, depth, &value))
        return false;
    if (key.kind != SS_NODE_TEXT)
        return ss_node_refuse(&key, r->error, "a key must be a word");
    value.key = key.text;
    value.line = key.line;
    return add_pair(r, map, value);
}

/* Replaces `<<: *base` by those keys of base that the map does not give itself. */
static bool merge(node_reader *r, ss_node *map)
{
    const ss_node *marker = find_even_null(map, "<<");
    if (!marker)
        return true;
    const ss_node bases = ss_node_as_list(marker), own = *map;
    map->count = 0;
    map->items = NULL;
    for (int b = -1; b < bases.count; b++) {
        const ss_node *from = b < 0 ? &own : &bases.items[b];
        if (from->kind != SS_NODE_MAP)
            return ss_node_refuse(marker, r->error, "<< takes a map, or a list of maps");
        for (int i = 0; i < from->count; i++) {
            const ss_node *item = &from->items[i];
            if (item != marker && !find_even_null(map, item->key) && !add_pair(r, map, *item))
                return false;
        }
    }
    return true;
}

static bool read_items(node_reader *r, int depth, ss_node *node)
{
    if (depth > MAX_DEPTH)
        return ss_node_refuse(node, r->error, "nesting is past the limit of %d levels", MAX_DEPTH);
    node->kind = r->event.type == YAML_MAPPING_START_EVENT ? SS_NODE_MAP : SS_NODE_LIST;
    while (advance(r)) {
        if (r->event.type == YAML_MAPPING_END_EVENT || r->event.type == YAML_SEQUENCE_END_EVENT)
            return merge(r, node);
        ss_node item;
        if (node->kind == SS_NODE_MAP ? !read_pair(r, depth, node) : !read_node(r, depth, &item))
            return false;
        if (node->kind == SS_NODE_LIST)
            append(node, item, r->arena);
    }
    return false;
}

/* Reads from the current event to the node's last. */
static bool read_node(node_reader *r, int depth, ss_node *node)
{
    *node = r->here;
    const yaml_event_t *event = &r->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(r, node);
    const bool is_text = event->type == YAML_SCALAR_EVENT;
    const yaml_char_t *mark = is_text ? event->data.scalar.anchor
                              : event->type == YAML_MAPPING_START_EVENT
                                  ? event->data.mapping_start.anchor
                                  : event->data.sequence_start.anchor;
    const char *name = mark ? ss_arena_printf(r->arena, "%s", (const char *)mark) : NULL;
    const size_t start = event->start_mark.index + r->aliased_bytes;
    if (!(is_text ? read_text(r, node) : read_items(r, depth + 1, node)))
        return false;
    if (!name)
        return true;
    if (r->anchor_count == MAX_ANCHORS)
        return ss_node_refuse(node, r->error, "anchors are past the limit of %d", MAX_ANCHORS);
    SS_APPEND(r->arena, r->anchors, r->anchor_count,
              (anchor){name, *node, event->end_mark.index + r->aliased_bytes - start});
    return true;
}

/* A stray `---` makes an empty document, which does no harm. */
static bool read_documents(node_reader *r, ss_node *root)
{
    *root = r->here;
    while (advance(r)) {
        if (r->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (r->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        ss_node node;
        if (!advance(r) || !read_node(r, 0, &node))
            return false;
        if (root->kind != SS_NODE_NULL && (node.count || *node.text))
            return ss_node_refuse(&node, r->error, "a second document; a file holds one sweep");
        if (root->kind == SS_NODE_NULL && (node.kind != SS_NODE_TEXT || *node.text || node.quoted))
            *root = node;
    }
    return false;
}

bool ss_node_parse(const char *bytes, size_t size, const char *origin, bool has_lines,
                   ss_node *root, ss_arena *arena, ss_error *error)
{
    node_reader r = {.here = {.text = "", .origin = origin},
                     .bytes = bytes,
                     .has_lines = has_lines,
                     .arena = arena,
                     .error = error};
    if (!yaml_parser_initialize(&r.parser))
        return ss_fail(error, "out of memory");
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)bytes, size);
    const bool read = read_documents(&r, root);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    return read;
}
