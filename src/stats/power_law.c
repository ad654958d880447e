#include "stats/power_law.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

static const double TEST_LEVEL = 0.05;
static const double ROUNDING = 1e-9;   /* the relative error of a statistic that no seed changes */
static const double NEGLIGIBLE = 0.01; /* a relative deviation from a power law */
enum { FEWEST_TO_TEST = 3, FEWEST_OF_ONE_SEED = 5 };

/* A curve on logarithmic axes, less its log factor. */
typedef struct {
    double *x, *y;
    double *weight; /* 1 / the variance of y */
} logarithms;

static logarithms logarithms_of(const ss_curve *curve, ss_arena *arena)
{
    double *room = SS_NEW(arena, double, 3 * curve->count);
    logarithms logs = {room, room + curve->count, room + 2 * curve->count};
    for (int i = 0; i < curve->count; i++) {
        logs.x[i] = log(curve->x[i]);
        logs.y[i] = log(fabs(curve->y[i].value));
        if (curve->log_power != 0)
            logs.y[i] -= curve->log_power * log(logs.x[i]);
        logs.weight[i] = pow(hypot(curve->y[i].error / curve->y[i].value, ROUNDING), -2);
    }
    return logs;
}

/* Narrows the fit to the longest run of points of one sign above their floors, the last of
 * equally long ones. */
static bool keep_above_floor(const ss_curve *curve, ss_power_law *fit)
{
    int longest = 0, last = 0;
    for (int i = 0, run = 0; i < curve->count; i++) {
        double size = fabs(curve->y[i].value);
        if (i > 0 && (curve->y[i].value < 0) != (curve->y[i - 1].value < 0))
            run = 0;
        run = size > curve->floor[i] && isfinite(size) ? run + 1 : 0;
        if (run >= longest) {
            longest = run;
            last = i;
        }
    }
    if (longest < FEWEST_TO_TEST && longest < curve->count)
        return false;
    fit->first = last - longest + 1;
    fit->last = last;
    fit->met_floor = longest < curve->count;
    return true;
}

static bool can_test(const logarithms *logs, int first, int last)
{
    for (int i = first; i <= last; i++)
        if (!(logs->weight[i] > 0))
            return false;
    return last - first + 1 >= FEWEST_TO_TEST;
}

/* The chi-square test of a weighted line, with Johansen's correction for weights that are
 * themselves estimates. Pairing is left out on purpose: a deviation far below a point's own error
 * is no reason to refuse it a slope. `scatter` is the chi-square for each degree of freedom. */
static bool lies_on_a_line(const ss_curve *curve, const logarithms *logs, int first, int last,
                           double *scatter)
{
    double intercept, slope, c00, c01, c11, chi_square, doubt = 0, q = last - first - 1;
    gsl_fit_wlinear(logs->x + first, 1, logs->weight + first, 1, logs->y + first, 1,
                    last - first + 1, &intercept, &slope, &c00, &c01, &c11, &chi_square);
    for (int i = first; i <= last; i++) {
        double leverage = logs->weight[i] * (c00 + logs->x[i] * (2 * c01 + logs->x[i] * c11));
        if (curve->y[i].freedom > 0)
            doubt += pow(1 - fmin(fmax(leverage, 0), 1), 2) / curve->y[i].freedom;
    }
    *scatter = chi_square / (q + 2 * doubt - 6 * doubt / (q + 2));
    double freedom = fmin(q * (q + 2) / (3 * doubt), 1e5); /* GSL fails on far more. */
    return isfinite(*scatter) && gsl_cdf_fdist_Q(*scatter, q, freedom) > TEST_LEVEL;
}

static ss_fit_outcome choose_range(const ss_curve *curve, const logarithms *logs, ss_power_law *fit,
                                   double *scatter)
{
    if (!can_test(logs, fit->first, fit->last))
        return SS_FITTED_UNTESTED;
    if (lies_on_a_line(curve, logs, fit->first, fit->last, scatter))
        return SS_FITTED;
    if (curve->keep_small_x)
        return SS_FITTED_POORLY;
    for (int first = fit->first + 1; can_test(logs, first, fit->last); first++)
        if (lies_on_a_line(curve, logs, first, fit->last, scatter)) {
            /* The first point to pass still holds as much of the transient as the test can miss. */
            fit->first = first + 1;
            return SS_FITTED;
        }
    return SS_NO_POWER_LAW;
}

/* The bootstrap gives a quantile a fair error from a third of the seeds that its own interval
 * needs, and a maximum never. */
static bool has_fair_errors(const ss_estimate *points, int count)
{
    for (const ss_estimate *y = points; y < points + count; y++)
        if (y->more_seeds > 2 * y->seeds || y->is_maximum)
            return false;
    return true;
}

/* Ordinary least squares, so that the exponent is the slope that anyone gets from these points. It
 * is a sum of the log y, whose errors are those of y over y. */
static void fit_line(const ss_curve *curve, const logarithms *logs, double widening,
                     ss_power_law *fit, ss_arena *arena)
{
    int count = fit->last - fit->first + 1;
    const double *x = logs->x + fit->first, *y = logs->y + fit->first;
    const ss_estimate *points = curve->y + fit->first;
    double centre = gsl_stats_mean(x, 1, count), squares = gsl_stats_tss_m(x, 1, count, centre);
    double *factors = SS_NEW(arena, double, count);
    fit->exponent = fit->log_slope = 0;
    for (int i = 0; i < count; i++) {
        double share = (x[i] - centre) / squares;
        fit->exponent -= share * y[i];
        /* A factor log n means nothing below n = 2, and at 1 it would excuse any slope. */
        fit->log_slope += share * log(fmax(x[i], M_LN2));
        factors[i] = share / points[i].value;
    }
    ss_estimate exponent = ss_estimate_sum(points, factors, count, curve->paired);
    double margin = ss_student_t(exponent.freedom) * exponent.error * widening;
    if (has_fair_errors(points, count))
        fit->interval = (ss_interval){fit->exponent - margin, fit->exponent + margin};
    fit->constant = exp(gsl_stats_mean(y, 1, count) + fit->exponent * centre);
}

/* With enough seeds nothing real passes the test, so it gets a second, more lenient try. That is
 * the only one for a single seed, which may also fail it by its noise. */
static ss_fit_outcome choose_range_leniently(const ss_curve *curve, const logarithms *logs,
                                             ss_power_law *fit, double *scatter)
{
    ss_fit_outcome outcome = choose_range(curve, logs, fit, scatter);
    bool lacks_errors = outcome == SS_FITTED_UNTESTED;
    if (outcome != SS_NO_POWER_LAW && !lacks_errors)
        return outcome;
    for (int i = 0; i < curve->count; i++)
        logs->weight[i] = fmin(logs->weight[i], pow(NEGLIGIBLE, -2));
    int first = fit->first;
    outcome = choose_range(curve, logs, fit, scatter);
    /* A few of one seed's points may lie on a line by chance. */
    bool is_chance = fit->first > first && fit->last - fit->first + 1 < FEWEST_OF_ONE_SEED;
    if (lacks_errors && (outcome != SS_FITTED || is_chance)) {
        fit->first = first;
        /* Points that share their sample, as a trace's do, share most of its noise too. */
        bool is_bent = curve->paired && !curve->keep_small_x && outcome != SS_FITTED_UNTESTED;
        return is_bent ? SS_NO_POWER_LAW : SS_FITTED_UNTESTED;
    }
    return outcome == SS_FITTED ? SS_FITTED_NEARLY : outcome;
}

static ss_power_law no_fit(ss_fit_outcome outcome, int count)
{
    return (ss_power_law){outcome, false, 0, count - 1, NAN, {NAN, NAN}, NAN, NAN};
}

static ss_power_law fit_all(const ss_curve *curve, ss_arena *arena)
{
    ss_power_law fit = no_fit(SS_TOO_FEW_POINTS, curve->count);
    if (curve->count < 2)
        return fit;
    logarithms logs = logarithms_of(curve, arena);
    double scatter = 1;
    fit.outcome = keep_above_floor(curve, &fit)
                      ? choose_range_leniently(curve, &logs, &fit, &scatter)
                      : SS_LOST_IN_FLOOR;
    if (fit.outcome == SS_LOST_IN_FLOOR || fit.outcome == SS_NO_POWER_LAW)
        return no_fit(fit.outcome, curve->count);
    /* Choosing the range by the data costs some coverage. Allowing for any scatter beyond the
     * points' errors gives it back. */
    fit_line(curve, &logs, curve->keep_small_x ? 1 : sqrt(fmax(1, scatter)), &fit, arena);
    return fit;
}

bool ss_curve_has_logarithm(const ss_curve *curve, int i)
{
    return curve->x[i] > (curve->log_power != 0);
}

bool ss_curve_can_fit(const ss_curve *curve, int i)
{
    const ss_estimate *y = &curve->y[i];
    return ss_curve_has_logarithm(curve, i) && !isnan(y->value) && y->support != SS_FEW_HITS;
}

/* Seeds that agree at one point but not at others do so by chance, and that point is no surer. */
static void doubt_exact_points(ss_estimate *y, int count)
{
    double widest = 0;
    for (int i = 0; i < count; i++)
        if (y[i].support == SS_SUPPORTED)
            widest = fmax(widest, y[i].error / fabs(y[i].value));
    for (int i = 0; i < count && widest > 0; i++)
        if (y[i].support == SS_NO_SPREAD) {
            y[i].error = widest * fabs(y[i].value);
            y[i].spread = NULL;
        }
}

ss_power_law ss_power_law_fit(const ss_curve *curve)
{
    SS_SCRATCH(scratch);
    double *x = SS_NEW(&scratch, double, 2 * curve->count), *floor = x + curve->count;
    ss_estimate *y = SS_NEW(&scratch, ss_estimate, curve->count);
    int *origin = SS_NEW(&scratch, int, curve->count), count = 0, unsupported = 0;
    for (int i = 0; i < curve->count; i++) {
        origin[count] = i;
        x[count] = curve->x[i];
        y[count] = curve->y[i];
        floor[count] = curve->floor[i];
        count += ss_curve_can_fit(curve, i);
        unsupported += !ss_curve_can_fit(curve, i) && curve->y[i].support == SS_FEW_HITS;
    }
    if (unsupported > 0 && count < FEWEST_TO_TEST)
        return no_fit(SS_TOO_FEW_SEEDS, curve->count);
    doubt_exact_points(y, count);
    ss_power_law fit = fit_all(
        &(ss_curve){count, x, y, floor, curve->paired, curve->log_power, curve->keep_small_x},
        &scratch);
    if (isnan(fit.exponent))
        return no_fit(fit.outcome, curve->count);
    fit.first = origin[fit.first];
    fit.last = origin[fit.last];
    return fit;
}
