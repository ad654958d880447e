#include "data/read.h"

#include "base/paths.h"
#include "data/reader.h"

#include <string.h>
#include <xxhash.h>

enum { MAX_FILE_BYTES = 2000000000 };

/* Returns what was done, for the description. */
static const char *mend_missing(ss_reader *reader)
{
    ss_missing missing = reader->request->missing;
    if (missing == SS_MISSING_REFUSE)
        return "";
    int dropped = ss_sparse_drop_missing(&reader->rows, missing == SS_MISSING_DROP);
    long filled = ss_sparse_fill_missing(&reader->rows);
    const char *done = "";
    if (dropped)
        done = ss_arena_printf(reader->arena, "; incomplete rows dropped: %d", dropped);
    if (filled)
        done = ss_arena_printf(reader->arena, "%s; values filled with means: %ld", done, filled);
    return done;
}

static bool check_rows(const ss_reader *reader, ss_error *error)
{
    const ss_sparse *rows = &reader->rows;
    int positives = ss_sparse_positives(rows);
    if (rows->count == 0)
        return ss_refuse_line(reader, 0, error, "no row is complete, so `missing` leaves none");
    if (rows->dim == 0)
        return ss_refuse_line(reader, 0, error, "no column is left to be a feature");
    if (rows->label && (positives == 0 || positives == rows->count))
        return ss_refuse_line(reader, 0, error, "the rows that `missing` leaves are of one class");
    return true;
}

static const char *describe(const ss_reader *reader, const char *mended)
{
    const ss_sparse *rows = &reader->rows;
    ss_arena *arena = reader->arena;
    const char *text = ss_arena_printf(arena, "%d rows, %d feature%s (%s)", rows->count, rows->dim,
                                       ss_plural(rows->dim), reader->format);
    if (rows->label) {
        int positives = ss_sparse_positives(rows);
        text = ss_arena_printf(arena, "%s; %s, %d positive (%.3g%%)", text, reader->label,
                               positives, 100.0 * positives / rows->count);
    }
    if (reader->left_out.count)
        text = ss_arena_printf(arena, "%s; left out: %s", text,
                               ss_list_text(&reader->left_out, arena));
    return ss_arena_printf(arena, "%s%s", text, mended);
}

static bool read_rows(ss_reader *reader, ss_error *error)
{
    if (strlen(reader->text) != reader->bytes)
        return ss_refuse_line(reader, 0, error,
                              "this is not UTF-8 text; unpack it if it is compressed, and save a "
                              "workbook or UTF-16 text as CSV in UTF-8");
    if (strncmp(reader->text, "\ufeff", 3) == 0) {
        reader->text += 3;
        reader->bytes -= 3;
    }
    return ss_is_libsvm(reader->text) ? ss_read_libsvm(reader, error)
                                      : ss_read_table(reader, error);
}

static uint64_t hash_lines(const char *text)
{
    uint64_t hash = 0;
    for (size_t length; *(text += strspn(text, "\r\n")); text += length) {
        length = strcspn(text, "\r\n");
        hash = XXH3_64bits_withSeed(text, length, hash);
    }
    return hash;
}

const ss_dataset *ss_dataset_parse(const ss_data_request *request, const char *text, size_t bytes,
                                   ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    ss_reader reader = {.request = request, .text = text, .bytes = bytes, .arena = &scratch};
    if (!read_rows(&reader, error))
        return NULL;
    const char *mended = mend_missing(&reader);
    if (!check_rows(&reader, error))
        return NULL;
    ss_scale scale = request->labelled ? request->scale : SS_SCALE_NONE;
    return ss_dataset_pack(&reader.rows, scale, describe(&reader, mended), hash_lines(reader.text),
                           arena);
}

const ss_dataset *ss_dataset_read(const ss_data_request *request, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    size_t bytes;
    const char *text = ss_file_read(request->path, MAX_FILE_BYTES, &bytes, &scratch, error);
    return text ? ss_dataset_parse(request, text, bytes, arena, error) : NULL;
}
