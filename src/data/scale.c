/* All sums are long, so that no square overflows or vanishes. */
#include "data/scale.h"

#include "data/wild.h"

#include <float.h>
#include <math.h>

/* Under `scale: auto`, the nonzeros of a column that is not centred come to at most this root mean
 * square. At variance 1, one that is nonzero in a few rows would drown all else in those rows. */
static const double LARGEST_RARE_VALUE = 3;

/* And no row is longer than this, since the longest row limits every step size. */
static const double LONGEST_ROW = 3;

typedef struct ss_column_scale {
    long double shift, factor;
} column_scale;

/* A scaler while it is fitted. */
typedef struct {
    ss_scaler scaler;
    const ss_sparse *rows;
    int *nonzeros; /* of each column */
} fit;

/* Visits a row's nonzeros and its centred columns, in ascending order. */
typedef struct {
    const ss_scaler *scaler;
    const ss_sparse *rows;
    int64_t entry, end;
    const int32_t *centred;
    int column;
    long double deviation;
} row_walk;

static row_walk walk_row(const ss_scaler *scaler, const ss_sparse *rows, int row)
{
    return (row_walk){scaler, rows, rows->start[row], rows->start[row + 1],
                      .centred = scaler->centred};
}

static inline bool walk_on(row_walk *walk)
{
    const ss_sparse *rows = walk->rows;
    const int nonzero = walk->entry < walk->end ? rows->column[walk->entry] : rows->dim;
    walk->column = nonzero < *walk->centred ? nonzero : *walk->centred;
    if (walk->column == rows->dim)
        return false;
    const double value = nonzero == walk->column ? rows->value[walk->entry++] : 0;
    walk->centred += *walk->centred == walk->column;
    walk->deviation = value - walk->scaler->columns[walk->column].shift;
    return true;
}

/* Sparse rows stay sparse: centring the columns that are half full at most doubles the nonzeros.
 * Those are also the ones whose mean is larger than their spread. */
static bool is_centred(const fit *f, int column)
{
    return f->scaler.scale == SS_SCALE_STANDARD || !ss_sparse_is_sparse(f->rows) ||
           2 * f->nonzeros[column] >= f->rows->count;
}

static void choose_centres(const fit *f)
{
    const ss_sparse *rows = f->rows;
    column_scale *columns = f->scaler.columns;
    for (int64_t k = 0; k < rows->entries; k++)
        if (is_centred(f, rows->column[k]))
            columns[rows->column[k]].shift += rows->value[k];
    int32_t *centred = f->scaler.centred;
    for (int j = 0; j < rows->dim; j++) {
        if (is_centred(f, j)) {
            columns[j].shift /= rows->count;
            *centred++ = j;
        }
    }
    *centred = rows->dim;
}

/* The factors start as the sums of squares about the shifts. Also finds each largest deviation. */
static void sum_squares(const fit *f, double *largest)
{
    for (int i = 0; i < f->rows->count; i++) {
        for (row_walk walk = walk_row(&f->scaler, f->rows, i); walk_on(&walk);) {
            f->scaler.columns[walk.column].factor += walk.deviation * walk.deviation;
            const double size = fabs((double)walk.deviation);
            largest[walk.column] = size > largest[walk.column] ? size : largest[walk.column];
        }
    }
}

static int cells_to_gather(const fit *f, int j)
{
    return 2 * f->nonzeros[j] >= f->rows->count ? f->rows->count : f->nonzeros[j];
}

/* Takes the shifts and the sums of squares of the columns that have wild cells from the others. */
static void tame_columns(fit *f, const double *largest)
{
    SS_SCRATCH(scratch);
    const ss_sparse *rows = f->rows;
    double **end = SS_NEW(&scratch, double *, rows->dim);
    for (int j = 0; j < rows->dim; j++) {
        const int count = cells_to_gather(f, j);
        if (ss_may_have_wild_cells(count, largest[j], f->scaler.columns[j].factor))
            end[j] = SS_NEW(&scratch, double, count);
    }
    for (int64_t k = 0; k < rows->entries; k++)
        if (end[rows->column[k]])
            *end[rows->column[k]]++ = rows->value[k];
    for (int j = 0; j < rows->dim; j++) {
        if (!end[j])
            continue;
        const int count = cells_to_gather(f, j);
        const ss_tame_cells tame =
            ss_without_wild_cells(end[j] - f->nonzeros[j], count, rows->count, is_centred(f, j));
        if (tame.wild)
            f->scaler.columns[j] = (column_scale){tame.centre, tame.mean_square * rows->count};
        f->scaler.wild_cells += tame.wild;
    }
}

/* As TF-IDF vectors have, whose columns were weighed with more care than a rule here could take. */
static bool has_unit_rows(const ss_sparse *rows)
{
    for (int i = 0; i < rows->count; i++) {
        const long double norm = ss_sparse_norm(rows, rows->start[i], rows->start[i + 1]);
        if (norm != 0 && fabsl(norm - 1) > 0.01)
            return false;
    }
    return true;
}

/* The root mean square that a column is to have, before all are scaled alike. */
static long double wanted_spread(const fit *f, bool weighed, int nonzeros, long double spread)
{
    const ss_sparse *rows = f->rows;
    if (f->scaler.scale == SS_SCALE_STANDARD || !ss_sparse_is_sparse(rows))
        return 1;
    return weighed ? spread : fmin(1, LARGEST_RARE_VALUE * sqrt((double)nonzeros / rows->count));
}

/* Columns of zeros are not touched, and so take no memory. Most of a wide file's may be such. */
static void choose_factors(const fit *f)
{
    const ss_scaler *scaler = &f->scaler;
    const ss_sparse *rows = f->rows;
    const int *nonzeros = f->nonzeros;
    const bool weighed = ss_sparse_is_sparse(rows) && has_unit_rows(rows);
    long double mean_square_norm = 0;
    for (int j = 0; j < rows->dim; j++) {
        if (nonzeros[j] == 0)
            continue;
        column_scale *column = &scaler->columns[j];
        const long double spread = sqrtl(column->factor / rows->count);
        /* What a constant column has for a spread is the rounding error of its mean. */
        const bool constant = spread <= rows->count * LDBL_EPSILON * fabsl(column->shift);
        const long double wanted = constant ? 0 : wanted_spread(f, weighed, nonzeros[j], spread);
        column->factor = constant ? 0 : wanted / spread;
        mean_square_norm += wanted * wanted;
    }
    const long double norm = sqrtl(mean_square_norm);
    for (int j = 0; scaler->scale == SS_SCALE_AUTO && norm > 0 && j < rows->dim; j++)
        if (nonzeros[j])
            scaler->columns[j].factor /= norm;
}

ss_scaler ss_scaler_fit(const ss_sparse *rows, ss_scale scale, ss_arena *arena)
{
    if (scale == SS_SCALE_UNIT || scale == SS_SCALE_NONE)
        return (ss_scaler){.scale = scale};
    SS_SCRATCH(scratch);
    fit f = {{scale, SS_NEW(arena, column_scale, rows->dim),
              .centred = SS_NEW(arena, int32_t, rows->dim + 1)},
             rows,
             SS_NEW(&scratch, int, rows->dim)};
    double *largest = SS_NEW(&scratch, double, rows->dim);
    for (int64_t k = 0; k < rows->entries; k++)
        f.nonzeros[rows->column[k]]++;
    choose_centres(&f);
    sum_squares(&f, largest);
    if (scale == SS_SCALE_AUTO)
        tame_columns(&f, largest);
    choose_factors(&f);
    return f.scaler;
}

int64_t ss_scaler_most_entries(const ss_scaler *scaler, const ss_sparse *rows)
{
    if (!scaler->columns || *scaler->centred == rows->dim)
        return rows->entries;
    int64_t entries = 0;
    for (int i = 0; i < rows->count; i++)
        for (row_walk walk = walk_row(scaler, rows, i); walk_on(&walk);)
            entries++;
    return entries;
}

/* A wild cell, or one of a test file, may be past the largest double once it is scaled. */
static double finite_value(long double value)
{
    return fabsl(value) > DBL_MAX ? (value > 0 ? DBL_MAX : -DBL_MAX) : (double)value;
}

static void put_columns(const ss_scaler *scaler, const ss_sparse *rows, int row, ss_sparse *out)
{
    if (!scaler->columns) {
        for (int64_t k = rows->start[row]; k < rows->start[row + 1]; k++)
            ss_sparse_put(out, rows->column[k], rows->value[k]);
        return;
    }
    for (row_walk walk = walk_row(scaler, rows, row); walk_on(&walk);)
        ss_sparse_put(out, walk.column,
                      finite_value(walk.deviation * scaler->columns[walk.column].factor));
}

void ss_scaler_put_row(const ss_scaler *scaler, const ss_sparse *rows, int row, ss_sparse *out)
{
    const int64_t first = out->entries;
    put_columns(scaler, rows, row, out);
    if (scaler->scale != SS_SCALE_UNIT && scaler->scale != SS_SCALE_AUTO)
        return;
    const long double norm = ss_sparse_norm(out, first, out->entries);
    if (scaler->scale == SS_SCALE_AUTO && norm <= LONGEST_ROW)
        return;
    for (int64_t k = first; k < out->entries; k++)
        out->value[k] =
            (double)(out->value[k] * ((scaler->scale == SS_SCALE_AUTO ? LONGEST_ROW : 1) / norm));
}
