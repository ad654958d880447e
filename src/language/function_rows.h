/* Every function of the language, one row each. This file is included once for each use of them,
 * with these macros defined. The fields after the first few are those of ss_function_row.
 *
 *     BY_ELEMENT(op, name, operands, code, ...)
 *     OF_ARRAYS(op, name, operands, shapes, code, ...)
 *     NO_CODE(op, name, operands, shapes, ...)
 *
 * The code of the first is a C expression in a, b and c. That of the second is a statement that
 * writes `length` numbers to `out`, from the arrays a and b, of size_a and size_b numbers, and from
 * the number k. The third is written in terms of others, or by a pass.
 *
 * In code, s says how far kinks are rounded off. Only a row with `help` can be typed. */

/* clang-format off */

/* Leaves */
NO_CODE(NUMBER, "", 0, NULL, .is_cheap = true)
NO_CODE(KEY, "", 0, NULL, .is_cheap = true)
NO_CODE(INPUT, "", 0, NULL, .is_cheap = true)
NO_CODE(VARIABLE, "", 0, NULL, .is_cheap = true)
NO_CODE(PIECE, "", 0, NULL, .is_cheap = true)
NO_CODE(PLACEHOLDER, "", 0, NULL, .is_cheap = true)
NO_CODE(RANGE, "positions", 1, "n>n", .drops_last = true, .is_cheap = true)
NO_CODE(NORMAL, "", 0, NULL, .jumps = true)
NO_CODE(UNIFORM, "", 0, NULL, .jumps = true)
NO_CODE(STUDENT, "", 1, NULL, .jumps = true)

/* Arithmetic */
BY_ELEMENT(ADD, "+", 2, a + b, .slope = {"g", "g"}, .is_cheap = true, .help = "a + b")
BY_ELEMENT(SUBTRACT, "-", 2, a - b, .slope = {"g", "-g"}, .is_cheap = true, .help = "a - b")
BY_ELEMENT(NEGATE, "-", 1, -a, .slope = {"-g"}, .is_cheap = true, .help = "-a")
BY_ELEMENT(MULTIPLY, "*", 2, a * b, .slope = {"g*b", "g*a"}, .cross = "1", .is_cheap = true,
    .help = "a*b")
BY_ELEMENT(DIVIDE, "/", 2, a / b, .slope = {"g/b", "-g*r/b"}, .bend = {NULL, "2*a/b^3"},
    .cross = "1/b^2", .may_fail = true, .help = "a/b")
BY_ELEMENT(POWER, "^", 2, ss_power(a, b), .slope = {"g*guard(b, b*a^(b - 1))", "g*r*log(a)"},
    .bend = {"b*(b - 1)*a^(b - 2)", "r*log(a)^2"}, .cross = "inf", .may_fail = true, .help = "a^b")
BY_ELEMENT(SQUARE, "square", 1, a * a, .slope = {"2*g*a"}, .bend = {"2"}, .is_cheap = true)
BY_ELEMENT(FMA, "fma", 3, ss_fma(a, b, c), .is_cheap = true)

/* Smooth functions */
BY_ELEMENT(EXP, "exp", 1, ss_exp(a), .slope = {"g*r"}, .bend = {"r"}, .may_fail = true,
    .help = "exp(a)")
BY_ELEMENT(LOG, "log", 1, ss_log(a), .slope = {"g/a"}, .bend = {"-1/a^2"}, .may_fail = true,
    .help = "log(a)")
BY_ELEMENT(SQRT, "sqrt", 1, ss_sqrt(a), .slope = {"0.5*g/r"}, .bend = {"-0.25/r^3"},
    .may_fail = true, .help = "sqrt(a)")
BY_ELEMENT(SIN, "sin", 1, ss_sin(ss_angle(a)), .slope = {"g*cos(a)"}, .bend = {"-r"}, .image = {-1, 1},
    .help = "sin(a)")
BY_ELEMENT(COS, "cos", 1, ss_cos(ss_angle(a)), .slope = {"-g*sin(a)"}, .bend = {"-r"}, .image = {-1, 1},
    .help = "cos(a)")
BY_ELEMENT(TANH, "tanh", 1, ss_tanh(a), .slope = {"g*(1 - r^2)"}, .bend = {"between(-0.77, 0.77)"},
    .help = "tanh(a)")
BY_ELEMENT(SIGMOID, "sigmoid", 1, ss_sigmoid(a), .slope = {"g*r*(1 - r)"},
    .bend = {"between(-0.1, 0.1)"}, .help = "sigmoid(a)")
BY_ELEMENT(SOFTPLUS, "softplus", 1, ss_softplus(a), .slope = {"g*sigmoid(a)"},
    .bend = {"between(0, 0.25)"}, .help = "softplus(a)")
BY_ELEMENT(HUBER, "huber", 2, ss_kink_huber(s, a, b),
    .slope = {"g*huber_slope(a, b)", "g*sign(a)*(a - huber_slope(a, b))"},
    .bend = {"between(0, 1) + where(b < 0, between(-inf, inf), 0)", "between(-inf, inf)"},
    .cross = "1", .help = "huber(a, k)")
BY_ELEMENT(HUBER_SLOPE, "huber_slope", 2, ss_kink_huber_slope(s, a, b),
    .slope = {"g*(r == a)", "g*sign(a - r)"},
    .bend = {"between(-inf, inf)", "between(-inf, inf)"})
BY_ELEMENT(SQUARED_HINGE, "squared_hinge", 1, ss_max(a, 0.0) * ss_max(a, 0.0),
    .slope = {"2*g*positive_part(a)"}, .bend = {"between(0, 2)"})
BY_ELEMENT(POSITIVE_PART, "positive_part", 1, ss_max(a, 0.0), .slope = {"g*(0 < a)"},
    .bend = {"between(0, inf)"})
BY_ELEMENT(X_LOG_X, "xlogx", 1, ss_select(a == 0, 0.0, a * ss_log(a)), .slope = {"g*(log(a) + 1)"},
    .bend = {"1/a"}, .image = {-1 / M_E, INFINITY}, .may_fail = true)
BY_ELEMENT(HYPERBOLA, "hyperbola", 2, ss_sqrt(a * a + b), .slope = {"g*a/r", "0.5*g/r"},
    .bend = {"b/r^3", "-0.25/r^3"}, .cross = "inf", .may_fail = true)

/* Kinks. Their slopes are functions of their own, as those are rounded off too. */
BY_ELEMENT(ABS, "abs", 1, ss_kink_abs(s, a), .slope = {"g*abs_slope(a)"},
    .bend = {"between(0, inf)"}, .has_kink = true, .help = "abs(a)")
BY_ELEMENT(RELU, "relu", 1, ss_kink_relu(s, a), .slope = {"g*relu_slope(a)"},
    .bend = {"between(0, inf)"}, .has_kink = true, .help = "relu(a)")
BY_ELEMENT(MAX, "max", 2, ss_kink_max(s, a, b),
    .slope = {"g*(1 - relu_slope(b - a))", "g*relu_slope(b - a)"},
    .bend = {"between(0, inf)", "between(0, inf)"}, .has_kink = true, .help = "max(a, b)")
NO_CODE(MIN, "min", 2, NULL, .means = "-max(-a, -b)", .help = "min(a, b)")
NO_CODE(CLAMP, "clamp", 3, NULL, .means = "min(max(a, b), c)", .help = "clamp(a, low, high)")
BY_ELEMENT(ABS_SLOPE, "abs_slope", 1, ss_kink_abs_slope(s, a), .jumps = true)
BY_ELEMENT(RELU_SLOPE, "relu_slope", 1, ss_kink_relu_slope(s, a), .jumps = true, .image = {0, 1})
BY_ELEMENT(ROOT, "root", 1, ss_kink_norm(s, a), .jumps = true)
BY_ELEMENT(ROOT_SLOPE, "root_slope", 1, ss_kink_norm_slope(s, a), .slope = {"-2*g*r^3"},
    .jumps = true)

/* Steps */
BY_ELEMENT(SIGN, "sign", 1, ss_select(ss_is_nan(a), a, ss_truth(a > 0) - ss_truth(a < 0)), .jumps = true,
    .help = "sign(a)")
BY_ELEMENT(FLOOR, "floor", 1, ss_floor(a), .jumps = true, .help = "floor(a)")
NO_CODE(CEIL, "ceil", 1, NULL, .means = "-floor(-a)", .help = "ceil(a)")
BY_ELEMENT(MOD, "mod", 2, a - b * ss_floor(a / b), .slope = {"g", "-g*floor(a/b)"}, .jumps = true,
    .image = {-INFINITY, INFINITY}, .may_fail = true, .help = "mod(a, b)")
BY_ELEMENT(LESS, "<", 2, ss_truth(a < b), .jumps = true, .image = {0, 1}, .is_cheap = true,
    .help = "a < b")
BY_ELEMENT(AT_MOST, "<=", 2, ss_truth(a <= b), .jumps = true, .image = {0, 1}, .is_cheap = true,
    .help = "a <= b")
BY_ELEMENT(EQUAL, "==", 2, ss_truth(a == b), .jumps = true, .image = {0, 1}, .is_cheap = true,
    .help = "a == b")
NO_CODE(GREATER, ">", 2, NULL, .means = "b < a", .help = "a > b")
NO_CODE(AT_LEAST, ">=", 2, NULL, .means = "b <= a", .help = "a >= b")
NO_CODE(UNEQUAL, "!=", 2, NULL, .means = "1 - (a == b)", .help = "a != b")
NO_CODE(NOT, "not", 1, NULL, .means = "a == 0", .help = "not a")
BY_ELEMENT(AND, "and", 2, ss_truth((a != 0) & (b != 0)), .jumps = true, .image = {0, 1},
    .help = "a and b")
BY_ELEMENT(OR, "or", 2, ss_truth((a != 0) | (b != 0)), .jumps = true, .image = {0, 1},
    .help = "a or b")
BY_ELEMENT(WHERE, "where", 3, ss_select(a != 0, b, c),
    .slope = {NULL, "where(a, g, 0)", "where(a, 0, g)"}, .masks = true, .is_cheap = true,
    .help = "where(test, yes, no)")

/* b, which is a multiple of a, but 0 where that is 0 times NaN or infinity. */
BY_ELEMENT(GUARD, "guard", 2, ss_select((a == 0) & ss_is_nan(b), 0.0, b),
    .slope = {NULL, "where(b == b, g, 0)"}, .masks = true)
BY_ELEMENT(STOP, "stop", 1, a, .is_cheap = true, .help = "stop(a)")

/* Of vectors and matrices */
NO_CODE(FILL, "fill", 2, ".,*>*", .slope = {"sum(g)"}, .drops_last = true, .is_cheap = true)
NO_CODE(DOT, "dot", 2, "*,*>.", .slope = {"g*b", "g*a"})
NO_CODE(SUM, "sum", 1, "*>.", .slope = {"fill(g, a)"}, .lowered = "dot(a, fill(1, a))",
    .help = "sum(v)")
NO_CODE(NORM, "||", 1, "*>.", .slope = {"2*g*root_slope(dot(a, a))*a"},
    .lowered = "root(dot(a, a))", .has_kink = true, .help = "|v|")
NO_CODE(BARS, "||", 1, ".>.", .means = "abs(a)", .help = "|a|")
OF_ARRAYS(LARGEST, "max", 1, "*>.",
    *out = size_a ? ss_kink_largest(s, a, (int)size_a, NULL) : ss_all(-HUGE_VAL),
    .slope = {"g*max_slopes(a)"}, .has_kink = true, .help = "max(v)")
OF_ARRAYS(LARGEST_SLOPES, "max_slopes", 1, "*>*", ss_kink_largest(s, a, (int)size_a, out),
    .jumps = true)
NO_CODE(SMALLEST, "min", 1, "*>.", .means = "-max(-a)", .help = "min(v)")
OF_ARRAYS(ARGMAX, "argmax", 1, "n>.", *out = ss_argmax(a, size_a), .jumps = true,
    .help = "argmax(v)")
NO_CODE(LOGSUMEXP, "logsumexp", 1, "*>.", .slope = {"g*softmax(a)"},
    .lowered = "max(a) + log(dot(exp(a - max(a)), fill(1, a)))", .help = "logsumexp(v)")
NO_CODE(SOFTMAX, "softmax", 1, "*>*", .slope = {"r*(g - dot(g, r))"},
    .lowered = "exp(a - max(a))*(1/sum(exp(a - max(a))))", .help = "softmax(v)")
OF_ARRAYS(ENTRY, "[]", 2, "n,.>.", *out = ss_entry_at(a, size_a, k),
    .slope = {"where(positions(a) == b, g, 0)"}, .masks = true, .help = "v[i]")
OF_ARRAYS(SHIFT, "shift", 3, "m,.,n>n", ss_shift(out, length, a, size_a, (long)k[0]),
    .slope = {"shift(g, -b, a)"}, .drops_last = true, .masks = true)
NO_CODE(INNER, "'", 2, "n,n>.", .means = "dot(a, b)", .help = "u'v")
OF_ARRAYS(TRANSPOSED, "'", 2, "mn,m>n", ss_transpose_times(out, length, a, size_b, b),
    .slope = {"outer(b, g)", "a@g"}, .help = "A'v")
NO_CODE(ON_THE_LEFT, "'", 2, "m,mn>n", .means = "b'a", .help = "v'A")
OF_ARRAYS(PRODUCT, "@", 2, "mn,n>m", ss_matrix_times(out, length, a, size_b, b),
    .slope = {"outer(g, b)", "a'g"}, .help = "A@v")
NO_CODE(INNER_AT, "@", 2, "n,n>.", .means = "dot(a, b)", .help = "u@v")
OF_ARRAYS(OUTER, "outer", 2, "m,n>mn", ss_outer_product(out, a, size_a, b, size_b),
    .slope = {"g@b", "g'a"})

/* Over rows, and over steps */
NO_CODE(MEAN, "mean", 1, NULL, .is_cheap = false)
NO_CODE(POPULATION_MEAN, "", 1, NULL, .is_cheap = false)
NO_CODE(AUC, "", 2, NULL, .jumps = true)
NO_CODE(REPEAT, "", 3, NULL, .jumps = true)

/* Of an update: points by their sides, and the calls on the core */
NO_CODE(SIDE, "", 1, NULL, .is_cheap = true)
NO_CODE(JOIN, "join", 2, NULL, .is_cheap = true)
NO_CODE(CORE, "", 1, NULL, .is_cheap = false)

/* clang-format on */

#undef BY_ELEMENT
#undef OF_ARRAYS
#undef NO_CODE
