#include <saddlesweep/algorithm.h>

static void respond(ss_run *run)
{
    ss_respond(run, run->iterate);
}

static void update(ss_run *run)
{
    ss_vector *v = run->iterate, *gradient = &run->vectors[0];
    respond(run);
    ss_average(run, v);
    ss_draw(run);
    ss_gradient(run, gradient, v);
    ss_descend_side(run, SS_X, v, v, gradient);
}

const ss_algorithm SS_EXPORT = {
    .name = "gdmax",
    .help = "gradient descent in x against the best response in y",
    .update = update,
    .finish = respond,
    .vectors = 1,
    .step = "mu/beta^2",
    .autonomous = true,
    .isotropic = true,
};

const ss_algorithm ss_builtin_sgdmax = {
    .name = "sgdmax",
    .help = "stochastic gradient descent in x against the best response on the whole sample",
    .update = update,
    .finish = respond,
    .vectors = 1,
    .step = "mu/beta^2",
    .batch = "1",
    .autonomous = true,
    .isotropic = true,
};
