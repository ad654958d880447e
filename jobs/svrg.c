/* Descent ascent with stochastic variance-reduced gradients (SVRG). A batch's gradient is corrected
 * by its error at a snapshot, where the full gradient is known, so a constant step converges. */
#include <saddlesweep/algorithm.h>

struct ss_params {
    int epoch;
};

static const ss_key keys[] = {
    {SS_WHOLE(epoch, "100", SS_POSITIVE, "updates from one snapshot to the next")},
    {0},
};

enum { SNAPSHOT, FULL, THEN, NOW, VECTORS };

static void update(ss_run *run)
{
    ss_vector *v = run->iterate, *snapshot = &run->vectors[SNAPSHOT], *full = &run->vectors[FULL],
              *then = &run->vectors[THEN], *now = &run->vectors[NOW];
    if ((run->t - 1) % run->params->epoch == 0) {
        ss_copy(run, snapshot, v);
        ss_full_gradient(run, full, snapshot);
    }
    ss_draw(run);
    ss_gradient(run, then, snapshot);
    ss_gradient(run, now, v);
    for (int j = 0; j < run->size; j++)
        now->at[j] += full->at[j] - then->at[j];
    ss_descend(run, v, v, now);
    ss_average(run, v);
}

const ss_algorithm SS_EXPORT = {
    .name = "svrg",
    .help = "variance-reduced stochastic gradient descent ascent",
    .keys = keys,
    .params_size = sizeof(ss_params),
    .update = update,
    .vectors = VECTORS,
    .step = "mu/(4*beta^2)",
    .iterations = "20*n",
    .batch = "1",
    .output = "last",
};
