/* Uses all that an algorithm can see and draw. It steps along the largest of its batch's gradients
 * in each coordinate, by a random length that falls as f has been large, and then shakes each part
 * by its own size. It averages the second half of the run. Its promises are false, and must have no
 * effect. */
#include <saddlesweep/algorithm.h>

struct ss_params {
    double memory;
};

static const ss_key keys[] = {{SS_SCHEDULE(memory, "1 - 1/t", SS_NOT_NEGATIVE, "of f")}, {0}};

static void update(ss_run *run)
{
    ss_vector *v = run->iterate, *largest = &run->vectors[0], *row = &run->vectors[1];
    ss_draw(run);
    for (int i = 0; i < run->batch; i++) {
        ss_row_gradient(run, row, v, i);
        for (int j = 0; j < run->size; j++)
            largest->at[j] = i ? ss_max(largest->at[j], row->at[j]) : row->at[j];
    }
    ss_lanes *level = &run->numbers[0];
    *level = run->params->memory * *level + ss_batch_value(run, v);
    ss_lanes length = ss_draw_uniform(run) / (1 + *level * *level);
    for (int j = 0; j < run->size; j++)
        largest->at[j] *= length;
    ss_descend(run, v, v, largest);
    ss_lanes *at = v->at;
    for (ss_side side = SS_X; side <= SS_Y; side++)
        for (const ss_part *part = run->parts[side];
             part < run->parts[side] + run->part_count[side]; part++)
            for (int j = 0; j < part->size; j++)
                *at++ += (part->set == SS_BALL ? 0.1 : 0.01) / part->size * ss_draw_normal(run);
    ss_make_feasible(run, v);
    if (2 * run->t > run->iterations)
        ss_average(run, v);
}

const ss_algorithm SS_EXPORT = {
    .name = "noisy",
    .update = update,
    .keys = keys,
    .params_size = sizeof(ss_params),
    .vectors = 2,
    .numbers = 1,
    .takes_rows = true,
    .is_random = true,
    .autonomous = true,
    .isotropic = true,
};
