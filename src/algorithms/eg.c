#include <saddlesweep/algorithm.h>

static void update(ss_run *run)
{
    ss_vector *v = run->iterate, *midpoint = &run->vectors[0];
    ss_extrapolate(run, midpoint, v, v);
    ss_move(run, v, v, midpoint);
    ss_average(run, run->output == SS_OUTPUT_MIDPOINT ? midpoint : v);
}

const ss_algorithm SS_EXPORT = {
    .name = "eg",
    .help = "the extragradient method",
    .update = update,
    .vectors = 1,
    .step = "1/(4*beta)",
    .has_midpoint = true,
    .extrapolates = true,
    .autonomous = true,
    .stays_at_rest = true,
    .isotropic = true,
};
