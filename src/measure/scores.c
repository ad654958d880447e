/* How well linear scores predict labels. */
#include "base/arena.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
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

double ss_credit(const ss_rows *rows, int i, const double *w, double margin)
{
    double own = ss_row_label(rows, i) * ss_score(rows, i, w);
    return ((own > margin) + (own >= margin)) / 2.0;
}

double ss_accuracy_beyond(const ss_rows *rows, const double *weight, const double *w, double margin)
{
    double right = 0, all = 0;
    for (int i = 0; i < rows->count; i++) {
        if (weight[i] == 0)
            continue;
        right += weight[i] * ss_credit(rows, i, w, margin);
        all += weight[i];
    }
    return right / all;
}

double ss_accuracy(const ss_rows *rows, const double *weight, const double *w)
{
    return ss_accuracy_beyond(rows, weight, w, 0);
}

double ss_accuracy_of_x(const ss_params *p, const double *x, const double *y, const ss_rows *rows,
                        const double *weight)
{
    (void)p, (void)y;
    return ss_accuracy(rows, weight, x);
}

/* Deals the scores into buckets of equal width, about one to a bucket, which leaves GSL's heapsort
 * little to do. Each takes its weight along. */
static void sort_by_score(double **score, double **weight, int count, ss_arena *arena)
{
    double low, high;
    gsl_stats_minmax(&low, &high, *score, 1, count);
    double scale = isnormal((count - 1) / (high - low)) ? (count - 1) / (high - low) : 0;
    int *bucket = SS_NEW(arena, int, count), *next = SS_NEW(arena, int, count + 1);
    for (int i = 0; i < count; i++) {
        bucket[i] = scale > 0 ? (int)(((*score)[i] - low) * scale) : 0;
        next[bucket[i] + 1]++;
    }
    for (int b = 0; b < count; b++)
        next[b + 1] += next[b];
    double *sorted = SS_NEW(arena, double, count), *their_weight = SS_NEW(arena, double, count);
    for (int i = 0; i < count; i++) {
        sorted[next[bucket[i]]] = (*score)[i];
        their_weight[next[bucket[i]]++] = (*weight)[i];
    }
    for (int b = 0, first = 0; b < count; first = next[b++])
        if (next[b] - first > 1)
            gsl_sort2(sorted + first, 1, their_weight + first, 1, next[b] - first);
    *score = sorted;
    *weight = their_weight;
}

/* Scores that agree in theory differ by rounding. At some saddle points all rows have one score,
 * and there the problem is flat and the solver's error is larger. The scores ascend. */
static double tie_width(const double *score, int count)
{
    const double low = score[count / 4], high = score[count - 1 - count / 4];
    const bool have_collapsed = high - low < 1e-6 * fabs(low);
    return (have_collapsed ? 1e-6 : 1e-10) * fmax(-score[0], score[count - 1]);
}

double ss_area_of_scores(double *score, double *signed_weight, int count)
{
    SS_SCRATCH(scratch);
    for (int i = 0; i < count; i++)
        if (isnan(score[i]))
            return NAN;
    sort_by_score(&score, &signed_weight, count, &scratch);
    const double tie = tie_width(score, count);
    double area = 0, positives = 0, negatives = 0;
    for (int first = 0, i = 0; first < count; first = i) {
        double tied_positives = 0, tied_negatives = 0;
        do {
            tied_positives += (fabs(signed_weight[i]) + signed_weight[i]) / 2;
            tied_negatives += (fabs(signed_weight[i]) - signed_weight[i]) / 2;
        } while (++i < count && score[i] - score[first] <= tie);
        area += tied_positives * (negatives + tied_negatives / 2);
        positives += tied_positives;
        negatives += tied_negatives;
    }
    return area / (positives * negatives);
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
        signed_weight[count++] = ss_row_label(rows, i) * weight[i];
    }
    return ss_area_of_scores(score, signed_weight, count);
}
