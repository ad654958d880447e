/* What becomes of the rows that lack a value, a label or a group. */
#include "data/reader.h"
#include "data/wild.h"

/* Under `missing: level`, only empty cells and ? are still missing. They are one more word. */
static bool mark_gaps(ss_reader *reader, const ss_cells *column, bool is_number, bool *dropped)
{
    const ss_missing missing = reader->request->missing;
    for (int i = 0; i < column->count; i++) {
        if (!ss_cell_is_missing(column->cells[i]))
            continue;
        if (missing == SS_MISSING_DROP || missing == SS_MISSING_MEAN)
            dropped[i] = true;
        else if (missing == SS_MISSING_LEVEL && !is_number)
            column->cells[i] =
                ss_dictionary_cell(reader->words, (ss_token){"?", 1, SS_TOKEN_TEXT, NAN});
        else
            return ss_refuse_line(
                reader, reader->line[i],
                "%s has no value; set `missing: drop` to leave out such rows%s", column->title,
                is_number ? "" : ", or `missing: level` if NA and the like are words as any other");
    }
    return true;
}

static void drop_cells(ss_partition *partition, const bool *dropped)
{
    for (ss_cells *column = partition->columns; column < partition->columns + partition->count;
         column++) {
        int kept = 0;
        for (int i = 0; i < column->count; i++)
            if (!dropped[i])
                column->cells[kept++] = column->cells[i];
        column->count = kept;
    }
}

static void drop_rows(ss_reader *reader, bool *dropped)
{
    ss_sparse *rows = &reader->rows;
    int kept = 0;
    for (int i = 0; i < rows->count; i++) {
        for (int64_t k = rows->start[i];
             reader->request->missing == SS_MISSING_DROP && k < rows->start[i + 1]; k++)
            dropped[i] |= isnan(rows->value[k]);
        if (!dropped[i])
            reader->line[kept++] = reader->line[i];
    }
    reader->dropped = rows->count - kept;
    if (reader->dropped == 0)
        return;
    ss_sparse_drop(rows, dropped);
    drop_cells(&reader->labels, dropped);
    drop_cells(&reader->groups, dropped);
    ss_reader_note(reader, "incomplete rows dropped: %d", reader->dropped);
}

/* A wild cell would make every cell that is filled in wild too. */
static double tame_mean(const ss_reader *reader, int column, double mean)
{
    SS_SCRATCH(scratch);
    const ss_cells all = ss_reader_cells(reader, column, NULL, &scratch);
    int count = 0;
    for (int i = 0; i < all.count; i++)
        if (!isnan(all.cells[i]))
            all.cells[count++] = all.cells[i];
    const ss_tame_cells tame = ss_without_wild_cells(all.cells, count, count, true);
    return tame.wild ? (double)tame.centre : mean;
}

static const double *column_means(const ss_reader *reader)
{
    SS_SCRATCH(scratch);
    const ss_sparse *rows = &reader->rows;
    long double *sum = SS_NEW(&scratch, long double, rows->dim); /* which doubles cannot overflow */
    int *gaps = SS_NEW(&scratch, int, rows->dim);
    for (int64_t k = 0; k < rows->entries; k++) {
        if (isnan(rows->value[k]))
            gaps[rows->column[k]]++;
        else
            sum[rows->column[k]] += rows->value[k];
    }
    double *means = SS_NEW(reader->arena, double, rows->dim);
    for (int j = 0; j < rows->dim; j++) {
        means[j] = (double)(sum[j] / fmax(1, rows->count - gaps[j]));
        if (reader->request->form.scale == SS_SCALE_AUTO && gaps[j] > 0 && gaps[j] < rows->count)
            means[j] = tame_mean(reader, j, means[j]);
    }
    return means;
}

static void fill_values(ss_reader *reader)
{
    const ss_sparse *rows = &reader->rows;
    reader->means = reader->first ? reader->first->means : column_means(reader);
    long filled = 0;
    for (int64_t k = 0; k < rows->entries; k++) {
        if (isnan(rows->value[k])) {
            rows->value[k] = reader->means[rows->column[k]];
            filled++;
        }
    }
    if (filled)
        ss_reader_note(reader, "values filled with means: %ld", filled);
}

bool ss_mend_missing(ss_reader *reader)
{
    SS_SCRATCH(scratch);
    bool *dropped = SS_NEW(&scratch, bool, reader->rows.count);
    if (!mark_gaps(reader, reader->labels.columns, reader->request->form.labels == SS_TARGETS,
                   dropped))
        return false;
    for (int c = 0; c < reader->groups.count; c++)
        if (!mark_gaps(reader, &reader->groups.columns[c], false, dropped))
            return false;
    drop_rows(reader, dropped);
    if (reader->request->missing == SS_MISSING_MEAN)
        fill_values(reader);
    return reader->rows.count > 0 ||
           ss_refuse_file(reader, "no row is complete, so `missing` leaves none");
}
