#include "margin/lanes/adversary.h"

/* Sums of masses that agree to this are equal but for rounding. */
static const double TIE = 1e-14;

static const double ETA_RESOLUTION = 1e-17;

ss_adversary ss_adversary_new(int count, double cap, double lambda, ss_arena *arena)
{
    return (ss_adversary){count,
                          .mass = ss_array_new(count, arena),
                          .loss = ss_array_new(count, arena),
                          .bonus = ss_array_new(count, arena),
                          .centre = ss_array_new(count, arena),
                          .cap = cap,
                          .lambda = lambda,
                          .low = -INFINITY,
                          .high = INFINITY,
                          .weight = ss_array_new(count, arena)};
}

SS_INLINE ss_lanes excess_loss(const ss_adversary *a, int k, double eta)
{
    return (SS_AT(a->loss, k) - eta) + SS_AT(a->bonus, k);
}

/* Sets the weights for the eta in hand. Returns the imbalance, which falls with eta at this rate.
 */
static double weigh(ss_adversary *a, double *rate)
{
    const double gain = 1 / (a->lambda + a->softness);
    ss_lanes sum = {0}, free = {0};
    for (int k = 0; k < a->count; k += SS_WIDTH) {
        ss_lanes p = gain * ss_fma(a->softness, SS_AT(a->centre, k), excess_loss(a, k, a->eta));
        free += ss_select((p > 0) & (p < a->cap), SS_AT(a->mass, k), 0.0);
        SS_AT(a->weight, k) = ss_clip(p, 0, a->cap);
        sum = ss_fma(SS_AT(a->mass, k), SS_AT(a->weight, k), sum);
    }
    *rate = gain * ss_total(free) + a->stiffness;
    return ss_total(sum) - 1 - a->stiffness * (a->eta - a->anchor);
}

/* Values of eta past which every weight is 0, and at least 1. */
static void enclose_eta(const ss_adversary *a, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (int k = 0; k < a->count; k++) {
        double level = a->loss[k] + a->bonus[k] + a->softness * a->centre[k];
        *low = fmin(*low, level - 2 * (a->lambda + a->softness));
        *high = fmax(*high, level);
    }
}

/* Newton's method on a falling, piecewise linear function, in a bracket that it halves if a step
 * leaves it. The limits of eta are tried before that. */
void ss_adversary_respond(ss_adversary *a)
{
    double low = a->low, high = a->high, rate;
    if (isinf(low))
        enclose_eta(a, &low, &high);
    bool tried_low = false, tried_high = false, stepped = false;
    a->eta = fmin(fmax(a->eta, low), high);
    for (int tries = 0;; tries++) {
        a->imbalance = weigh(a, &rate);
        bool rises = a->imbalance > 0;
        a->eta_is_free = a->eta != (rises ? a->high : a->low);
        if (!a->eta_is_free)
            a->imbalance = 0;
        if (a->imbalance == 0 || (fabs(a->imbalance) <= TIE && (stepped || rate == 0)))
            return;
        *(rises ? &low : &high) = a->eta;
        *(rises ? &tried_low : &tried_high) = true;
        double next = a->eta + a->imbalance / rate;
        stepped = next > low && next < high;
        if (next == a->eta || tries == 200)
            return;
        if (!stepped)
            next = !tried_high ? high : !tried_low ? low : low + (high - low) / 2;
        if (next == a->eta)
            return;
        a->eta = next;
    }
}

/* The best weight without softness. Of several, the least. */
SS_INLINE ss_lanes best_weight(const ss_adversary *a, ss_lanes excess)
{
    return a->lambda > 0 ? ss_clip(excess / a->lambda, 0, a->cap)
                         : ss_select(excess > 0, a->cap, 0.0);
}

SS_INLINE ss_lanes regret(const ss_adversary *a, ss_lanes p, ss_lanes excess)
{
    ss_lanes best = best_weight(a, excess);
    return (best - p) * (excess - a->lambda / 2 * (best + p));
}

double ss_adversary_gap(const ss_adversary *a, const double *below, const double *above)
{
    ss_lanes sum = {0};
    for (int k = 0; k < a->count; k += SS_WIDTH) {
        ss_lanes p = SS_AT(a->weight, k), excess = excess_loss(a, k, a->eta);
        ss_lanes worst =
            ss_max(regret(a, p, excess - SS_AT(below, k)), regret(a, p, excess + SS_AT(above, k)));
        sum = ss_fma(SS_AT(a->mass, k), ss_max(worst, 0.0), sum);
    }
    return ss_total(sum);
}

static bool is_below_best(const ss_adversary *a, double eta)
{
    ss_lanes sum = {0};
    for (int k = 0; k < a->count; k += SS_WIDTH)
        sum = ss_fma(SS_AT(a->mass, k), best_weight(a, excess_loss(a, k, eta)), sum);
    bool has_ties = a->lambda == 0 && a->stiffness == 0;
    return ss_total(sum) - 1 - a->stiffness * (eta - a->anchor) > (has_ties ? 100 * TIE : 0);
}

double ss_adversary_least_eta(const ss_adversary *a)
{
    double low = a->low, high = a->high;
    if (!is_below_best(a, low))
        return low;
    for (int halvings = 0; halvings < 100 && high - low > ETA_RESOLUTION; halvings++) {
        double middle = low + (high - low) / 2;
        if (middle == low || middle == high)
            break;
        *(is_below_best(a, middle) ? &low : &high) = middle;
    }
    return high;
}

void ss_adversary_lower(ss_adversary *a, double level)
{
    a->eta -= level;
    a->anchor -= level;
    a->low -= level;
    a->high -= level;
}
