#include "study/labels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_DIGITS = 2, TYPED_DIGITS = 4, ALL_DIGITS = 17 };

typedef struct {
    const char *key;
    const ss_choice *choice;
    const char *text;
    int rank;
} known_value;

struct ss_labels {
    known_value *values; /* by key, then identity */
    int count;
};

static int by_identity(const void *left, const void *right)
{
    const known_value *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    uint64_t x = a->choice->identity, y = b->choice->identity;
    return order ? order : (x > y) - (x < y);
}

static int by_identity_then_rank(const void *left, const void *right)
{
    int order = by_identity(left, right);
    return order ? order : ((const known_value *)left)->rank - ((const known_value *)right)->rank;
}

static int by_number(const void *left, const void *right)
{
    const known_value *a = left, *b = right;
    double x = fmin(a->choice->number, INFINITY), y = fmin(b->choice->number, INFINITY);
    int order = strcmp(a->key, b->key);
    return order ? order : x != y ? (x > y) - (x < y) : a->rank - b->rank;
}

static double rounded(double number, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, number);
    return strtod(text, NULL);
}

/* `others` are the key's values, ascending, so only the two beside it can look like it. */
static const char *short_number(const known_value *v, const known_value *others, int count,
                                ss_arena *arena)
{
    char *rest;
    double number = strtod(v->text, &rest);
    if (*rest || number == floor(number) || rounded(number, TYPED_DIGITS) == number)
        return v->text;
    double below = v > others ? v[-1].choice->number : NAN;
    double above = v + 1 < others + count ? v[1].choice->number : NAN;
    int digits = (int)fmax(FEWEST_DIGITS, floor(log10(fabs(number))) + 1);
    while (digits < ALL_DIGITS && (rounded(number, digits) == rounded(below, digits) ||
                                   rounded(number, digits) == rounded(above, digits)))
        digits++;
    return ss_arena_printf(arena, "%.*g", digits, number);
}

static bool ends_with(const char *text, size_t length, const char *ending)
{
    return length >= strlen(ending) &&
           strncmp(text + length - strlen(ending), ending, strlen(ending)) == 0;
}

/* The file's name, and as many of its folders as set it apart. */
static const char *short_path(const known_value *v, const known_value *others, int count)
{
    const char *path = v->choice->text;
    for (const char *tail = path + strlen(path); tail > path; tail--) {
        bool is_unique = tail[-1] == '/';
        for (const known_value *other = others; is_unique && other < others + count; other++) {
            const char *text = other->choice->text;
            is_unique =
                other == v || !(strcmp(text, tail) == 0 || ends_with(text, strlen(text), tail - 1));
        }
        if (is_unique)
            return tail;
    }
    return path;
}

static void shorten(known_value *values, int count, ss_arena *arena)
{
    for (known_value *v = values; v < values + count; v++)
        if (v->choice->content)
            v->text = short_path(v, values, count);
        else if (isfinite(v->choice->number))
            v->text = short_number(v, values, count, arena);
}

static void keep_distinct(ss_labels *labels)
{
    qsort(labels->values, labels->count, sizeof(known_value), by_identity_then_rank);
    int kept = 0;
    for (int i = 0; i < labels->count; i++)
        if (kept == 0 || by_identity(&labels->values[i], &labels->values[kept - 1]) != 0)
            labels->values[kept++] = labels->values[i];
    labels->count = kept;
}

const ss_labels *ss_labels_of(const ss_grid *grid, ss_arena *arena)
{
    ss_labels *labels = SS_NEW(arena, ss_labels, 1);
    for (int entry = -1; entry < grid->entry_count; entry++) {
        const ss_settings settings = ss_grid_settings(grid, entry);
        for (const ss_setting *s = settings.items; s < settings.items + settings.count; s++)
            for (const ss_choice *c = s->values; c < s->values + s->count; c++)
                SS_APPEND(arena, labels->values, labels->count,
                          (known_value){s->key, c, c->text, labels->count});
    }
    keep_distinct(labels);
    known_value *values = labels->values;
    qsort(values, labels->count, sizeof(known_value), by_number);
    for (int first = 0, i = 0; i < labels->count; i++) {
        values[i].rank = i;
        if (i + 1 == labels->count || strcmp(values[i + 1].key, values[i].key) != 0) {
            shorten(values + first, i + 1 - first, arena);
            first = i + 1;
        }
    }
    qsort(values, labels->count, sizeof(known_value), by_identity);
    return labels;
}

int ss_value_count(const ss_labels *labels, const char *key)
{
    int count = 0;
    for (int i = 0; i < labels->count; i++)
        count += strcmp(labels->values[i].key, key) == 0;
    return count;
}

/* A key that follows another has no values of its own. */
static known_value find(const ss_labels *labels, const char *key, const ss_choice *choice)
{
    known_value wanted = {key, choice, choice->text, 0};
    const known_value *found =
        bsearch(&wanted, labels->values, labels->count, sizeof wanted, by_identity);
    return found ? *found : wanted;
}

const char *ss_short_value(const ss_labels *labels, const char *key, const ss_choice *choice)
{
    return find(labels, key, choice).text;
}

int ss_value_rank(const ss_labels *labels, const char *key, const ss_choice *choice)
{
    return find(labels, key, choice).rank;
}

/* The setting whose ",key=value" or "(key=value" ends the label at `*length`, which it shortens. */
static const ss_setting *take_last(const ss_entry *entry, size_t *length)
{
    SS_SCRATCH(scratch);
    for (int i = 0; i < entry->settings.count; i++) {
        const ss_setting *setting = &entry->settings.items[i];
        const char *piece = ss_arena_printf(&scratch, "%s=%s", setting->key, setting->values->text);
        if (*length > strlen(piece) && ends_with(entry->label, *length, piece) &&
            strchr(",(", entry->label[*length - strlen(piece) - 1])) {
            *length -= strlen(piece) + 1;
            return setting;
        }
    }
    return NULL;
}

static const char *bracketed(const char *name, size_t length, const char *pieces, ss_arena *arena)
{
    return ss_arena_printf(arena, "%.*s%s%s%s", (int)length, name, *pieces ? "(" : "",
                           pieces + (*pieces != '\0'), *pieces ? ")" : "");
}

ss_label ss_entry_label(const ss_labels *labels, const ss_entry *entry, const char *const *without,
                        ss_arena *arena)
{
    SS_SCRATCH(scratch);
    const char *label = entry->label, *full = "", *brief = "";
    size_t length = strlen(label);
    if (!ends_with(label, length--, ")"))
        return (ss_label){label, label};
    for (const ss_setting *s; (s = take_last(entry, &length));) {
        if (!ss_name_is_among(s->key, without)) {
            full = ss_arena_printf(&scratch, ",%s=%s%s", s->key, s->values->text, full);
            brief = ss_arena_printf(&scratch, ",%s=%s%s", s->key,
                                    ss_short_value(labels, s->key, s->values), brief);
        }
        if (label[length] == '(')
            return (ss_label){bracketed(label, length, full, arena),
                              bracketed(label, length, brief, arena)};
    }
    return (ss_label){label, label};
}

static const char *with_piece(const char *label, const char *key, const char *value,
                              ss_arena *arena)
{
    bool has_pieces = ends_with(label, strlen(label), ")");
    return ss_arena_printf(arena, "%.*s%c%s=%s)", (int)strlen(label) - has_pieces, label,
                           has_pieces ? ',' : '(', key, value);
}

ss_label ss_label_with(const ss_labels *labels, ss_label label, const ss_setting *setting,
                       ss_arena *arena)
{
    const char *brief = ss_short_value(labels, setting->key, setting->values);
    return (ss_label){with_piece(label.full, setting->key, setting->values->text, arena),
                      with_piece(label.brief, setting->key, brief, arena)};
}

bool ss_label_is(ss_label label, const char *text)
{
    return strcmp(label.full, text) == 0 || strcmp(label.brief, text) == 0;
}
