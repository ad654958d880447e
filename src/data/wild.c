#include "data/wild.h"

#include "base/arena.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A column's few farthest cells are wild if they lie this
 * many times as far from its median as any other, and would make its spread this many times as
 * large. */
static const double WILD_DISTANCE = 10, WILD_SPREAD = 3;

/* They are one cell, or one in so many of those that are off the median, of which there must be
 * enough to judge by. */
enum { CELLS_FOR_EACH_WILD = 100, FEWEST_TAME = 8 };

static int most_wild(int count)
{
    return (int)fmax(1, (double)count / CELLS_FOR_EACH_WILD);
}

/* Wild cells hold most of the squares. */
bool ss_may_have_wild_cells(int count, double largest, long double squares)
{
    return count > FEWEST_TAME && 2.0L * most_wild(count) * largest * largest > squares;
}

/* How far from the median a cell that is not wild may lie. */
static double tame_distance(const double *cells, int count, double median)
{
    SS_SCRATCH(scratch);
    double *distance = SS_NEW(&scratch, double, count);
    int off = 0;
    for (int i = 0; i < count; i++)
        if (cells[i] != median)
            distance[off++] = fabs(cells[i] - median);
    gsl_sort(distance, 1, off);
    for (int tame = off - most_wild(off); tame < off; tame++)
        if (tame >= FEWEST_TAME && distance[tame] > WILD_DISTANCE * distance[tame - 1])
            return distance[tame - 1];
    return INFINITY;
}

static ss_tame_cells moments(const double *cells, int count, int rows, bool centred)
{
    long double sum = 0;
    for (int i = 0; centred && i < count; i++)
        sum += cells[i];
    const long double centre = sum / rows;
    long double squares = (rows - count) * centre * centre;
    for (int i = 0; i < count; i++)
        squares += (cells[i] - centre) * (cells[i] - centre);
    return (ss_tame_cells){0, centre, squares / rows};
}

ss_tame_cells ss_without_wild_cells(double *cells, int count, int rows, bool centred)
{
    const ss_tame_cells all = moments(cells, count, rows, centred);
    const double median = count < rows ? 0 : gsl_stats_median(cells, 1, count),
                 reach = tame_distance(cells, count, median);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (fabs(cells[i] - median) <= reach)
            cells[kept++] = cells[i];
    ss_tame_cells tame = moments(cells, kept, rows - (count - kept), centred);
    tame.wild = count - kept;
    return all.mean_square > WILD_SPREAD * WILD_SPREAD * tame.mean_square ? tame : all;
}
