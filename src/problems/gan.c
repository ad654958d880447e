/* A generative adversarial network (Goodfellow et al., 2014), with one hidden layer of tanh units
 * in the generator G, whose weights are x, and in the discriminator D, whose weights are y:
 *
 *     f = log sigmoid(D(z)) + E log(1 - sigmoid(D(G(u))))
 *
 * E is over a fixed pool of latent vectors u. A row of a minibatch draws one of them instead. */
#include <saddlesweep/problem.h>

#include <string.h>

/* Vectors of weights are kept on the stack, which is what limits them. */
enum { POOL = 256, MOST_WEIGHTS = 65536, MOST_INPUTS = 1024 };

struct ss_params {
    int hidden, latent, modes;
    double deviation, near, radius;
    int dim;
    double lattice_ratio; /* 1/r, where r^(latent + 1) = r + 1 */
};

static const ss_key keys[] = {
    {SS_WHOLE(hidden, "32", SS_POSITIVE, "tanh units in G, and in D"), .largest = MOST_WEIGHTS},
    {SS_WHOLE(latent, "2", SS_POSITIVE, "coordinates of u"), .largest = MOST_INPUTS},
    {SS_WHOLE(modes, "8", SS_POSITIVE, "Gaussians on the unit circle, if there is no `data`")},
    {SS_REAL(deviation, "0.05", SS_NOT_NEGATIVE, "of each of those, in each coordinate")},
    {SS_REAL(near, "0.1", SS_POSITIVE, "the distance up to which precision and recall count")},
    {SS_REAL(radius, "100", SS_POSITIVE, "of the balls that the weights stay in")},
    {0},
};

/* Beta is far too large a bound to take steps from. D must learn faster than G, or G jumps from
 * mode to mode, and steps that fall to 0 let both settle. */
#define PLAIN_STEPS "gda sgda agda eg ogda eag mirror ppm gdmax sgdmax *"

static const ss_default defaults[] = {
    {NULL, "rows", .value = "4096"}, /* Precision and recall compare each row with G's pool. */
    {NULL, "near", .value = NULL, .when = SS_ON_A_FILE},
    {"gdmax sgdmax", "iterations", .value = "10"}, /* each of which trains D to a local optimum */
    {"adam", "step", .value = "0.002*(1 - (t-1)/T)"},
    {"adam", "step_y", .value = "0.004*(1 - (t-1)/T)"},
    {PLAIN_STEPS, "step", .value = "0.002*(1 - (t-1)/T)"},
    {PLAIN_STEPS, "step_y", .value = "0.05*(1 - (t-1)/T)"},
    {"adam " PLAIN_STEPS, "iterations", .value = "50000"},
    {"adam sgda agda mirror", "batch", .value = "8"},
    {PLAIN_STEPS, "output", .value = "last"},
    {0},
};

/* The weights of a network are, for each hidden unit in turn, those of its inputs, its bias and
 * those of its outputs; and then the biases of the outputs. */
typedef struct {
    int inputs, hidden, outputs;
} network;

static network generator(const ss_params *p)
{
    return (network){p->latent, p->hidden, p->dim};
}

static network discriminator(const ss_params *p)
{
    return (network){p->dim, p->hidden, 1};
}

static int unit_start(network net, int unit)
{
    return unit * (net.inputs + 1 + net.outputs);
}

static int weight_count(network net)
{
    return unit_start(net, net.hidden) + net.outputs;
}

/* One input on its way through a network, and the derivatives of f on the way back: by the outputs,
 * and by the argument of each unit's tanh. */
typedef struct {
    ss_lanes *input, *units, *by_output, *by_unit;
} evaluation;

SS_INLINE void forward(network net, const ss_lanes *weights, evaluation e, ss_lanes *output)
{
    for (int k = 0; k < net.hidden; k++) {
        const ss_lanes *unit = weights + unit_start(net, k);
        ss_lanes sum = unit[net.inputs];
        for (int j = 0; j < net.inputs; j++)
            sum = ss_fma(unit[j], e.input[j], sum);
        e.units[k] = ss_tanh(sum);
    }
    for (int j = 0; j < net.outputs; j++) {
        ss_lanes sum = weights[unit_start(net, net.hidden) + j];
        for (int k = 0; k < net.hidden; k++)
            sum += weights[unit_start(net, k) + net.inputs + 1 + j] * e.units[k];
        output[j] = sum;
    }
}

SS_INLINE void backward(network net, const ss_lanes *weights, evaluation e)
{
    for (int k = 0; k < net.hidden; k++) {
        const ss_lanes *outgoing = weights + unit_start(net, k) + net.inputs + 1;
        ss_lanes sum = outgoing[0] * e.by_output[0];
        for (int j = 1; j < net.outputs; j++)
            sum = ss_fma(outgoing[j], e.by_output[j], sum);
        e.by_unit[k] = sum * ss_fma(-e.units[k], e.units[k], 1.0);
    }
}

SS_INLINE void by_inputs(network net, const ss_lanes *weights, evaluation e, ss_lanes *by_input)
{
    for (int j = 0; j < net.inputs; j++) {
        ss_lanes sum = {0};
        for (int k = 0; k < net.hidden; k++)
            sum += e.by_unit[k] * weights[unit_start(net, k) + j];
        by_input[j] = sum;
    }
}

SS_INLINE void put(ss_sink *out, ss_side side, int j, ss_lanes derivative)
{
    if (side == SS_X)
        ss_put_x(out, j, derivative);
    else
        ss_put_y(out, j, derivative);
}

/* Puts the derivatives by a network's weights, summed over one evaluation or two. */
SS_INLINE void put_network(network net, evaluation a, const evaluation *b, ss_side side,
                           ss_sink *out)
{
    const ss_lanes none = ss_all(-0.0); /* whose addition the compiler may leave out */
    int at = 0;
    for (int k = 0; k < net.hidden; k++) {
        const ss_lanes slope = a.by_unit[k], unit = a.units[k];
        const ss_lanes other_slope = b ? b->by_unit[k] : none, other_unit = b ? b->units[k] : none;
        for (int j = 0; j < net.inputs; j++)
            put(out, side, at++, slope * a.input[j] + (b ? other_slope * b->input[j] : none));
        put(out, side, at++, slope + other_slope);
        for (int j = 0; j < net.outputs; j++)
            put(out, side, at++, unit * a.by_output[j] + (b ? other_unit * b->by_output[j] : none));
    }
    for (int j = 0; j < net.outputs; j++)
        put(out, side, at++, a.by_output[j] + (b ? b->by_output[j] : none));
}

/* Vector number k of the pool: a point of Roberts's low-discrepancy sequence, which covers the cube
 * of unit variance more evenly than draws would, and needs no table. */
static void latent_vector(const ss_params *p, ss_lanes k, ss_lanes *u)
{
    double stride = 1;
    for (int j = 0; j < p->latent; j++) {
        stride *= p->lattice_ratio;
        ss_lanes position = (k + 0.5) * stride;
        u[j] = sqrt(12) * (position - ss_round(position));
    }
}

static ss_lanes score(const ss_params *p, const ss_lanes *y, ss_lanes *point)
{
    ss_lanes units[p->hidden], output;
    forward(discriminator(p), y, (evaluation){.input = point, .units = units}, &output);
    return output;
}

static void generate(const ss_params *p, const ss_lanes *x, ss_lanes k, ss_lanes *point)
{
    ss_lanes u[p->latent], units[p->hidden];
    latent_vector(p, k, u);
    forward(generator(p), x, (evaluation){.input = u, .units = units}, point);
}

static void read_row(ss_row z, ss_lanes *point)
{
    for (int j = 0; j < z.dim; j++)
        point[j] = ss_z(z, j);
}

static ss_lanes real_term(const ss_params *p, const ss_lanes *y, ss_row z)
{
    ss_lanes point[z.dim];
    read_row(z, point);
    return -ss_softplus(-score(p, y, point));
}

static ss_lanes generated_term(const ss_params *p, const ss_lanes *x, const ss_lanes *y)
{
    ss_lanes point[p->dim], sum = {0};
    for (int k = 0; k < POOL; k++) {
        generate(p, x, ss_all((double)k), point);
        sum -= ss_softplus(score(p, y, point));
    }
    return sum / (double)POOL;
}

static ss_lanes value(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z)
{
    return real_term(p, y, z) + generated_term(p, x, y);
}

/* Takes a point through D and back. Its term of f is log sigmoid(label D(point)). */
SS_INLINE void discriminate(const ss_params *p, const ss_lanes *y, evaluation in_D, double label)
{
    ss_lanes output;
    forward(discriminator(p), y, in_D, &output);
    *in_D.by_output = label / (1 + ss_exp(label * output));
    backward(discriminator(p), y, in_D);
}

SS_INLINE void put_real_term(const ss_params *p, const ss_lanes *y, ss_lanes *point, ss_sink *out)
{
    ss_lanes units[2][p->hidden], by_output;
    const evaluation real = {point, units[0], &by_output, units[1]};
    discriminate(p, y, real, 1);
    put_network(discriminator(p), real, NULL, SS_Y, out);
}

/* The term of latent vector k, and with it that of a real point, unless that is NULL. */
SS_INLINE void put_generated_term(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                                  ss_lanes k, ss_lanes *real_point, ss_sink *out)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.VLASize): a row has at least one column */
    ss_lanes u[p->latent], point[p->dim], by_point[p->dim], units[6][p->hidden], by_output[2];
    const evaluation in_G = {u, units[0], by_point, units[1]},
                     fake = {point, units[2], &by_output[0], units[3]},
                     real = {real_point, units[4], &by_output[1], units[5]};
    latent_vector(p, k, u);
    forward(generator(p), x, in_G, point);
    if (real_point)
        discriminate(p, y, real, 1);
    discriminate(p, y, fake, -1);
    by_inputs(discriminator(p), y, fake, by_point);
    put_network(discriminator(p), fake, real_point ? &real : NULL, SS_Y, out);
    backward(generator(p), x, in_G);
    put_network(generator(p), in_G, NULL, SS_X, out);
}

/* All the loops of kernels.h share this. In the plane, the short inner loops unroll. */
static __attribute__((noinline)) void put_terms(const ss_params *p, const ss_lanes *x,
                                                const ss_lanes *y, ss_lanes k, ss_lanes *real_point,
                                                ss_sink *out)
{
    const ss_params plane = {p->hidden, .latent = 2, .dim = 2, .lattice_ratio = p->lattice_ratio};
    ss_sink local = *out;
    if (p->dim != 2 || p->latent != 2)
        put_generated_term(p, x, y, k, real_point, &local);
    else if (real_point)
        put_generated_term(&plane, x, y, k, real_point, &local);
    else
        put_generated_term(&plane, x, y, k, NULL, &local);
    *out = local;
}

/* The next two add a term's gradient to `sum`, negated in y. */
static __attribute__((noinline)) void add_real_term(const ss_params *p, const ss_lanes *y,
                                                    ss_lanes *point, ss_lanes weight, ss_lanes *sum)
{
    ss_sink sink = ss_adding_sink(sum, weight_count(generator(p)), weight);
    put_real_term(p, y, point, &sink);
}

static void add_generated_term(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                               ss_lanes *sum)
{
    ss_sink sink = ss_adding_sink(sum, weight_count(generator(p)), ss_all(1.0 / POOL));
    for (int k = 0; k < POOL; k++)
        put_terms(p, x, y, ss_all((double)k), NULL, &sink);
}

static __attribute__((noinline)) void put_exact_gradient(const ss_params *p, const ss_lanes *x,
                                                         const ss_lanes *y, ss_lanes *point,
                                                         ss_sink *out)
{
    const int x_size = weight_count(generator(p)), y_size = weight_count(discriminator(p));
    ss_lanes sum[x_size + y_size];
    memset(sum, 0, sizeof sum);
    add_real_term(p, y, point, ss_all(1.0), sum);
    add_generated_term(p, x, y, sum);
    for (int j = 0; j < x_size; j++)
        ss_put_x(out, j, sum[j]);
    for (int j = 0; j < y_size; j++)
        ss_put_y(out, j, -sum[x_size + j]);
}

static void gradient(const ss_params *p, const ss_lanes *x, const ss_lanes *y, ss_row z,
                     ss_sink *out)
{
    ss_lanes point[z.dim];
    read_row(z, point);
    if (ss_has_noise(z))
        put_terms(p, x, y, ss_round(ss_row_uniform(z, 0) * (double)POOL - 0.5), point, out);
    else
        put_exact_gradient(p, x, y, point, out);
}

/* All rows share the generated term, so a full batch takes it only once. */
#define SS_OWN_BATCH_KERNELS

static void ss_batch_values(const ss_params *p, const ss_lanes *x, const ss_lanes *y,
                            const ss_batch *batch, int first, int count, ss_lanes *values)
{
    const ss_lanes shared = generated_term(p, x, y);
    for (int i = 0; i < count; i++) {
        const double *row = ss_batch_row(batch, first + i);
        values[i] = real_term(p, y, (ss_row){p->dim, 1, .source = &row}) + shared;
    }
}

static void ss_batch_gradient(const ss_params *p, const ss_lanes *at, int x_size,
                              const ss_batch *batch, ss_lanes *scratch, ss_lanes *out)
{
    for (int i = 0; i < batch->count; i++) {
        const double *row = ss_batch_row(batch, i);
        read_row((ss_row){p->dim, 1, .source = &row}, scratch);
        add_real_term(p, at + x_size, scratch, ss_batch_weight(batch, i), out);
    }
    add_generated_term(p, at, at + x_size, out);
}

#include <saddlesweep/kernels.h>

/* G of the whole pool, with a vector of it in each lane: `dim` coordinates, then the next lanes'.
 */
static void generate_pool(const ss_params *p, const double *x, ss_lanes *points)
{
    const int size = weight_count(generator(p));
    ss_lanes weights[size], k;
    for (int j = 0; j < size; j++)
        weights[j] = ss_all(x[j]);
    for (int lane = 0; lane < SS_WIDTH; lane++)
        k[lane] = lane;
    for (int first = 0; first < POOL; first += SS_WIDTH, points += p->dim)
        generate(p, weights, k + (double)first, points);
}

typedef struct {
    double precision, recall;
} coverage;

static coverage coverage_of(const ss_params *p, const double *x, const ss_rows *rows,
                            const double *weight)
{
    enum { GROUPS = POOL / SS_WIDTH };
    ss_lanes points[GROUPS * p->dim];
    ss_mask near_a_row[GROUPS] = {{0}};
    double found = 0, all = 0, precise = 0;
    generate_pool(p, x, points);
    for (int i = 0; i < rows->count; i++) {
        const double *row = ss_dense_row(rows, i);
        ss_mask near_this_row = {0};
        for (int g = 0; g < GROUPS && weight[i] > 0; g++) {
            const ss_lanes *point = points + (long)g * p->dim;
            ss_lanes squares = {0};
            for (int j = 0; j < p->dim; j++)
                squares = ss_fma(point[j] - row[j], point[j] - row[j], squares);
            ss_mask near = squares <= p->near * p->near;
            near_a_row[g] |= near;
            near_this_row |= near;
        }
        found += ss_any(near_this_row) ? weight[i] : 0;
        all += weight[i]; /* 1, but for rounding */
    }
    for (int k = 0; k < POOL; k++)
        precise += near_a_row[k / SS_WIDTH][k % SS_WIDTH] != 0;
    return (coverage){precise / POOL, found / all};
}

static double precision(const ss_params *p, const double *x, const double *y, const ss_rows *rows,
                        const double *weight)
{
    (void)y;
    return coverage_of(p, x, rows, weight).precision;
}

static double recall(const ss_params *p, const double *x, const double *y, const ss_rows *rows,
                     const double *weight)
{
    (void)y;
    return coverage_of(p, x, rows, weight).recall;
}

static const ss_measure measures[] = {
    {"precision", "share of the generated points that are near a row", precision, .is_score = true},
    {"recall", "share of the rows that are near a generated point", recall, .is_score = true},
    {0},
};

static int features(const ss_params *p)
{
    (void)p;
    return 2;
}

static void sample(const ss_params *p, int dim, ss_random *random, double *z)
{
    const double turn = 6.28318530717958647692;
    double angle = turn * floor(ss_uniform(random) * p->modes) / p->modes;
    ss_normals(random, z, dim);
    z[0] = cos(angle) + p->deviation * z[0];
    z[1] = sin(angle) + p->deviation * z[1];
}

/* Normal weights, with these deviations in the two layers. The output biases stay 0. */
static void draw_weights(network net, double first, double second, ss_random *random,
                         double *weights)
{
    ss_normals(random, weights, unit_start(net, net.hidden));
    for (int j = 0; j < unit_start(net, net.hidden); j++)
        weights[j] *= j % unit_start(net, 1) <= net.inputs ? first : second;
}

/* With one hidden layer, units must start steep to tell modes apart. */
static void random_start(const ss_params *p, int dim, ss_random *random, double *x, double *y)
{
    draw_weights(generator(p), 3 / sqrt(p->latent), sqrt(0.5 / dim / p->hidden), random, x);
    draw_weights(discriminator(p), 2, 0.3 / sqrt(p->hidden), random, y);
}

/* From the chain rule, with |tanh|, |tanh'| and |tanh''| at most 1. They hold on the whole balls,
 * and so are far above what a run meets. */
static void bound(const ss_params *p, double largest_row, ss_constants *c)
{
    double r = p->radius, units = sqrt(p->hidden + 1.0), output = r * units;
    double into_G = sqrt(3.0 * p->latent + 1), into_D = hypot(fmax(largest_row, output), 1);
    double G_slope = units + r * into_G, G_curvature = (2 + r * into_G) * into_G;
    double by_x = r * r * G_slope, by_y = units + r * into_D, inner_slope = into_D + r * G_slope;
    double D_curvature =
        2 * inner_slope + r * (inner_slope * inner_slope + 2 * G_slope + r * G_curvature);
    c->beta = 2 * ((by_x * by_x + by_y * by_y) / 4 + D_curvature);
    c->mu_x = c->mu_y = -c->beta;
    c->L = fmax(by_x, 2 * by_y);
    c->M = 2 * (output + log(2));
    c->f_min = -c->M;
}

/* The distance from row i to the nearest of a pool's worth of other rows. */
static double distance_to_others(const ss_rows *rows, long i)
{
    const long others = rows->count - 1 < POOL ? rows->count - 1 : POOL;
    const double *row = ss_dense_row(rows, i);
    double least = others > 0 ? INFINITY : 0;
    for (long k = 0; k < others; k++) {
        const double *other =
            ss_dense_row(rows, (i + 1 + k * (rows->count - 1) / others) % rows->count);
        double squares = 0;
        for (int j = 0; j < rows->dim; j++)
            squares += (row[j] - other[j]) * (row[j] - other[j]);
        least = fmin(least, squares);
    }
    return sqrt(least);
}

/* How near a perfect generator would come to most rows, which depends much on their dimension. */
static double usual_nearness(const ss_rows *rows)
{
    enum { PROBES = 64 };
    double sum = 0;
    for (long k = 0; k < PROBES; k++)
        sum += distance_to_others(rows, k * rows->count / PROBES);
    return 2 * sum / PROBES;
}

static const char *setup(ss_params *p, ss_shape *shape)
{
    p->dim = shape->dim;
    if (p->dim > MOST_INPUTS)
        return "gan takes at most 1,024 columns";
    if (weight_count(generator(p)) + weight_count(discriminator(p)) > MOST_WEIGHTS)
        return "G and D may have at most 65,536 weights together; lower `hidden`";
    ss_idle_if(&shape->idle, shape->is_on_a_file, "modes", "the rows come from `data`");
    ss_idle_if(&shape->idle, shape->is_on_a_file, "deviation", "the rows come from `data`");
    if (isnan(p->near))
        p->near = usual_nearness(shape->rows);
    double root = 2;
    for (int i = 0; i < 64; i++)
        root = pow(root + 1, 1.0 / (p->latent + 1));
    p->lattice_ratio = 1 / root;
    shape->x[0] = (ss_part){weight_count(generator(p)), SS_BALL, .radius = p->radius};
    shape->y[0] = (ss_part){weight_count(discriminator(p)), SS_BALL, .radius = p->radius};
    shape->uniforms = 1;
    bound(p, shape->rows->largest_norm, &shape->constants);
    return NULL;
}

const ss_problem SS_EXPORT = {
    SS_KERNELS,
    .name = "gan",
    .help = "log sigmoid(D(z)) + E log(1 - sigmoid(D(G(u)))), with one hidden layer in G and in D",
    .keys = keys,
    .defaults = defaults,
    .auto_scale = true,
    .setup = setup,
    .data = SS_RAW_ROWS,
    .features = features,
    .sample = sample,
    .random_start = random_start,
    .measures = measures,
    .reads_before_puts = true,
};
