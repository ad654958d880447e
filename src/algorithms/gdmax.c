#include <saddlesweep/algorithm.h>

static void respond(ss_run *run)
{
    ss_respond(run, run->iterate);
}

static void update(ss_run *run)
{
    respond(run);
    ss_average(run, run->iterate);
    ss_move_side(run, SS_X, run->iterate);
}

const ss_algorithm SS_EXPORT = {
    .name = "gdmax",
    .help = "gradient descent in x against the best response in y",
    .update = update,
    .finish = respond,
    .step = "mu/beta^2",
    .responds = true,
    .takes_no_step_in_y = true,
    .autonomous = true,
    .isotropic = true,
    .moves_in_place = true,
};

const ss_algorithm ss_builtin_sgdmax = {
    .name = "sgdmax",
    .help = "stochastic gradient descent in x against the best response on the whole sample",
    .update = update,
    .finish = respond,
    .step = "mu/beta^2",
    .batch = "1",
    .responds = true,
    .takes_no_step_in_y = true,
    .autonomous = true,
    .isotropic = true,
    .moves_in_place = true,
};
