#include "margin/lanes/dual_ascent.h"

#include "random/stream.h"

enum { MOST_ROUNDS = 30, PASSES_FOR_A_DIGIT = 20 };

/* A violation at which rows are sharpened, if the goal is below the second. */
static const double SHARPEN_AT = 1e-10, SHARP_GOAL = 1e-13;

/* The share of its violation that a round may leave: at most, and at least. */
static const double MOST_LEFT = 0.03, LEAST_LEFT = 1e-11;

/* With m = mu + nu, the multipliers give m w = tilt + the sum of mass u label s. A round works on
 * the changes from its starting point w0, which keep their digits however small they get. */
typedef struct {
    ss_lagrangian *f;
    ss_random random;
    int32_t *open; /* the rows that may move */
    int open_count;
    double *change;       /* of m w */
    double nu_change;     /* which keeps w in the ball */
    double square_change; /* of |m w|^2, from m0^2 radius^2 */
} ascent;

bool ss_suits_dual_ascent(const ss_lagrangian *f)
{
    return f->link == SS_RAMP && !f->adversary && f->eps == 0 && f->mu > 0 &&
           ss_design_is_sparse(&f->design) && 2 * f->design.count < f->design.size;
}

/* fmax and fmin are calls, for which each step would wait. */
static double larger(double a, double b)
{
    return a > b ? a : b;
}

static double violation(double u, double z)
{
    return larger(u < 1 ? z : 0, u > 0 ? -z : 0);
}

static double worst_violation(const ss_lagrangian *f)
{
    double worst = 0;
    for (int i = 0; i < f->design.count; i++)
        worst = larger(worst, violation(f->u_centre[i], f->at.z[i]));
    return worst;
}

static void fit_ball(ascent *a)
{
    const ss_lagrangian *f = a->f;
    double m = f->mu + f->nu_centre, growth = a->square_change / (f->radius * f->radius);
    a->nu_change = fmax(growth / (m + sqrt(fmax(m * m + growth, 0))), -f->nu_centre);
}

/* Returns the row's violation before its step. */
static double step(ascent *a, int i)
{
    ss_lagrangian *f = a->f;
    const ss_design_row *row = &f->design.row[i];
    const double m0 = f->mu + f->nu_centre, m = m0 + a->nu_change, u = f->u_centre[i];
    const double margin0 = 1 - f->at.z[i], square = f->row_norm[i] * f->row_norm[i];
    const double along = f->label[i] * ss_sparse_score(row, a->change);
    const double z = f->at.z[i] - (along - a->nu_change * margin0) * (1 / m);
    const double wanted = larger(z * (m / (f->mass[i] * square)), -u);
    const double du = wanted < 1 - u ? wanted : 1 - u, c = f->mass[i] * du;
    if (du != 0) {
        f->u_centre[i] = du == 1 - u ? 1 : u + du;
        ss_add_sparse_row(row, c * f->label[i], a->change);
        a->square_change += c * (2 * (m0 * margin0 + along) + c * square);
    }
    return violation(u, z);
}

/* In a new random order. Returns the worst violation that it met. */
static double pass(ascent *a)
{
    for (int left = a->open_count; left > 0; left--) {
        int32_t k = ss_random_below(&a->random, left), i = a->open[k];
        a->open[k] = a->open[left - 1];
        a->open[left - 1] = i;
    }
    double worst = 0;
    for (int k = a->open_count - 1; k >= 0; k--) {
        if (k >= 2)
            ss_sparse_prefetch(&a->f->design.row[a->open[k - 2]]);
        worst = larger(worst, step(a, a->open[k]));
        if (k % 16 == 0)
            fit_ball(a);
    }
    return worst;
}

/* Leaves out the rows that hold their multipliers at a limit by more than `reach`. */
static void begin_round(ascent *a, double reach)
{
    const ss_lagrangian *f = a->f;
    const int size = f->design.size;
    a->open_count = 0;
    for (int i = 0; i < f->design.count; i++) {
        double u = f->u_centre[i], z = f->at.z[i];
        a->open[a->open_count] = i;
        a->open_count += !((u == 0 && z < -reach) || (u == 1 && z > reach));
    }
    double m = f->mu + f->nu_centre;
    double excess = f->origin_excess + ss_array_dot(f->origin, f->at.offset, size);
    a->square_change = 2 * m * (m * excess + ss_array_dot(f->origin, a->change, size)) +
                       ss_array_dot(a->change, a->change, size);
    fit_ball(a);
}

static void end_round(ascent *a)
{
    ss_lagrangian *f = a->f;
    const int size = f->design.size;
    f->nu_centre += a->nu_change;
    for (int j = 0; j < size; j += SS_WIDTH)
        SS_AT(a->change, j) = ss_fma(-a->nu_change, SS_AT(f->origin, j), SS_AT(a->change, j)) *
                              (1 / (f->mu + f->nu_centre));
    ss_position move = {a->change, f->row_scratch[0]};
    ss_lagrangian_lift(f, &move);
    ss_array_add(f->at.offset, f->at.offset, 1, move.offset, size);
    ss_array_add(f->at.z, f->at.z, 1, move.z, f->design.count);
    ss_array_clear(a->change, size);
    ss_lagrangian_move_origin(f);
}

/* What the multipliers give, less m w0. */
static void take_up_residual(ascent *a)
{
    const ss_lagrangian *f = a->f;
    double *c = f->row_scratch[0];
    for (int i = 0; i < f->design.count; i += SS_WIDTH)
        SS_AT(c, i) = SS_AT(f->mass, i) * SS_AT(f->u_centre, i) * SS_AT(f->label, i);
    ss_array_add(a->change, f->tilt, -(f->mu + f->nu_centre), f->origin, f->design.size);
    ss_design_add_transposed(&f->design, c, a->change);
}

/* False if a digit takes too long. */
static bool pass_until(ascent *a, const ss_inner *task, double goal)
{
    const double work = 20.0 * a->open_count * a->f->design.row[0].length;
    double last_digit = INFINITY;
    for (int slow = 0; slow < PASSES_FOR_A_DIGIT && task->may_continue(task, work); slow++) {
        double worst = pass(a);
        if (worst <= goal)
            return true;
        if (worst < last_digit / 10) {
            last_digit = worst;
            slow = 0;
        }
    }
    return false;
}

double ss_ascend_dual(ss_lagrangian *f, const ss_inner *task, double goal)
{
    SS_SCRATCH(scratch);
    ascent a = {f, .open = SS_NEW(&scratch, int32_t, f->design.count),
                .change = ss_array_new(f->design.size, &scratch)};
    ss_random_start(&a.random, (ss_stream){.purpose = SS_FOR_PROBES});
    take_up_residual(&a);
    double worst = 1;
    bool is_quick = true, is_sharp = false;
    for (int round = 0; round < MOST_ROUNDS && is_quick && worst > goal; round++) {
        begin_round(&a, round == 0 ? INFINITY : 3 * worst);
        /* While the rows on the kink still change, digits beyond the next few would be wasted. */
        is_quick =
            pass_until(&a, task, fmax(worst * fmin(MOST_LEFT, fmax(worst, LEAST_LEFT)), goal));
        end_round(&a);
        worst = worst_violation(f);
        if (worst < SHARPEN_AT && goal < SHARP_GOAL && !is_sharp) {
            ss_lagrangian_sharpen(f);
            worst = worst_violation(f);
            is_sharp = true;
        }
    }
    ss_lagrangian_sharpen(f);
    return worst;
}
