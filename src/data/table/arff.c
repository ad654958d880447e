/* Weka's ARFF format: a header that declares each attribute, then rows that are either dense,
 * `1.5,red,?`, or sparse, `{0 1.5, 1 red}`. */
#include "data/table/table.h"

#include "data/number.h"

#include <gsl/gsl_minmax.h>
#include <strings.h>

/* BINARY is the nominal {0,1} of a bag of words. It is a 0/1 feature as it stands, and one more
 * for the level 0 would make the rows dense. */
typedef enum { NUMERIC, BINARY, NOMINAL, STRING } attribute_type;

typedef struct {
    ss_data_table table;
    attribute_type *types;
    int *nominals, nominal_count; /* their columns, and then the width */
    const char *at;
    long line;
} arff;

#define refuse(file, ...) ss_refuse_line((file)->table.reader, (file)->line, __VA_ARGS__)

/* Words */

static bool ends_row(char c)
{
    return ss_ends_line(c) || c == '%';
}

static bool ends_word(char c)
{
    return ends_row(c) || ss_is_blank(c) || c == ',' || c == '{' || c == '}';
}

/* Passes blanks, and then the mark if that comes next. */
static bool pass(arff *file, char mark)
{
    file->at = ss_skip_blanks(file->at);
    const bool found = *file->at == mark;
    file->at = ss_skip_blanks(file->at + found);
    return found;
}

/* Moves to the next line that has more than a comment. False at the end of the text. */
static bool find_content(arff *file)
{
    for (; *file->at; file->at = ss_next_line(file->at), file->line++)
        if (!ends_row(*(file->at = ss_skip_blanks(file->at))))
            return true;
    return false;
}

static bool pass_keyword(arff *file, const char *keyword)
{
    const size_t length = strlen(keyword);
    const bool found = strncasecmp(file->at, keyword, length) == 0 &&
                       (ends_word(file->at[length]) || strchr("'\"", file->at[length]));
    file->at = found ? ss_skip_blanks(file->at + length) : file->at;
    return found;
}

static void pass_line(arff *file)
{
    file->at += strcspn(file->at, "\r\n");
}

/* Every word is a value here, `none` and `NA` too. */
static ss_token as_value(const char *text, int length)
{
    ss_token token = ss_token_read(text, length, '.');
    if (token.kind == SS_TOKEN_MISSING)
        token.kind = SS_TOKEN_TEXT;
    return token;
}

static ss_token unescape(const char *text, const char *end, ss_arena *arena)
{
    if (!memchr(text, '\\', end - text))
        return as_value(text, (int)(end - text));
    char *plain = SS_NEW(arena, char, end - text + 1), *out = plain;
    for (; text < end; text++) {
        text += *text == '\\' && strchr("\\'\"%", text[1]);
        *out++ = *text;
    }
    return as_value(plain, (int)(out - plain));
}

/* Reads a word, which may be in quotes. A bare ? is missing. */
static bool read_word(arff *file, ss_token *word)
{
    const char *text = file->at, *end = text;
    if (*text == '\'' || *text == '"') {
        for (end++; *end != *text; end += 1 + (*end == '\\' && !ss_ends_line(end[1])))
            if (ss_ends_line(*end))
                return refuse(file, "a quote is not closed");
        *word = unescape(text + 1, end++, file->table.reader->arena);
    } else {
        while (!ends_word(*end))
            end++;
        if (end == text)
            return refuse(file, "a name or a value is lacking; a missing value is written ?");
        *word = as_value(text, (int)(end - text));
        word->kind = ss_token_is(*word, "?") ? SS_TOKEN_MISSING : word->kind;
    }
    file->at = ss_skip_blanks(end);
    return true;
}

static double word_cell(const arff *file, ss_token word)
{
    return ss_dictionary_cell(file->table.reader->words, word);
}

bool ss_is_arff(const char *text)
{
    arff file = {.at = text};
    return find_content(&file) &&
           (pass_keyword(&file, "@relation") || pass_keyword(&file, "@attribute"));
}

/* The header */

static bool read_levels(arff *file, ss_column *column, attribute_type *type)
{
    const ss_reader *reader = file->table.reader;
    ss_levels levels = {0};
    bool fits = true;
    for (ss_token word; !pass(file, '}'); pass(file, ',')) {
        if (ends_row(*file->at))
            return refuse(file, "the list of levels has no } on its line");
        if (!read_word(file, &word))
            return false;
        if (word.kind != SS_TOKEN_MISSING)
            fits &= ss_levels_add(&levels, word_cell(file, word), reader->arena);
    }
    if (levels.count == 0)
        return refuse(file, "the list of levels is empty");
    const bool binary = levels.count == 2 &&
                        ss_token_is(ss_dictionary_token(reader->words, levels.cells[0]), "0") &&
                        ss_token_is(ss_dictionary_token(reader->words, levels.cells[1]), "1");
    /* One with too many levels may yet be an id, or be ignored. */
    *type = binary ? BINARY : fits ? NOMINAL : STRING;
    column->declared = !binary;
    column->nominal = true;
    if (*type == NOMINAL)
        column->levels = levels;
    return true;
}

static bool read_attribute(arff *file)
{
    ss_data_table *table = &file->table;
    ss_arena *arena = table->reader->arena;
    if (table->width == SS_MAX_COLUMNS)
        return refuse(file, "more features than the limit of %d", SS_MAX_DIM);
    ss_column *column = &table->columns[table->width];
    attribute_type *type = &file->types[table->width++];
    ss_token word;
    if (!read_word(file, &column->name))
        return false;
    if (pass(file, '{'))
        return read_levels(file, column, type);
    if (!read_word(file, &word))
        return false;
    if (ss_token_among(word, (const char *const[]){"numeric", "real", "integer", NULL}))
        *type = NUMERIC;
    else if (ss_token_among(word, (const char *const[]){"string", "date", NULL}))
        *type = STRING;
    else
        return refuse(file,
                      "the type of %s is %s; only numeric, real, integer, string, date and a list "
                      "of levels are read",
                      ss_column_title(table, column), ss_token_show(word, arena));
    column->declared = *type == STRING;
    return true;
}

static bool read_header(arff *file)
{
    ss_reader *reader = file->table.reader;
    const size_t most = GSL_MIN(ss_reader_count(reader, '@'), SS_MAX_COLUMNS);
    file->table.columns = SS_NEW(reader->arena, ss_column, most);
    file->types = SS_NEW(reader->arena, attribute_type, most);
    for (; find_content(file); pass_line(file)) {
        if (pass_keyword(file, "@data"))
            return file->table.width > 0 || refuse(file, "no @attribute comes before @data");
        if (pass_keyword(file, "@attribute")) {
            if (!read_attribute(file))
                return false;
        } else if (!pass_keyword(file, "@relation")) {
            return refuse(file, "expected @attribute or @data");
        }
    }
    return ss_refuse_file(reader, "this ARFF file has no line with @data");
}

/* The rows */

static bool read_cell(arff *file, int j)
{
    ss_data_table *table = &file->table;
    const ss_column *column = &table->columns[j];
    const attribute_type type = file->types[j];
    ss_token word;
    if (!read_word(file, &word))
        return false;
    const bool missing = word.kind == SS_TOKEN_MISSING;
    const double cell =
        missing || type == NUMERIC || type == BINARY ? word.number : word_cell(file, word);
    const bool fits = missing || type == STRING ||
                      (type == NUMERIC  ? !isnan(cell)
                       : type == BINARY ? cell == 0 || cell == 1
                                        : ss_levels_find(&column->levels, cell) >= 0);
    if (!fits)
        return refuse(file, "%s has %s, which is not %s", ss_column_title(table, column),
                      ss_token_show(word, table->reader->arena),
                      type == NUMERIC ? "a finite number" : "among its levels in the header");
    ss_sparse_put(&table->reader->rows, j, cell);
    return true;
}

static bool read_dense_row(arff *file)
{
    for (int j = 0; j < file->table.width; j++, pass(file, ',')) {
        if (ends_row(*file->at))
            return refuse(file, "%d values, but the header has %d attributes", j,
                          file->table.width);
        if (!read_cell(file, j))
            return false;
    }
    return true;
}

/* A sparse row leaves out zeros, and the first level of a nominal attribute. */
static const int *put_first_levels(const arff *file, const int *nominal, int before)
{
    const ss_data_table *table = &file->table;
    for (; *nominal < before; nominal++)
        ss_sparse_put(&table->reader->rows, *nominal, table->columns[*nominal].levels.cells[0]);
    return nominal + (*nominal == before);
}

static bool read_sparse_row(arff *file)
{
    const int width = file->table.width, *nominal = file->nominals;
    file->table.is_sparse = true;
    for (int last = -1; !pass(file, '}'); pass(file, ',')) {
        uint64_t index = 0;
        const char *end = ss_scan_digits(file->at, &index);
        if (end == file->at || !ss_is_blank(*end))
            return refuse(file, "a sparse row is {index value, index value}, on one line");
        if (end - file->at > 9 || index >= (uint64_t)width)
            return refuse(file, "an index is past %d, that of the last attribute", width - 1);
        if ((int)index <= last)
            return refuse(file, "index %d follows index %d, but indices must ascend", (int)index,
                          last);
        last = (int)index;
        nominal = put_first_levels(file, nominal, last);
        file->at = ss_skip_blanks(end);
        if (!read_cell(file, last))
            return false;
    }
    put_first_levels(file, nominal, width);
    pass(file, ',');
    return true;
}

static bool check_row_end(arff *file)
{
    ss_token weight;
    if (pass(file, '{') && !(read_word(file, &weight) && weight.number == 1 && pass(file, '}')))
        return refuse(file, "the row has a weight, but all rows must count the same");
    return ends_row(*file->at) ||
           refuse(file,
                  "more values than the header's %d attributes; text with blanks needs quotes",
                  file->table.width);
}

static void start_rows(arff *file)
{
    ss_data_table *table = &file->table;
    ss_reader *reader = table->reader;
    file->nominals = SS_NEW(reader->arena, int, table->width + 1);
    for (int j = 0; j < table->width; j++)
        if (file->types[j] == NOMINAL)
            file->nominals[file->nominal_count++] = j;
    file->nominals[file->nominal_count] = table->width;
    const size_t rows = ss_reader_lines(reader); /* A value that is written takes two bytes. */
    const size_t entries =
        GSL_MIN(rows * table->width, reader->bytes / 2 + rows * file->nominal_count);
    ss_reader_start_rows(reader, rows, entries, table->width, table->width);
}

bool ss_read_arff(ss_reader *reader)
{
    arff file = {.table.reader = reader, .at = reader->text, .line = 1};
    if (!read_header(&file))
        return false;
    start_rows(&file);
    while (find_content(&file))
        if (!(pass(&file, '{') ? read_sparse_row(&file) : read_dense_row(&file)) ||
            !check_row_end(&file) || !ss_reader_end_row(reader, file.line))
            return false;
    reader->format = file.table.is_sparse ? "sparse ARFF" : "ARFF";
    return ss_table_assign_roles(&file.table);
}
