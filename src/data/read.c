#include "data/read.h"

#include "base/memory_limit.h"
#include "data/reader.h"

#include <gsl/gsl_minmax.h>
#include <stdlib.h>
#include <xxhash.h>

/* Enough for the most nonzeros, at 20 bytes each. */
static const double MAX_TEXT_BYTES = 2e10;

enum {
    MAX_LINE_BYTES = 1000000000,
    MAX_SPREAD_VALUES = 1000000000 /* in a dense copy of sparse rows */
};

static bool check_features(const ss_reader *reader)
{
    const ss_sparse *rows = &reader->rows;
    if (rows->dim == 0)
        return ss_refuse_file(reader, "no column is left to be a feature");
    if (rows->dim > SS_MAX_DIM)
        return ss_refuse_file(reader, "%d features are more than the limit of %d", rows->dim,
                              SS_MAX_DIM);
    return true;
}

static bool check_memory(const ss_reader *reader)
{
    const ss_sparse *rows = &reader->rows;
    const ss_row_form form = reader->request->form;
    const ss_sparse *model = reader->first ? &reader->first->rows : rows;
    const bool dense = ss_packs_dense(model, form), spread = dense && ss_sparse_is_sparse(model);
    const double values = (double)rows->count * rows->dim;
    const double needed = dense ? values * sizeof(double) : (double)rows->entries * SS_ENTRY_BYTES;
    const double limit = fmin(ss_bytes_allowed(1) - (double)ss_reader_bytes(reader),
                              spread ? MAX_SPREAD_VALUES * (double)sizeof(double) : INFINITY);
    const char *why = !spread              ? ""
                      : form.may_be_sparse ? "; `scale: standard` fills in their zeros, and "
                                             "`scale: auto` does not"
                                           : "; this problem takes its rows dense";
    return needed <= limit ||
           ss_refuse_file(reader,
                          "%d rows of %d features need %.3g GB of memory, past the limit of %.3g "
                          "GB%s",
                          rows->count, rows->dim, needed / 1e9, fmax(0, limit) / 1e9, why);
}

static void survey_lines(ss_reader *reader)
{
    const char *text = reader->text;
    for (size_t length; *(text += strspn(text, "\r\n")); text += length) {
        length = strcspn(text, "\r\n");
        reader->hash = XXH3_64bits_withSeed(text, length, reader->hash);
        reader->longest_line = GSL_MAX(reader->longest_line, length);
    }
}

static bool read_format(ss_reader *reader)
{
    if (reader->longest_line > MAX_LINE_BYTES)
        return ss_refuse_file(reader, "a line is past the limit of %d bytes", MAX_LINE_BYTES);
    static const struct {
        const char *name;
        bool (*is)(const char *text);
        bool (*read)(ss_reader *reader);
    } formats[] = {{"an ARFF file", ss_is_arff, ss_read_arff},
                   {"a LIBSVM file", ss_is_libsvm, ss_read_libsvm},
                   {"a table", NULL, ss_read_table}};
    int found = 0;
    while (formats[found].is && !formats[found].is(reader->text))
        found++;
    reader->kind = formats[found].name;
    if (reader->first && reader->first->kind != reader->kind)
        return ss_refuse_file(reader, "this is %s, but %s is %s; save both in one format",
                              reader->kind, reader->first->path, reader->first->kind);
    return formats[found].read(reader);
}

/* Leaves the reader with rows to pack, and with no more need of the text. */
static bool read_rows(ss_reader *reader, ss_file_text text)
{
    const size_t mark = strncmp(text.bytes, "\ufeff", 3) == 0 ? 3 : 0;
    reader->text = text.bytes + mark;
    reader->bytes = text.size - mark;
    reader->notes = "";
    survey_lines(reader);
    return read_format(reader) && check_features(reader) && ss_mend_missing(reader) &&
           ss_assign_labels(reader) && ss_assign_groups(reader) && check_memory(reader);
}

const ss_dataset *ss_dataset_parse(const ss_data_request *request, ss_file_text data,
                                   ss_file_text test, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_dictionary words = {.arena = &scratch};
    ss_reader first = {request, .path = request->path, .arena = &scratch, .error = error,
                       .words = &words};
    ss_reader second = first;
    second.first = &first;
    second.path = request->test_path;
    bool read = read_rows(&first, data);
    second.unused_bytes = scratch.bytes - ss_reader_bytes(&first);
    read = read && (!test.bytes || read_rows(&second, test));
    ss_reader *tested = test.bytes ? &second : NULL;
    free(data.bytes);
    free(test.bytes);
    if (!read)
        return NULL;

    ss_note_duplicates(&first, tested);
    const ss_scaler scaler = ss_scaler_fit(&first.rows, request->form.scale, &scratch);
    if (scaler.wild_cells)
        ss_reader_note(&first, "%d wild cell%s left out of the columns' means and spreads",
                       scaler.wild_cells, ss_plural(scaler.wild_cells));
    const ss_data_part parts[] = {ss_describe(&first),
                                  tested ? ss_describe(tested) : (ss_data_part){0}};
    return ss_dataset_pack(&parts[0], tested ? &parts[1] : NULL, &scaler, request->form, arena);
}

const ss_dataset *ss_dataset_read(const ss_data_request *request, ss_arena *arena, ss_error *error)
{
    /* The rows need about as much memory as their text. */
    const size_t limit = (size_t)fmin(MAX_TEXT_BYTES, ss_bytes_allowed(1) / 2);
    ss_file_text data = ss_data_file_text(request->path, limit, error), test = {0};
    if (data.bytes && request->test_path)
        test = ss_data_file_text(request->test_path, limit - data.size, error);
    if (data.bytes && (test.bytes || !request->test_path))
        return ss_dataset_parse(request, data, test, arena, error);
    free(data.bytes);
    return NULL;
}
