/* Default steps and iterations for a linear model on rows under `scale: auto`, as rows of its table
 * of ss_default. The built-in problems of release 0.2.0 used them, and so do plug-ins that began as
 * copies of those. A new one should set `.default_steps`.
 *
 * `h` is a string: a formula, in brackets if it is a sum, for a step that is safe on a typical row.
 * Stochastic methods start there, and slow down as a ridge lets them. AGDA has no average to take
 * out its noise, so its step falls to 0. So does that of Adam, which sets its own scale. */
#ifndef SADDLESWEEP_LINEAR_DEFAULTS_H
#define SADDLESWEEP_LINEAR_DEFAULTS_H

#include "key.h"

/* clang-format off */
#define SS_AUTO_DEFAULT(algorithms, key, ...)                                 \
    {algorithms, key, __VA_ARGS__, .when = SS_UNDER_AUTO_SCALE}

#define SS_LINEAR_STEPS(key, h)                                               \
    SS_AUTO_DEFAULT("gda gdmax eg eag ogda", key, h),                         \
    SS_AUTO_DEFAULT("ppm", key, "20*" h),                                     \
    SS_AUTO_DEFAULT("agda", key, h "*(1 - (t - 1)/T)"),                       \
    SS_AUTO_DEFAULT("adam", key, "0.01*(1 - (t - 1)/T)"),                     \
    SS_AUTO_DEFAULT("sgdmax *", key, h "/(1 + " h "*mu*t)")

#define SS_LINEAR_ITERATIONS                                                  \
    SS_AUTO_DEFAULT("ppm", "iterations", "150"),                              \
    SS_AUTO_DEFAULT("sgdmax", "iterations", "4000 + 2*n"),                    \
    SS_AUTO_DEFAULT("sgda agda mirror adam", "iterations", "20000 + 20*n"),   \
    SS_AUTO_DEFAULT("*", "iterations", "3000")

/* On other rows, whose size is not known beforehand, the steps follow beta. */
#define SS_LINEAR_FALLBACKS                                                   \
    {"gda sgda mirror agda gdmax sgdmax", "step",                             \
     .value = "1/(beta*sqrt(1 + t/100))"},                                    \
    {"sgda mirror", "iterations", .value = "min(n^4, 20000 + 20*n)"},         \
    {"adam sgdmax", "iterations", .value = "min(n^2, 20000 + 20*n)"},         \
    {"gda gdmax ppm eg eag ogda", "iterations", .value = "min(n^2, 3000)"}
/* clang-format on */

#endif
