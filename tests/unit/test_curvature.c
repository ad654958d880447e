/* Seeded random objectives never contradict what is derived of them. No C compiler is involved, so
 * there can be thousands. */
#include "base/cpu.h"
#include "language/curvature.h"
#include "language/derivative.h"
#include "language/rewrite.h"
#include "language/structure.h"
#include "random/stream.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A point is w[3], b and y[3]. */
enum { DIM = 3, X_SIZE = 4, SIZE = 7, VARIABLES = 3 };

/* N is a number, V a vector and K a constant. The first few of each are the leaves. */
static const char *const numbers[] = {"b",
                                      "(w's)",
                                      "(y's)",
                                      "target",
                                      "|w|",
                                      "|w|^2",
                                      "|y|^2",
                                      "b^2",
                                      "(w'y)",
                                      "K",
                                      "(N + N)",
                                      "(N + N)",
                                      "(N - N)",
                                      "(K*N)",
                                      "(K*N)",
                                      "(N*N)",
                                      "(N/N)",
                                      "(N/K)",
                                      "(-N)",
                                      "(N^2)",
                                      "(N^K)",
                                      "(K^N)",
                                      "(N^N)",
                                      "exp(N)",
                                      "log(N)",
                                      "sqrt(N)",
                                      "abs(N)",
                                      "sign(N)",
                                      "sin(N)",
                                      "cos(N)",
                                      "tanh(N)",
                                      "sigmoid(N)",
                                      "softplus(N)",
                                      "relu(N)",
                                      "floor(N)",
                                      "ceil(N)",
                                      "mod(N, K)",
                                      "min(N, N)",
                                      "max(N, N)",
                                      "clamp(N, K, K)",
                                      "huber(N, K)",
                                      "huber(N, N)",
                                      "where(N > N, N, N)",
                                      "where(target > 0.5, N, N)",
                                      "(N <= N)",
                                      "(N == K)",
                                      "(N and N)",
                                      "(N or not N)",
                                      "(V'V)",
                                      "|V|",
                                      "|V|^2",
                                      "norm(V, 1)",
                                      "norm(V, inf)",
                                      "sum(V)",
                                      "max(V)",
                                      "min(V)",
                                      "argmax(V)",
                                      "logsumexp(V)",
                                      "V[2]",
                                      "V[1 + (target > 0.5)]",
                                      "sum(V[2..3])",
                                      "log(1 + exp(N))",
                                      "sqrt(N^2 + K)",
                                      "(relu(N)^2)",
                                      "(y'log(y))",
                                      "sum(y*log(K*y))",
                                      "log(sum(exp(V)))",
                                      "log(exp(N) + exp(N))",
                                      "log(sigmoid(N))",
                                      "(1/(1 + exp(N)))",
                                      "log(softmax(V)[1])",
                                      "A[2, 1]"};
static const char *const vectors[] = {
    "w",       "w",       "y",           "s",          "range(3)",
    "(V + V)", "(V - V)", "(N*V)",       "(K*V)",      "(V*V)",
    "(V/K)",   "(V + N)", "(V^2)",       "abs(V)",     "exp(V)",
    "relu(V)", "tanh(V)", "huber(V, K)", "max(V, N)",  "softmax(V)",
    "(A@V)",   "(A'V)",   "sqrt(V)",     "grad(g, V)", "repeat(tanh, V, 2)",
    "A[3]"};
static const char *const constants[] = {"0.5", "1", "2", "3", "(-1)", "(-2)", "(-0.5)", "0", "1.5"};

static const char *expand(const char *form, int depth, ss_random *random, ss_arena *arena)
{
    const char *text = "";
    for (const char *c = form; *c; c++) {
        const char *const *list = *c == 'N' ? numbers : *c == 'V' ? vectors : constants;
        const int all = *c == 'N'   ? SS_COUNT(numbers)
                        : *c == 'V' ? SS_COUNT(vectors)
                                    : SS_COUNT(constants),
                  leaves = *c == 'N'   ? 10
                           : *c == 'V' ? 5
                                       : all;
        const bool is_leaf = depth <= 0 || ss_uniform(random) < 0.3;
        text = strchr("NVK", *c)
                   ? ss_arena_printf(arena, "%s%s", text,
                                     expand(list[ss_random_below(random, is_leaf ? leaves : all)],
                                            depth - 1, random, arena))
                   : ss_arena_printf(arena, "%s%c", text, *c);
    }
    return text;
}

static const char *random_text(ss_random *random, ss_arena *arena)
{
    static const char *const sets[] = {"", "in ball(2)", "in box(-1, 2)", "in box(0.5, 2)",
                                       "in box(0, 1)"};
    static const char *const forms[] = {"N", "N + |w|^2 + b^2", "N - |y|^2", "N + N"};
    const char *set[VARIABLES];
    for (int i = 0; i < VARIABLES; i++)
        set[i] = sets[ss_random_below(random, SS_COUNT(sets))];
    return ss_arena_printf(
        arena,
        "fixed A = normal(3, 3)\ndraw s = %s\ndraw target = uniform()\n"
        "min w[3] %s, b %s\nmax y[3] %s\ng(u) = softplus(u's) + |u|^2\nf = %s",
        ss_uniform(random) < 0.7 ? "uniform(3)" : "normal(3)", set[0], set[1],
        ss_uniform(random) < 0.3 ? "in simplex" : set[2],
        expand(forms[ss_random_below(random, SS_COUNT(forms))], 3, random, arena));
}

typedef struct {
    const char *text;
    const ss_model *model;
    ss_evaluator *evaluator;
    ss_expression *gradient[VARIABLES];
    ss_derived derived;
    ss_random random;
    double z[DIM + 1];
} program;

static void random_point(program *p, double *point)
{
    for (const ss_typed_variable *v = p->model->variables; v < p->model->variables + VARIABLES;
         v++) {
        const int size = v->leaf->sizes.rank ? DIM : 1;
        double sum = 0, squares = 0;
        for (int j = 0; j < size; j++) {
            const double u = ss_uniform(&p->random);
            point[j] = v->set == SS_BOX ? v->limit[0]->number * (1 - u) + v->limit[1]->number * u
                       : v->set == SS_SIMPLEX ? u * u
                                              : 2 * ss_normal(&p->random);
            sum += point[j];
            squares += point[j] * point[j];
        }
        /* Rounding must not leave the ball, or ceil(|y|) jumps. */
        for (int j = 0; j < size; j++)
            point[j] /= v->set == SS_SIMPLEX ? sum
                        : v->set == SS_BALL  ? fmax(sqrt(squares) / (2 - 1e-12), 1)
                                             : 1;
        point += size;
    }
}

static double value_at(program *p, const double *point, double *gradient)
{
    ss_assume_row(p->evaluator, p->z, DIM);
    ss_forget_values(p->evaluator, SS_USES_VARIABLES);
    for (int i = 0; i < VARIABLES; i++)
        point = ss_assume_value(p->evaluator, p->model->variables[i].leaf, point);
    for (int i = 0; gradient && i < VARIABLES; i++)
        gradient = ss_evaluate(p->evaluator, p->gradient[i], gradient);
    return ss_evaluate_number(p->evaluator, p->model->f);
}

static double distance(const double *a, const double *b, int first, int end)
{
    double length = 0;
    for (int j = first; j < end; j++)
        length = hypot(length, a[j] - (b ? b[j] : 0));
    return length;
}

/* A claim that is not made is NaN, and so are values outside a domain. */
static void expect_at_most(const program *p, const char *claim, double seen, double bound,
                           double scale)
{
    if (seen > bound + 1e-9 * (1 + fabs(scale) + fabs(bound)))
        fail_msg("%s: %g is above %g in\n%s", claim, seen, bound, p->text);
}

static void try_modulus(program *p, ss_side side, const double *a, const double *other)
{
    const int first = side == SS_X ? 0 : X_SIZE, end = side == SS_X ? X_SIZE : SIZE;
    const double mu = side == SS_X ? p->derived.constants.mu_x : p->derived.constants.mu_y;
    double b[SIZE], middle[SIZE];
    for (int j = 0; j < SIZE; j++) {
        b[j] = j >= first && j < end ? other[j] : a[j];
        middle[j] = (a[j] + b[j]) / 2;
    }
    const double at_a = value_at(p, a, NULL), at_b = value_at(p, b, NULL),
                 sag = (at_a + at_b) / 2 - value_at(p, middle, NULL);
    expect_at_most(p, side == SS_X ? "mu_x" : "mu_y", mu / 8 * pow(distance(a, b, 0, SIZE), 2),
                   side == SS_X ? sag : -sag, fabs(at_a) + fabs(at_b));
}

static void try_promises(program *p, const double *a, const double *b)
{
    double third = 0, scale = 0, at[SIZE];
    for (int k = 0; k < 4; k++) {
        for (int j = 0; j < SIZE; j++)
            at[j] = a[j] + (b[j] - a[j]) * k / 3;
        third += (double[]){1, -3, 3, -1}[k] * value_at(p, at, NULL);
        scale += fabs(value_at(p, at, NULL));
    }
    expect_at_most(p, "is_quadratic", ss_is_quadratic(p->model) ? fabs(third) : NAN, 0, scale);
    const double before = value_at(p, at, NULL);
    for (double *const *v = (double *[]){at, at + X_SIZE, p->z, NULL}; *v; v++)
        memcpy(*v,
               (double[]){0.6 * (*v)[0] - 0.8 * (*v)[2], -(*v)[1], 0.8 * (*v)[0] + 0.6 * (*v)[2]},
               DIM * sizeof **v);
    expect_at_most(p, "isotropic",
                   ss_is_isotropic(p->model) ? fabs(value_at(p, at, NULL) - before) : NAN, 0,
                   1e3 * before);
}

static void try_claims(program *p)
{
    const ss_constants *c = &p->derived.constants;
    double a[SIZE], b[SIZE], of_a[SIZE], of_b[SIZE];
    ss_draw_anew(p->evaluator, p->model->of_row, &p->random);
    ss_evaluate(p->evaluator, p->model->drawn[1],
                ss_evaluate(p->evaluator, p->model->drawn[0], p->z));
    random_point(p, a);
    random_point(p, b);
    const double f = value_at(p, a, of_a), share = pow(ss_uniform(&p->random), 3);
    try_modulus(p, SS_X, a, b);
    try_modulus(p, SS_Y, a, b);
    expect_at_most(p, "M", fabs(f), c->M, 0);
    expect_at_most(p, "f_min", c->f_min, f, 0);
    expect_at_most(
        p, "L", fmax(distance(of_a, NULL, 0, X_SIZE), distance(of_a, NULL, X_SIZE, SIZE)), c->L, 0);
    for (int j = 0; j < SIZE; j++)
        b[j] = a[j] + share * (b[j] - a[j]);
    value_at(p, b, of_b);
    expect_at_most(p, "beta", distance(of_a, of_b, 0, SIZE), c->beta * distance(a, b, 0, SIZE),
                   distance(of_a, NULL, 0, SIZE));
    try_promises(p, a, b);
}

static void compile(program *p, ss_arena *arena)
{
    ss_text *text = ss_arena_copy(arena, &(ss_text){p->text, .arena = arena}, 1, sizeof *text);
    const ss_model *m = p->model = ss_model_of(text, (const char *[]){NULL});
    if (text->mistake)
        fail_msg("%s", ss_show_mistake(text));
    ss_expression *leaves[] = {m->variables[0].leaf, m->variables[1].leaf, m->variables[2].leaf};
    ss_gradients(m->graph, m->f, leaves, VARIABLES, p->gradient);
    for (int i = 0; i < VARIABLES; i++)
        if (!p->gradient[i])
            p->gradient[i] = ss_filled(m->graph, ss_number(m->graph, 0), leaves[i]->sizes);
    for (int id = 0; id < m->graph->count; id++)
        ss_lower(m->graph, m->graph->nodes[id]);
    p->evaluator = ss_evaluator_new(m, &(ss_leaf_values){0}, NULL, arena);
    p->derived = ss_derive_constants(m, p->evaluator, NULL);
}

static void derived_claims_hold(void **state)
{
    const char *asked = getenv("SADDLESWEEP_PROGRAMS");
    const int count = asked ? (int)strtol(asked, NULL, 10) : 1500;
    int convex = 0, strongly_concave = 0, smooth = 0;
    for (int seed = 0; seed < count; seed++) {
        SS_SCRATCH(arena);
        program p;
        ss_random_start(&p.random, (ss_stream){.seed = seed});
        p.text = random_text(&p.random, &arena);
        compile(&p, &arena);
        for (int trial = 0; trial < 12; trial++)
            try_claims(&p);
        convex += p.derived.constants.mu_x >= 0;
        strongly_concave += p.derived.constants.mu_y > 0;
        smooth += p.derived.constants.beta > 0;
    }
    assert_true(convex > count / 4 && strongly_concave > count / 20 && smooth > count / 10);
    (void)state;
}

/* Each has x = w or (w, b), and y, in these sets. NaN stands for no claim. */
static void common_objectives_get_their_moduli(void **state)
{
    static const struct {
        const char *f;
        double mu_x, mu_y;
        bool has_kinks;
    } cases[] = {
        {"(w's + b - target)^2", 0, 0, false},
        {"(w's - target)^2 + 0.1*|w|^2 + 0.3*b*b", 0.2, 0, false},
        {"huber(w's - target, 1) + sum(w^2) + (b - 1)^2", 2, 0, false},
        {"(w's - target)^2 + 0.1*norm(w, 1)", 0, 0, true},
        {"(abs(w's - target) + 0.1*|w|)^2", 0, 0, true},
        {"(abs(w's - target) - 0.1*|w|)^2", NAN, 0, true},
        {"max(0.9*(w's - b), -0.1*(w's - b))", 0, 0, true},
        {"log(1 + exp(-w's))", 0, 0, false},
        {"-log(sigmoid(w's))", 0, 0, false},
        {"-log(softmax(A@w + b)[2])", 0, 0, false},
        {"b + 2*exp((softplus(w's) - b)/2)", 0, 0, false},
        {"b + max(softplus(w's) - b, 0)^2", 0, 0, false},
        {"sqrt((w's)^2 + 1)", 0, 0, false},
        {"w'A@y + s'y", 0, 0, false},
        {"y'((A@w)^2)", 0, 0, false},
        {"y'abs(A@w) - 3*y'log(y)", 0, 3, true},
        {"y'abs(A@w) - |y - 1/3|^2", 0, 2, true},
        {"w'y + |y|^2", 0, NAN, false},
        {"tanh(w's)", NAN, 0, false},
        {"-log(b)", NAN, 0, true},
        {"b^-2", NAN, 0, true},
        {"stop(b)^2", NAN, NAN, true},
    };
    for (int i = 0; i < SS_COUNT(cases); i++) {
        SS_SCRATCH(arena);
        program p = {.text = ss_arena_printf(
                         &arena,
                         "fixed A = normal(3, 3)\ndraw s = normal(3)\ndraw target = normal()\n"
                         "min w[3], b\nmax y[3] in simplex\nf = %s",
                         cases[i].f)};
        compile(&p, &arena);
        const char *got =
            ss_arena_printf(&arena, "%s: %g %g %d", cases[i].f, p.derived.constants.mu_x + 0,
                            p.derived.constants.mu_y + 0, p.derived.has_kinks);
        assert_string_equal(got, ss_arena_printf(&arena, "%s: %g %g %d", cases[i].f, cases[i].mu_x,
                                                 cases[i].mu_y, cases[i].has_kinks));
    }
    (void)state;
}

int main(void)
{
    ss_error error;
    const struct CMUnitTest tests[] = {cmocka_unit_test(derived_claims_hold),
                                       cmocka_unit_test(common_objectives_get_their_moduli)};
    return ss_cpu_choose(&error) ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
