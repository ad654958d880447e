/* The LIBSVM format: on each line a label, then index:value for the nonzero features. */
#include "data/number.h"
#include "data/reader.h"

#include <gsl/gsl_minmax.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Until the whole file is read, column 0 has the label, and index i is in column i + 1. */
enum { LABEL_COLUMN = 0 };

typedef struct ss_libsvm {
    ss_reader *reader;
    ss_token_kind label_kind; /* of the first that is not missing */
    long line;
    int lowest, highest; /* index */
} libsvm;

static bool ends_row(char c)
{
    return ss_ends_line(c) || c == '#';
}

static const char *end_of_word(const char *at)
{
    while (!ss_is_blank(*at) && !ends_row(*at))
        at++;
    return at;
}

static ss_token word_at(const char *at)
{
    return ss_token_read(at, (int)(end_of_word(at) - at), '.');
}

static bool is_query(const char *at)
{
    return *at == 'q' && strncmp(at, "qid:", 4) == 0;
}

/* Whether a word is index:value, even with a decimal comma, which is refused later. */
static bool is_pair(const char *word)
{
    const char *colon = word + strspn(word, "0123456789");
    if (colon == word || *colon != ':')
        return false;
    ss_token value = word_at(colon + 1);
    return value.kind != SS_TOKEN_TEXT ||
           ss_token_read(value.text, value.length, ',').kind == SS_TOKEN_NUMBER;
}

/* Lines vote, since one alone may be a label only, or a title with a time of day in it. */
bool ss_is_libsvm(const char *text)
{
    enum { VOTERS = 25 };
    int votes = 0, voters = 0;
    for (; *text && voters < VOTERS; text = ss_next_line(text)) {
        const char *first = ss_skip_blanks(text), *second = ss_skip_blanks(end_of_word(first));
        bool delimited = first + strcspn(first, ",;| \t#\r\n") < end_of_word(first);
        voters += delimited || !ends_row(*second);
        votes += is_query(second) || (!delimited && is_pair(second));
    }
    return votes > 0 && 2 * votes >= voters;
}

/* The slow way, for a value that is not a plain number. */
static bool read_odd_value(const libsvm *file, const char *text, int index, double *value)
{
    const ss_reader *reader = file->reader;
    ss_token token = word_at(text);
    *value = NAN;
    if (token.kind != SS_TOKEN_MISSING)
        return ss_refuse_line(reader, file->line, "feature %d is %s, not a finite number", index,
                              ss_token_show(token, reader->arena));
    char where[32];
    snprintf(where, sizeof where, "feature %d", index);
    return ss_reader_allows_missing(reader, file->line, where);
}

/* Reads index:value and moves past it. `index` holds the one before it. */
static bool read_feature(libsvm *file, const char **at, int *index)
{
    ss_reader *reader = file->reader;
    const char *colon = *at;
    int next = 0;
    for (; ss_is_digit(*colon); colon++)
        next = next > SS_MAX_DIM ? next : 10 * next + (*colon - '0');
    if (colon == *at || *colon != ':')
        return ss_refuse_line(reader, file->line, "%s is not of the form index:value",
                              ss_token_show(word_at(*at), reader->arena));
    if (next > SS_MAX_DIM)
        return ss_refuse_line(reader, file->line, "the index of %s is past the limit of %d",
                              ss_token_show(word_at(*at), reader->arena), SS_MAX_DIM);
    if (next <= *index)
        return ss_refuse_line(reader, file->line,
                              "index %d follows index %d, but indices must ascend", next, *index);
    double value;
    const char *end = ss_scan_number(colon + 1, '.', &value);
    *at = end_of_word(end ? end : colon);
    if (*at != end && !read_odd_value(file, colon + 1, next, &value))
        return false;
    ss_sparse_put(&reader->rows, next + 1, value);
    file->lowest = next < file->lowest ? next : file->lowest;
    *index = next;
    return true;
}

static bool check_label(libsvm *file, ss_token label)
{
    const ss_reader *reader = file->reader;
    const bool labelled = reader->request->form.labelled;
    if (label.kind == SS_TOKEN_MISSING)
        return labelled || ss_reader_allows_missing(reader, file->line, "the label");
    /* Labels may be words, but a word among numbers is a stray line. */
    if (file->label_kind == SS_TOKEN_MISSING)
        file->label_kind = labelled ? label.kind : SS_TOKEN_NUMBER;
    const bool fits = label.kind == file->label_kind;
    if (memchr(label.text, ':', label.length))
        return ss_refuse_line(reader, file->line, "the line has no label before %s",
                              ss_token_show(label, reader->arena));
    return fits || ss_refuse_line(reader, file->line,
                                  "the label %s mixes words and numbers; start a comment with #",
                                  ss_token_show(label, reader->arena));
}

static bool read_row(libsvm *file, const char **at)
{
    ss_sparse *rows = &file->reader->rows;
    ss_token label = word_at(*at);
    if (!check_label(file, label))
        return false;
    *at = ss_skip_blanks(*at + label.length);
    if (is_query(*at))
        *at = ss_skip_blanks(end_of_word(*at));
    ss_sparse_put(rows, LABEL_COLUMN, ss_reader_cell(file->reader, label));
    int index = -1;
    for (; !ends_row(**at); *at = ss_skip_blanks(*at))
        if (!read_feature(file, at, &index))
            return false;
    file->highest = GSL_MAX(file->highest, index);
    return ss_reader_end_row(file->reader, file->line);
}

/* Takes the column that a key names. */
static bool take(const libsvm *file, const char *key, ss_token name, bool *taken, int *column)
{
    const ss_reader *reader = file->reader;
    bool raw = !reader->request->form.labelled;
    if (raw && ss_token_is(name, "label"))
        *column = LABEL_COLUMN;
    else if (ss_token_is_whole(name) && name.number >= file->lowest && name.number <= file->highest)
        *column = (int)name.number + 1;
    else
        return ss_refuse_file(reader,
                              "`%s` names %s, but this LIBSVM file has %sthe indices %d to %d", key,
                              ss_token_show(name, reader->arena), raw ? "'label' and " : "",
                              file->lowest, file->highest);
    if (taken[*column])
        return ss_refuse_file(reader, "`%s` names %s, which is named twice", key,
                              ss_token_show(name, reader->arena));
    return taken[*column] = true;
}

static bool choose_groups(const libsvm *file, bool *taken)
{
    ss_reader *reader = file->reader;
    const char *key = reader->request->group;
    ss_token names = {0}, name;
    for (ss_next_name(&key, &names); ss_next_item(&names, " and ", &name);) {
        int *column = ss_add_group_column(reader);
        if (column && reader->request->form.labelled && ss_is_word_for_label(name))
            *column = SS_FINAL_LABEL;
        else if (!column || !take(file, "group", name, taken, column))
            return false;
    }
    return true;
}

/* As `ignore`, `group` and `columns` ask. */
static bool choose_roles(const libsvm *file)
{
    SS_SCRATCH(scratch);
    ss_reader *reader = file->reader;
    ss_data_request keys = *reader->request;
    const int width = reader->rows.dim;
    bool *taken = SS_NEW(&scratch, bool, width);
    int *features = reader->roles.features = SS_NEW(reader->arena, int, width + 1), column, dim = 0;
    ss_token name;
    while (ss_next_name(&keys.ignore, &name)) {
        if (!take(file, "ignore", name, taken, &column))
            return false;
        ss_reader_leave_out(reader, "%s (ignored)", ss_token_show(name, reader->arena));
    }
    if (!choose_groups(file, taken))
        return false;
    while (ss_next_name(&keys.columns, &name))
        if (!take(file, "columns", name, taken, &features[dim++]))
            return false;
    for (column = file->lowest + 1; !keys.columns && column < width; column++)
        if (!taken[column])
            features[dim++] = column;
    if (!keys.columns && !keys.form.labelled && !taken[LABEL_COLUMN])
        features[dim++] = LABEL_COLUMN;
    reader->roles.feature_count = dim;
    return true;
}

/* Such a file leaves out zeros, so its last indices may be lacking, or be ones that the first file
 * never has. */
static void follow_first(const libsvm *file)
{
    ss_reader *reader = file->reader;
    const libsvm *first = reader->first->libsvm;
    reader->roles = reader->first->roles;
    reader->rows.dim = GSL_MAX(file->highest, first->highest) + 2;
    if (file->highest > first->highest)
        ss_reader_leave_out(reader, "indices above %d (not in the first file)", first->highest);
    if (file->lowest < first->lowest)
        ss_reader_leave_out(reader, "index 0 (not in the first file)");
}

static void take_columns(ss_reader *reader)
{
    const ss_roles *roles = &reader->roles;
    ss_arena *arena = reader->arena;
    if (reader->request->form.labelled)
        reader->labels = (ss_partition){
            1, .columns = {ss_reader_cells(reader, LABEL_COLUMN, "the label", arena)}};
    reader->groups.count = roles->group_count;
    for (int c = 0; c < roles->group_count; c++) {
        const int column = roles->groups[c];
        if (column != SS_FINAL_LABEL)
            reader->groups.columns[c] = ss_reader_cells(
                reader, column,
                column ? ss_arena_printf(arena, "feature %d", column - 1) : "the label", arena);
    }
    ss_sparse_select(&reader->rows, roles->features, roles->feature_count);
}

bool ss_read_libsvm(ss_reader *reader)
{
    if (reader->request->label)
        return ss_refuse_file(reader,
                              "a LIBSVM file has its label first on each line; remove `label`");
    size_t lines = ss_reader_lines(reader), entries = ss_reader_count(reader, ':') + lines;
    ss_reader_start_rows(reader, lines, entries, reader->longest_line, 0);
    libsvm *file = SS_NEW(reader->arena, libsvm, 1);
    *file = (libsvm){.reader = reader, .lowest = 1};
    for (const char *at = reader->text; *at; at = ss_next_line(at)) {
        file->line++;
        at = ss_skip_blanks(at);
        if (!ends_row(*at) && !read_row(file, &at))
            return false;
    }
    reader->libsvm = file;
    reader->format = file->lowest ? "LIBSVM" : "LIBSVM, indices from 0";
    reader->rows.dim = file->highest + 2;
    if (reader->first)
        follow_first(file);
    else if (!choose_roles(file))
        return false;
    take_columns(reader);
    return true;
}
