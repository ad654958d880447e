/* The line that says how a file was read. */
#include "data/reader.h"

#include <xxhash.h>

static uint64_t hash_of_row(const ss_sparse *rows, int i)
{
    const int64_t first = rows->start[i], length = rows->start[i + 1] - first;
    uint64_t hash = rows->label ? ss_cell_bits(rows->label[i]) : 0;
    hash += rows->group ? rows->group[i] : 0;
    hash = XXH3_64bits_withSeed(rows->column + first, length * sizeof *rows->column, hash);
    return XXH3_64bits_withSeed(rows->value + first, length * sizeof *rows->value, hash);
}

/* Adds the rows to a hash table if `add`. Returns how many it had already. */
static int count_known_rows(const ss_sparse *rows, uint64_t *table, size_t size, bool add)
{
    int known = 0;
    for (int i = 0; i < rows->count; i++) {
        const uint64_t hash = hash_of_row(rows, i) | 1;
        size_t at = hash % size;
        while (table[at] && table[at] != hash)
            at = at + 1 < size ? at + 1 : 0;
        known += table[at] != 0;
        table[at] = add ? hash : table[at];
    }
    return known;
}

/* A row that is called unseen, or a test row, may have a twin in the sample. */
void ss_note_duplicates(ss_reader *data, ss_reader *test)
{
    SS_SCRATCH(scratch);
    const size_t size = 2 * (size_t)data->rows.count + 1;
    uint64_t *table = SS_NEW(&scratch, uint64_t, size);
    const int repeats = count_known_rows(&data->rows, table, size, true),
              shared = test ? count_known_rows(&test->rows, table, size, false) : 0;
    if (repeats)
        ss_reader_note(data, "%d duplicate row%s", repeats, ss_plural(repeats));
    if (shared)
        ss_reader_note(test, "%d row%s also in the first file", shared, ss_plural(shared));
}

ss_data_part ss_describe(ss_reader *reader)
{
    const ss_sparse *rows = &reader->rows;
    ss_arena *arena = reader->arena;
    const char *names = reader->feature_names ? reader->feature_names : "";
    if (reader->left_out.count)
        ss_reader_note(reader, "left out: %s", ss_list_text(&reader->left_out, arena));
    if (reader->request->form.intercept && !reader->first) {
        ss_reader_note(reader, "%s", "an intercept is added");
        names = *names ? ss_arena_printf(arena, "%sintercept\n", names) : names;
    }
    const char *description =
        ss_arena_printf(arena, "%d row%s, %d feature%s (%s)%s", rows->count, ss_plural(rows->count),
                        rows->dim, ss_plural(rows->dim), reader->format, reader->notes);
    return (ss_data_part){rows, description, names, reader->hash};
}
