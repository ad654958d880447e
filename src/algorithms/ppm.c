#include <saddlesweep/algorithm.h>

static void update(ss_run *run)
{
    ss_move_implicitly(run, run->iterate);
    ss_average(run, run->iterate);
}

const ss_algorithm SS_EXPORT = {
    .name = "ppm",
    .help = "the proximal point method",
    .update = update,
    .step = "1/(2*beta)",
    .implicit = true,
    .autonomous = true,
    .isotropic = true,
};
