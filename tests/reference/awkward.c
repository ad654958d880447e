/* Convex losses of a few weights, on which worst-case constants and small gradients mislead. */
#include <saddlesweep/problem.h>

enum { KINK_AT_ZERO, FLAT, EXPONENTIAL, SATURATED };

struct ss_params {
    int loss, power;
};

static const char *const losses[] = {"kink", "flat", "exponential", "saturated", NULL};

static const ss_key keys[] = {
    {SS_CHOICE(loss, "kink", losses, "|w| - w z, (w - 1)^power, exp(8 (w - z)) - w, or a softmax")},
    {SS_WHOLE(power, "4", SS_POSITIVE, "of the flat loss")},
    {0},
};

static ss_lanes power_of(ss_lanes a, int power)
{
    return power == 0 ? ss_all(1.0) : a * power_of(a, power - 1);
}

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    const ss_lanes w = x[0], score = 20 * w, top = ss_max(score, 0.0);
    if (p->loss == SATURATED) /* It cancels, as a network's does. */
        return ss_log(ss_exp(score - top) + ss_exp(-top)) + top - score;
    if (p->loss == EXPONENTIAL)
        return ss_exp(8 * (w - ss_z(z, 0))) - w;
    return p->loss == FLAT ? power_of(w - 1, p->power) : ss_abs(w) - w * ss_z(z, 0);
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    const ss_lanes w = x[0], sign = ss_select(w > 0, 1.0, ss_select(w < 0, -1.0, 0.0));
    ss_put_x(out, 0,
             p->loss == SATURATED     ? -20 / (1 + ss_exp(20 * w))
             : p->loss == EXPONENTIAL ? 8 * ss_exp(8 * (w - ss_z(z, 0))) - 1
             : p->loss == FLAT        ? (double)p->power * power_of(w - 1, p->power - 1)
                                      : sign - ss_z(z, 0));
}

#include <saddlesweep/kernels.h>

static void features(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                     const ss_batch *batch, int first, int count, ss_lanes *values)
{
    for (int i = 0; i < count; i++)
        values[i] = x[0] * ss_batch_row(batch, first + i)[0];
}

static const struct ss_row_measure by_row = {features};
static const ss_measure measures[] = {{"product", "w z", .by_row = &by_row}, {0}};

static const char *setup(ss_params *p, ss_shape *shape)
{
    const double limit = p->loss == KINK_AT_ZERO ? 1 : p->loss == EXPONENTIAL ? 8 : 2;
    shape->x[0] = (ss_part){1, SS_BOX, .low = p->loss == SATURATED ? -3 : -limit, .high = limit};
    shape->constants.mu_x = 0;
    return NULL;
}

const ss_problem SS_EXPORT = {SS_KERNELS,     .name = "awkward",   .keys = keys,
                              .setup = setup, .data = SS_RAW_ROWS, .measures = measures};
