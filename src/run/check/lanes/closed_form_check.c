/* The solver's point is feasible, so whatever it gains over a closed form refutes that, even where
 * f is not convex and the solver proves nothing by itself. */
#include "run/lanes/engine.h"

#include "base/lanes/vectors.h"
#include "cell/curvature.h"
#include "cell/instance.h"
#include "cell/test_point.h"
#include "domain/lanes/project.h"
#include "measure/lanes/terms.h"
#include "solve/lanes/closed_form.h"
#include "solve/lanes/optimize.h"

/* One sample's F_S, as closed forms see it and as the solver does. */
typedef struct {
    ss_context contexts[2];
    ss_risk *closed, *plain;
    ss_lanes *trial;
} objective;

/* Relative, when the solver varies one side of the point, starting from that of `start`. */
static double gain(const objective *f, const ss_lanes *point, ss_side side, const ss_lanes *start)
{
    const ss_domain *domain = &f->contexts->domain;
    const ss_region *region = &domain->side[side];
    ss_assign(f->trial, point, domain->size);
    ss_assign(f->trial + region->start, start + region->start, region->size);
    ss_best_response(&f->plain->function, side, SS_FOR_VALUE, f->trial);
    const double before = ss_value_with_ridge(&f->plain->function, point)[0],
                 after = ss_value_with_ridge(&f->plain->function, f->trial)[0];
    const double rounding = ss_rounding_of_value(f->contexts, ss_all(before), point)[0];
    return ((side == SS_Y ? after - before : before - after) - 10 * rounding) / (1 + fabs(before));
}

static double infeasibility(const objective *f, const ss_lanes *point)
{
    const ss_domain *domain = &f->contexts->domain;
    ss_assign(f->trial, point, domain->size);
    ss_project_point(domain, f->trial);
    const double distance = ss_distance(f->trial, point, domain->size)[0];
    return isnan(distance) ? INFINITY : distance / (1 + ss_norm(point, domain->size)[0]);
}

/* Where there is no saddle point, the closed form's x need not be a best response. */
static double shortfall_from(const objective *f, ss_side first, ss_side last, const ss_lanes *start)
{
    const ss_context *context = f->contexts;
    const ss_shape *shape = &context->instance->shape;
    ss_lanes *point = ss_new_vector(context);
    ss_assign(point, start, context->domain.size);
    if (!ss_apply_closed_form(&f->closed->function, first, last, ss_lanes_between(0, 1), point)[0])
        return NAN;
    const bool has_saddle = ss_has_saddle(shape);
    double worst = infeasibility(f, point);
    for (ss_side side = first; side <= last && (first == last || has_saddle); side++)
        worst = fmax(worst, fmax(gain(f, point, side, point), gain(f, point, side, start)));
    return worst;
}

static double shortfall_at(const ss_test_point *at, ss_side first, ss_side last, int32_t seed,
                           ss_interrupt *interrupt)
{
    SS_SCRATCH(arena);
    const ss_instance plain = ss_plain_instance(at->instance);
    ss_sample sample;
    if (!ss_sample_draw(&sample, &plain.source, seed, 0, interrupt, &arena, NULL))
        return NAN;
    objective f;
    ss_context_init(&f.contexts[0], at->instance, plain.shape.dim, 1, interrupt, &arena);
    ss_context_init(&f.contexts[1], &plain, plain.shape.dim, 1, interrupt, &arena);
    f.closed = ss_risk_of_samples(&f.contexts[0], &sample, 1);
    f.plain = ss_risk_of_samples(&f.contexts[1], &sample, 1);
    f.closed->function.ridge = f.plain->function.ridge = seed % 3 == 2 ? 0.3 : 0;
    f.trial = ss_new_vector(f.contexts);
    ss_lanes *start = ss_new_vector(f.contexts);
    ss_set_all_lanes(start, at->point, at->size);
    const double shortfall = shortfall_from(&f, first, last, start);
    return interrupt->stopped ? NAN : shortfall;
}

double ss_closed_form_shortfall(const ss_instance *instance, ss_side first, ss_side last,
                                ss_interrupt *interrupt)
{
    enum { TRIALS = 6 };
    SS_SCRATCH(arena);
    ss_test_point *at = ss_test_point_new(instance, &arena);
    double worst = NAN;
    for (int trial = 0; trial < TRIALS; trial++) {
        ss_test_point_next(at, trial);
        worst = fmax(worst, shortfall_at(at, first, last, trial, interrupt));
    }
    return worst;
}
