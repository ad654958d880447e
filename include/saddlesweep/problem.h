/* The first header of a problem. The problem then defines, for one sample z,
 *
 *     struct ss_params { ... };
 *     static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z);
 *     static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
 *                          ss_sink *out);
 *
 * includes kernels.h, and ends with `const ss_problem SS_EXPORT = {SS_KERNELS, ...};`. */
#ifndef SADDLESWEEP_PROBLEM_H
#define SADDLESWEEP_PROBLEM_H

#include "elementary.h"
#include "pass.h"
#include "solve.h"

#ifndef SS_EXPORT
#define SS_EXPORT ss_plugin_problem
#endif

/* Number j of the sample, from 0. It has z.dim features. */
SS_INLINE ss_lanes ss_z(ss_row z, int j)
{
    if (z.sources == 0)
        return z.lanes[j];
    ss_lanes number = ss_all(z.source[0][j]);
    SS_UNROLLED
    for (int s = 1; s < z.sources; s++)
        number = ss_select(z.takes[s], z.source[s][j], number);
    return number;
}

/* +1 or -1, a target or a class: see ss_label_kind. */
SS_INLINE ss_lanes ss_label(ss_row z)
{
    return ss_z(z, z.dim);
}

/* Whether the row was drawn for a minibatch, and so has the random numbers that `setup` asked for
 * in shape->uniforms and shape->normals. For any other row, `gradient` must be exact. */
SS_INLINE bool ss_has_noise(ss_row z)
{
    return z.noise;
}

/* Number j of those, from 0: between 0 and 1, or standard normal. Without noise, their means. */
SS_INLINE ss_lanes ss_row_uniform(ss_row z, int j)
{
    return z.noise ? z.noise->uniforms[j] : ss_all(0.5);
}

SS_INLINE ss_lanes ss_row_normal(ss_row z, int j)
{
    return z.noise ? z.noise->normals[j] : ss_all(0.0);
}

/* The inner product of w with the first `size` numbers of the sample. */
SS_INLINE ss_lanes ss_dot_z(const ss_lanes *w, ss_row z, int size)
{
    ss_lanes sums[4] = {{0}};
    int j = 0;
    for (; j + 4 <= size; j += 4) {
        SS_UNROLLED
        for (int k = 0; k < 4; k++)
            sums[k] = ss_fma(w[j + k], ss_z(z, j + k), sums[k]);
    }
    for (; j < size; j++)
        sums[0] = ss_fma(w[j], ss_z(z, j), sums[0]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* `gradient` puts each partial derivative of f exactly once, in any order. */
#define ss_put_x(out, j, derivative) ss_put(&(out)->x, (out)->averages, j, ss_all(derivative))
#define ss_put_y(out, j, derivative) ss_put(&(out)->y, (out)->averages, j, ss_all(derivative))

#endif
