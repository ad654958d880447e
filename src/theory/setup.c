#include "theory/setup.h"

#include <math.h>
#include <string.h>

ss_rule ss_rule_of(const char *name, ss_rule_context context)
{
    static const struct {
        const char *name;
        ss_rule full, sampled;
        bool descends; /* With no y, it is plain gradient descent. */
    } rules[] = {
        {"esp", SS_RULE_ESP, SS_RULE_ESP, false},
        {"gda", SS_RULE_GDA, SS_RULE_SGDA, true},
        {"sgda", SS_RULE_GDA, SS_RULE_SGDA, true},
        {"agda", SS_RULE_OTHER, SS_RULE_AGDA, true},
        {"gdmax", SS_RULE_GDMAX, SS_RULE_SGDMAX, true},
        {"sgdmax", SS_RULE_GDMAX, SS_RULE_SGDMAX, true},
        {"ppm", SS_RULE_PPM, SS_RULE_OTHER, false},
        {"eg", SS_RULE_EG, SS_RULE_OTHER, false},
        {"ogda", SS_RULE_OGDA, SS_RULE_OTHER, false},
    };
    if (strcmp(name, "mirror") == 0 && !context.has_simplex)
        name = "sgda";
    for (int i = 0; i < SS_COUNT(rules); i++) {
        if (strcmp(name, rules[i].name) != 0)
            continue;
        if (rules[i].descends && !context.has_y)
            return context.draws_batches ? SS_RULE_SGDA : SS_RULE_GDA;
        return context.draws_batches ? rules[i].sampled : rules[i].full;
    }
    return SS_RULE_OTHER;
}

bool ss_at_most(double a, double b)
{
    return a <= b + 1e-9 * fabs(b);
}

bool ss_about_equal(double a, double b)
{
    return ss_at_most(a, b) && ss_at_most(b, a);
}

ss_step_schedule ss_step_schedule_of(const ss_formula *step, const double symbols[SS_SYMBOLS])
{
    double first = ss_formula_at(step, symbols, 1);
    if (!ss_formula_uses(step, SS_SYMBOL_UPDATE))
        return (ss_step_schedule){.shape = SS_STEP_CONSTANT, .first = first};

    /* The reciprocal of a harmonic step is linear in t. A t beyond any run pins its slope down even
     * if the offset is huge; those within the run then have to agree. */
    const double far = 0x1p60;
    double scale = (far - 1) / (1 / ss_formula_at(step, symbols, far) - 1 / first);
    double offset = ss_at_most(scale, first) ? 0 : scale / first - 1;
    bool harmonic = scale > 0 && isfinite(scale);
    for (int64_t t = 1; harmonic && t <= 2 * symbols[SS_SYMBOL_ITERATIONS]; t += 1 + t / 2)
        harmonic = ss_about_equal(ss_formula_at(step, symbols, t), scale / (t + offset));
    return (ss_step_schedule){harmonic ? SS_STEP_HARMONIC : SS_STEP_OTHER, first, scale, offset};
}

bool ss_step_schedules_agree(ss_step_schedule a, ss_step_schedule b)
{
    return a.shape != SS_STEP_OTHER && a.shape == b.shape && ss_about_equal(a.first, b.first) &&
           ss_about_equal(a.scale, b.scale);
}

double ss_setup_modulus(const ss_setup *setup)
{
    double x = setup->constants.mu_x, y = setup->constants.mu_y;
    return isnan(x) || isnan(y) ? NAN : fmin(x, y);
}

bool ss_setup_has_y(const ss_setup *setup)
{
    return setup->constants.mu_y != INFINITY;
}

double ss_setup_response(const ss_setup *setup, double modulus)
{
    double beta = setup->constants.beta;
    if (!(modulus > 0))
        return NAN;
    return !ss_setup_has_y(setup) ? 0 : isfinite(beta) ? beta / modulus : NAN;
}

bool ss_setup_has_one_step(const ss_setup *setup)
{
    return ss_step_schedules_agree(setup->step, setup->step_y);
}
