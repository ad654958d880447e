#include <saddlesweep/algorithm.h>

static void update(ss_run *run)
{
    ss_solve(run, run->iterate);
}

const ss_algorithm SS_EXPORT = {
    .name = "esp",
    .help = "the empirical saddle point; of several, the one of least norm",
    .update = update,
    .direct = true,
};
