/* Stochastic mirror descent ascent (Nemirovski, Juditsky, Lan and Shapiro, 2009), with the entropy
 * on a simplex and the squared norm elsewhere. */
#include <saddlesweep/algorithm.h>

const ss_algorithm SS_EXPORT = {
    .name = "mirror",
    .help = "stochastic gradient descent ascent, with multiplicative steps on a simplex",
    .update = ss_average_and_move,
    .iterations = "n^4",
    .batch = "1",
    .entropic = true,
    .is_descent_ascent = true,
};
