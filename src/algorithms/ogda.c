#include <saddlesweep/algorithm.h>

/* The forward-reflected-backward form, with one projection: v = Proj(v - h (2 P(v) -
 * P(v before))). */
static void update(ss_run *run)
{
    ss_vector *v = run->iterate, *direction = &run->vectors[0], *previous = &run->vectors[1];
    ss_draw(run);
    ss_gradient(run, direction, v);
    if (run->t == 1)
        ss_copy(run, previous, direction);
    for (int j = 0; j < run->size; j++) {
        ss_lanes current = direction->at[j];
        direction->at[j] = 2 * current - previous->at[j];
        previous->at[j] = current;
    }
    ss_descend(run, v, v, direction);
    ss_average(run, v);
}

const ss_algorithm SS_EXPORT = {
    .name = "ogda",
    .help = "optimistic gradient descent ascent",
    .update = update,
    .vectors = 2,
    .step = "1/(4*beta)",
    .autonomous = true,
    .stays_at_rest = true,
    .isotropic = true,
};
