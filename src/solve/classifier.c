/* How well linear scores predict labels. */
#include "base/arena.h"

#include <gsl/gsl_sort.h>
#include <math.h>
#include <saddlesweep/solve.h>

double ss_score(const ss_rows *rows, int i, const double *w)
{
    double sum = 0;
    if (rows->start) {
        for (int64_t k = rows->start[i]; k < rows->start[i + 1]; k++)
            sum += w[rows->column[k]] * rows->nonzero[k];
        return sum;
    }
    const double *row = rows->values + (size_t)i * rows->width;
    for (int j = 0; j < rows->dim; j++)
        sum += w[j] * row[j];
    return sum;
}

static double label_of(const ss_rows *rows, int i)
{
    return rows->values[(size_t)i * rows->width + rows->dim];
}

double ss_accuracy(const ss_rows *rows, const double *weight, const double *w)
{
    double right = 0, all = 0;
    for (int i = 0; i < rows->count; i++) {
        if (weight[i] == 0)
            continue;
        double margin = label_of(rows, i) * ss_score(rows, i, w);
        right += weight[i] * ((margin > 0) + (margin >= 0)) / 2;
        all += weight[i];
    }
    return right / all;
}

double ss_area_under_roc(const ss_rows *rows, const double *weight, const double *w)
{
    SS_SCRATCH(scratch);
    double *score = SS_NEW(&scratch, double, rows->count);
    double *signed_weight = SS_NEW(&scratch, double, rows->count);
    int count = 0;
    for (int i = 0; i < rows->count; i++) {
        if (weight[i] == 0)
            continue;
        score[count] = ss_score(rows, i, w);
        signed_weight[count++] = label_of(rows, i) * weight[i];
    }
    gsl_sort2(score, 1, signed_weight, 1, count);

    double area = 0, positives = 0, negatives = 0;
    for (int first = 0, i = 0; first < count; first = i) {
        double tied_positives = 0, tied_negatives = 0;
        do {
            tied_positives += fmax(signed_weight[i], 0);
            tied_negatives += fmax(-signed_weight[i], 0);
        } while (++i < count && score[i] == score[first]);
        area += tied_positives * (negatives + tied_negatives / 2);
        positives += tied_positives;
        negatives += tied_negatives;
    }
    return area / (positives * negatives);
}
