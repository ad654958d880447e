/* A key of the sweep file. One table of keys drives parsing, checks, `list` and the
 * stored sweep. */
#ifndef SADDLESWEEP_KEY_H
#define SADDLESWEEP_KEY_H

#include <stdbool.h>
#include <stddef.h>

/* Each problem or algorithm with keys defines this structure, with one field for each key. */
typedef struct ss_params ss_params;

typedef enum {
    SS_KEY_REAL,     /* a double; in a sweep, a number or a formula */
    SS_KEY_COUNT,    /* an int; a formula is rounded, and at least 1 */
    SS_KEY_CHOICE,   /* an int: the position of one of `words` */
    SS_KEY_SCHEDULE, /* of an algorithm, a double whose formula may use t */
    /* The rest serve the keys that the core adds. */
    SS_KEY_FORMULA, /* as a real, but with no field in ss_params */
    SS_KEY_TEXT,
    SS_KEY_PATH, /* relative to the sweep file */
    SS_KEY_NAMES /* one name or a list of names; the list is not an axis */
} ss_key_type;

typedef enum { SS_ANY_SIGN, SS_NOT_NEGATIVE, SS_POSITIVE } ss_sign;

/* A table of keys ends with {0}. */
typedef struct {
    const char *name;
    ss_key_type type;
    const char *fallback; /* the default as a user would write it, an earlier key's name, or NULL */
    ss_sign sign;
    const char *help;
    const char *const *words; /* ends with NULL; a count may have one word, which stands for 0 */
    int largest;              /* of a count; 0 for INT_MAX */
    size_t offset;            /* in ss_params */
    bool optional;            /* It has no default, and its field is 0 unless it is given. */
} ss_key;

/* Each of these is a case of the one before it. */
typedef enum { SS_ALWAYS, SS_ON_A_FILE, SS_UNDER_AUTO_SCALE } ss_occasion;

/* A default that takes the place of a key's `fallback` on one problem. A table of them ends with
 * {0}, and the first that fits is taken. */
typedef struct {
    /* NULL for a key of the problem. Otherwise built-in algorithms, with spaces between their
     * names;
     * "*" stands for every algorithm, plug-ins too, that declares no default for the key. */
    const char *algorithms;
    const char *key;
    const char *value; /* NULL leaves an own real key NaN, for `setup` to derive from the others */
    ss_occasion when;
    const char *with; /* unless NULL, only if the sweep gives this other key */
} ss_default;

/* Does not compile unless the field has that C type. */
#define SS_KEY(field, c_type, ...)                                                                 \
    .name = #field,                                                                                \
    .offset = _Generic(((ss_params *)0)->field, c_type                                             \
                       : offsetof(ss_params, field)),                                              \
    __VA_ARGS__

#define SS_REAL(field, default_, sign_, help_)                                                     \
    SS_KEY(field, double, .type = SS_KEY_REAL, .fallback = (default_), .sign = (sign_),            \
           .help = (help_))

#define SS_SCHEDULE(field, default_, sign_, help_)                                                 \
    SS_KEY(field, double, .type = SS_KEY_SCHEDULE, .fallback = (default_), .sign = (sign_),        \
           .help = (help_))

#define SS_WHOLE(field, default_, sign_, help_)                                                    \
    SS_KEY(field, int, .type = SS_KEY_COUNT, .fallback = (default_), .sign = (sign_),              \
           .help = (help_))

#define SS_CHOICE(field, default_, words_, help_)                                                  \
    SS_KEY(field, int, .type = SS_KEY_CHOICE, .fallback = (default_), .words = (words_),           \
           .help = (help_))

#endif
