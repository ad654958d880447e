#include <saddlesweep/algorithm.h>

const ss_algorithm SS_EXPORT = {
    .name = "gda",
    .help = "gradient descent ascent",
    .update = ss_average_and_move,
    .is_descent_ascent = true,
};

const ss_algorithm ss_builtin_sgda = {
    .name = "sgda",
    .help = "stochastic gradient descent ascent",
    .update = ss_average_and_move,
    .iterations = "n^4",
    .batch = "1",
    .is_descent_ascent = true,
};
