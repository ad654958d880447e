#include "solve/path/lanes/differences.h"

#include "base/lanes/vectors.h"

/* An entry gets half from its column and half from its row. Across a steep kink their errors then
 * only turn the kink a little, where either alone would make the matrix indefinite. */
static void add_halves(ss_symmetric *matrix, int i, int first, const ss_probe *probe, ss_lanes half)
{
    for (int k = 0, j = first; k < probe->lanes && j < matrix->size; k++, j++)
        ss_symmetric_row(matrix, i < j ? i : j)[i < j ? j : i] +=
            (i == j ? 2 : 1) * half[probe->first_lane + k];
}

void ss_add_differences(const ss_probe *probe, const ss_domain *domain, const double *point,
                        ss_coordinates varying, ss_spacing spacing, double weight,
                        ss_symmetric *matrix)
{
    SS_SCRATCH(scratch);
    ss_lanes *at = SS_NEW(&scratch, ss_lanes, domain->size), *field[2];
    for (int way = 0; way < 2; way++)
        field[way] = SS_NEW(&scratch, ss_lanes, domain->size);
    ss_set_all_lanes(at, point, domain->size);
    const int end = varying.start + varying.size;
    for (int first = varying.start; first < end; first += probe->lanes) {
        const int count = end - first < probe->lanes ? end - first : probe->lanes;
        ss_lanes reached[2] = {ss_all(1.0)};
        for (int way = 0; way < 2; way++) {
            for (int j = first, lane = probe->first_lane; j < first + count; j++, lane++)
                at[j][lane] = reached[way][lane] =
                    point[j] + (way ? -1 : 1) * ss_spacing_at(spacing, ss_all(point[j]))[0];
            probe->field(probe->context, at, field[way]);
        }
        ss_set_all_lanes(at + first, point + first, count);
        const ss_lanes factor = weight / 2 / (reached[0] - reached[1]);
        for (int i = varying.start; i < end; i++) {
            const ss_lanes half = factor * (field[0][i] - field[1][i]);
            if (ss_any(half != 0))
                add_halves(matrix, i - varying.start, first - varying.start, probe,
                           i < domain->side[SS_Y].start ? half : -half);
        }
    }
}
