#include <saddlesweep/algorithm.h>

static void update(ss_run *run)
{
    ss_average_and_move(run);
}

const ss_algorithm SS_EXPORT = {
    .name = "gda",
    .help = "gradient descent ascent",
    .update = update,
    .autonomous = true,
    .isotropic = true,
};

const ss_algorithm ss_builtin_sgda = {
    .name = "sgda",
    .help = "stochastic gradient descent ascent",
    .update = update,
    .iterations = "n^4",
    .batch = "1",
    .autonomous = true,
    .isotropic = true,
};
