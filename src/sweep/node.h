/* YAML as a tree in which every node knows where it came from. */
#ifndef SS_SWEEP_NODE_H
#define SS_SWEEP_NODE_H

#include "base/arena.h"

typedef enum { SS_NODE_NULL, SS_NODE_TEXT, SS_NODE_LIST, SS_NODE_MAP } ss_node_kind;

/* Aliases share their items, so a tree is never changed in place. */
typedef struct ss_node {
    ss_node_kind kind;
    int count;
    const struct ss_node *items;
    const char *key;    /* of an item of a map */
    const char *text;   /* without the space around it; "" unless this is text */
    const char *origin; /* a file or an option */
    int line;           /* 0 in an option */
    bool quoted;
    bool is_folded; /* written on several lines, which YAML has joined */
    int text_line;  /* on which a text under `|` starts; otherwise 0 */
} ss_node;

/* mend.c: a copy with a space for each no-break space in the layout, as in a sweep pasted from a
 * web page, and with YAML's escape for each of JSON's surrogate pairs. No line moves. */
const char *ss_mend_yaml(const char *bytes, size_t *size, ss_arena *arena);

/* Resolves aliases and merges (<<), and refuses a key that stands twice in any letter case. */
bool ss_node_parse(const char *bytes, size_t size, const char *origin, bool has_lines,
                   ss_node *root, ss_arena *arena, ss_error *error);

/* The item with that key in any letter case; NULL if there is none or its value is null. */
const ss_node *ss_node_find(const ss_node *map, const char *key);

/* A copy of the map in which `key` has that value. */
ss_node ss_node_with(const ss_node *map, const char *key, ss_node value, ss_arena *arena);

/* Reads a shorthand: anything but a map stands for {key: it}. */
ss_node ss_node_as_map(const ss_node *node, const char *key, ss_arena *arena);

/* Likewise, anything but a list stands for [it]. */
ss_node ss_node_as_list(const ss_node *node);

/* Puts "file:line: " before the error's message. */
void ss_node_locate(const ss_node *node, ss_error *error);

/* Both are false, like ss_refuse. */
#define ss_node_blame(node, error) (ss_node_locate(node, error), false)
#define ss_node_refuse(node, error, ...)                                                           \
    (ss_error_set(error, SS_BAD_INPUT, __VA_ARGS__), ss_node_blame(node, error))

#endif
