/* What the theorems need to know of one cell. Nothing here is measured. */
#ifndef SS_THEORY_SETUP_H
#define SS_THEORY_SETUP_H

#include "base/formula.h"

#include <saddlesweep/descriptor.h>

/* The update rules that some theorem covers, one bit each. A rule is stochastic if its batch is. */
typedef enum {
    SS_RULE_OTHER = 0,
    SS_RULE_ESP = 1,
    SS_RULE_GDA = 2,
    SS_RULE_SGDA = 4,
    SS_RULE_PPM = 8,
    SS_RULE_EG = 16,
    SS_RULE_OGDA = 32,
    SS_RULE_GDMAX = 64,
    SS_RULE_SGDMAX = 128,
    SS_RULE_AGDA = 256
} ss_rule;

/* What decides the rule of a built-in algorithm, besides its name. */
typedef struct {
    bool draws_batches, has_y, has_simplex;
} ss_rule_context;

ss_rule ss_rule_of(const char *name, ss_rule_context context);

typedef enum { SS_STEP_OTHER, SS_STEP_CONSTANT, SS_STEP_HARMONIC } ss_step_shape;

typedef struct {
    ss_step_shape shape;
    double first;         /* the step at t = 1, which is the longest of either known shape */
    double scale, offset; /* a harmonic step is scale / (t + offset), with offset >= 0 */
} ss_step_schedule;

/* Recognizes the shape by the formula's values, however it is spelled. */
ss_step_schedule ss_step_schedule_of(const ss_formula *step, const double symbols[SS_SYMBOLS]);

/* True if both have a known shape and take the same steps. */
bool ss_step_schedules_agree(ss_step_schedule a, ss_step_schedule b);

typedef struct {
    double n, dim;
    bool is_dependent; /* the draws of a sample are, which only E and B allow */
    ss_constants constants;
    double x_radius, y_radius;
    double saddle_variance; /* of f over z, at the population's saddle point */
    double projected_share; /* of the updates, on average */
    bool own_start;         /* it does not start at the feasible point nearest 0 */

    ss_rule rule;
    const char *why_no_rule; /* NULL unless something changes an update that would have one */
    double iterations, regularization;
    ss_step_schedule step, step_y;
    ss_output output;
} ss_setup;

/* The smaller of the two moduli; NaN if either is unknown. */
double ss_setup_modulus(const ss_setup *setup);

/* With no y, the modulus in y is infinite. */
bool ss_setup_has_y(const ss_setup *setup);

/* beta/modulus, by which the best response to one variable can outrun it. That is 0 with no y, and
 * NaN if f is not smooth or the modulus is not positive. */
double ss_setup_response(const ss_setup *setup, double modulus);

/* True if y moves by the same steps as x. */
bool ss_setup_has_one_step(const ss_setup *setup);

/* a <= b and a == b, but for the rounding in a step such as 1/(2*beta). False if either is NaN. */
bool ss_at_most(double a, double b);
bool ss_about_equal(double a, double b);

#endif
