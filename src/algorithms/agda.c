#include <saddlesweep/algorithm.h>

static void update(ss_run *run)
{
    ss_vector *v = run->iterate, *gradient = &run->vectors[0];
    ss_average(run, v);
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        ss_draw(run);
        ss_gradient(run, gradient, v);
        ss_descend_side(run, side, v, v, gradient);
    }
}

const ss_algorithm SS_EXPORT = {
    .name = "agda",
    .help = "alternating gradient descent ascent: y steps from the new x",
    .update = update,
    .vectors = 1,
    .iterations = "n",
    .batch = "1",
    .output = "last",
    .autonomous = true,
    .isotropic = true,
};
