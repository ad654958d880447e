#include "language/functions.h"

#include <stddef.h>

#define UNUSED __attribute__((unused))

static const ss_smoothing s; /* Nothing is rounded off in what the compiler itself computes. */

#define BY_ELEMENT(op, name, count, code, ...)                                                     \
    static ss_lanes do_##op(ss_lanes a, UNUSED ss_lanes b, UNUSED ss_lanes c)                      \
    {                                                                                              \
        return code;                                                                               \
    }
#define OF_ARRAYS(op, name, count, shapes, code, ...)                                              \
    static void do_##op(const ss_array_call *call)                                                 \
    {                                                                                              \
        UNUSED ss_lanes *out = call->out, k = call->k;                                             \
        UNUSED const ss_lanes *a = call->a, *b = call->b;                                          \
        UNUSED const long length = call->length, size_a = call->size_a, size_b = call->size_b;     \
        code;                                                                                      \
    }
#define NO_CODE(...)
#include "language/function_rows.h"

const ss_function_row ss_functions[SS_OPS] = {
#define BY_ELEMENT(op, name_, count_, code_, ...)                                                  \
    {name_, count_, .code = #code_, .by_element = do_##op, __VA_ARGS__},
#define OF_ARRAYS(op, name_, count_, shapes_, code_, ...)                                          \
    {name_, count_, .shapes = (shapes_), .code = #code_, .of_arrays = do_##op, __VA_ARGS__},
#define NO_CODE(op, name_, count_, shapes_, ...) {name_, count_, .shapes = (shapes_), __VA_ARGS__},
#include "language/function_rows.h"
};

double ss_function_value(ss_op op, const double operand[SS_MOST_OPERANDS])
{
    return ss_functions[op].by_element(ss_all(operand[0]), ss_all(operand[1]),
                                       ss_all(operand[2]))[0];
}
