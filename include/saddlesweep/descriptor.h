/* What a problem or an algorithm tells the core about itself. Nothing here depends on the CPU path.
 * Plug-ins include problem.h or algorithm.h, which include this. */
#ifndef SADDLESWEEP_DESCRIPTOR_H
#define SADDLESWEEP_DESCRIPTOR_H

#include "key.h"
#include "random.h"
#include "rows.h"

#include <stdbool.h>

typedef enum { SS_X, SS_Y, SS_SIDES } ss_side;

typedef enum { SS_ALL_SPACE, SS_BALL, SS_BOX, SS_SIMPLEX } ss_set;

enum { SS_DIM = -1, SS_MAX_PARTS = 8 };

/* Consecutive coordinates of x or y, and the set that they stay in. */
typedef struct {
    int size; /* SS_DIM for one coordinate per feature; 0 ends the list */
    ss_set set;
    double radius;    /* of a ball around 0 */
    double low, high; /* of a box */
    bool auxiliary;   /* One number of x, in a box. The primal measures take the least over it. */
} ss_part;

/* Bounds that hold for every z and all feasible points. NaN, the default, means unknown. */
typedef struct {
    double mu_x;   /* f - mu_x/2 |x|^2 is convex in x; negative if f is only weakly convex */
    double mu_y;   /* f + mu_y/2 |y|^2 is concave in y */
    double mu;     /* what `mu` means in a formula; by default the smaller of those two */
    double beta;   /* the gradient's Lipschitz constant */
    double L;      /* bounds the norms of the gradients in x and in y */
    double M;      /* bounds |f| */
    double f_min;  /* bounds f from below */
    double pl;     /* the constant of the two-sided Polyak-Lojasiewicz condition */
    double z_norm; /* for unbounded data, the |z - E z| up to which L and M hold */
} ss_constants;

/* How far the functions of kinks.h are rounded off. Only the core sets or reads it. */
typedef struct {
    double width;
} ss_smoothing;

/* Keys that change nothing, given the others. A sweep that sets one to no effect is refused. */
typedef struct {
    int count;
    struct {
        const char *key, *reason;
    } items[8];
} ss_idle_keys;

/* The reason follows "since". */
static inline void ss_idle_if(ss_idle_keys *idle, bool is_idle, const char *key, const char *reason)
{
    if (is_idle && idle->count < (int)(sizeof idle->items / sizeof *idle->items)) {
        idle->items[idle->count].key = key;
        idle->items[idle->count++].reason = reason;
    }
}

/* The problem at one choice of its keys. */
typedef struct {
    /* Given by the core. */
    int n;
    int dim;
    const ss_rows *rows; /* the population, or draws from it; NULL for SS_EXACT_MEAN */
    bool is_on_a_file;

    /* Filled in by the problem's `setup`. */
    ss_part x[SS_MAX_PARTS], y[SS_MAX_PARTS];
    ss_constants constants;
    bool has_saddle;       /* although f is not convex-concave */
    int uniforms, normals; /* random numbers that `gradient` takes with each row of a minibatch */
    bool isotropic;    /* It starts as the problem's promise. Clear it where the keys break that. */
    double smoothness; /* what `beta` means in a formula where f has kinks; 0 for an estimate */
    ss_smoothing *smoothing; /* within the parameters, if f has its kinks from kinks.h */

    int rows_at_once; /* the largest batch that its kernel `batch_step` takes; 0 if it has none */
    ss_idle_keys idle;
    bool has_no_kinks; /* although beta is not known */

    /* For `check` to print where those constants are NaN; or NULL. */
    const char *why_no_mu[SS_SIDES], *why_no_beta;
} ss_shape;

typedef enum {
    SS_LABELLED_ROWS, /* z is features and a label, from a file, `sample` or the synthetic set */
    SS_RAW_ROWS,      /* z is the `columns` of a file, or comes from `sample` */
    SS_EXACT_MEAN     /* z comes from `sample` itself, and f is affine in z; needs a key `dim` */
} ss_data_kind;

/* What the label of SS_LABELLED_ROWS is: +1 or -1, a real number that is never scaled, or a class
 * from 1 to ss_rows.classes. */
typedef enum { SS_SIGNS, SS_TARGETS, SS_CLASSES } ss_label_kind;

/* A measure of the problem's own, stored as NAME, empirical_NAME, unseen_NAME and test_NAME. The
 * weights sum to 1, and pick out the population, the sample, the other rows or the test rows. */
typedef struct {
    const char *name, *help;
    double (*compute)(const ss_params *p, const double *x, const double *y, const ss_rows *rows,
                      const double *weight);
    bool is_score; /* It lies from 0 to 1, and higher is better. */

    /* Where rows have groups, a measure whose name ends in `accuracy` is also stored for the worst
     * of them, as worst_group_NAME. This makes that its only use. */
    bool only_by_group;
    /* Optional. A result file refuses another definition under the same name. */
    const char *definition;

    /* In place of `compute`, for a mean over the rows. It takes several units at once. */
    const struct ss_row_measure *by_row;
} ss_measure;

typedef struct ss_memory ss_memory;

/* A function that a closed form optimizes: the mean of f over some data, with
 * ridge/2 (|x|^2 - |y|^2) added. */
typedef struct {
    int dim;
    double ridge;

    /* For SS_EXACT_MEAN, the mean of z. For a problem that `is_quadratic`, the Hessian in (x, y)
     * row by row and then the gradient at 0, without the ridge. Otherwise NULL. */
    const double *moments;

    void **memo;       /* NULL at first; free for what depends on nothing but the above */
    ss_memory *memory; /* for ss_allocate; lasts as long as the memo */
} ss_objective;

/* Closed forms, all optional. Each returns false where it does not apply. Of several solutions it
 * gives the one of least norm. */
typedef struct {
    /* The best x, or y, given the gradient in that variable at 0. That gradient is all they learn
     * of the other variable, which lets them serve the averaged functions of the weak measures. */
    bool (*best_x)(const ss_params *p, const ss_objective *objective, const double *slope,
                   double *x);
    bool (*best_y)(const ss_params *p, const ss_objective *objective, const double *slope,
                   double *y);
    /* The x of least sup over y, and the y that makes a saddle point with it if there is one. */
    bool (*saddle)(const ss_params *p, const ss_objective *objective, double *x, double *y);
} ss_closed_forms;

/* Where the default steps and iterations come from: the theory's schedules, or short trial runs. */
typedef enum { SS_THEORY_STEPS, SS_PILOT_STEPS_UNDER_AUTO_SCALE, SS_PILOT_STEPS } ss_default_steps;

typedef struct ss_inner ss_inner;
typedef struct ss_inner_result ss_inner_result;

typedef struct ss_problem {
    const char *name, *help;
    const ss_key *keys;
    size_t params_size;
    const struct ss_kernels *kernels;

    /* Returns NULL, or why these keys are refused. */
    const char *(*setup)(ss_params *p, ss_shape *shape);

    /* All that follows is optional. */
    ss_data_kind data;
    void (*sample)(const ss_params *p, int dim, ss_random *random, double *z);
    void (*start)(const ss_params *p, int dim, double *x, double *y);
    const ss_measure *measures; /* ends with {0} */
    ss_closed_forms closed;

    /* Needed for SS_EXACT_MEAN. With c and c' the coefficients of z in f at two points (x followed
     * by y), they give E z, the variance of c z, and the sup over z of |(c - c')(z - E z)|. */
    void (*mean)(const ss_params *p, double *z);
    double (*variance)(const ss_params *p, const double *point);
    double (*largest_swing)(const ss_params *p, const double *point, const double *other);

    const ss_default *defaults;
    bool auto_scale;        /* On a data file, `scale` is by default `auto`. */
    bool takes_intercept;   /* It has the key `intercept`. */
    bool takes_groups;      /* f reads a row's group, which follows its label. */
    bool takes_sparse_rows; /* It never reads `values` of rows that have `start`. */

    /* Promises that make runs faster. `saddlesweep check` tests them. */
    bool reads_before_puts; /* `gradient` never reads a coordinate after putting its component */
    bool is_quadratic;      /* in (x, y), for every z */
    /* f is unchanged when the features, but for an intercept, and all SS_DIM parts are rotated
     * alike. */
    bool isotropic;

    /* In place of `start`, for one that differs from seed to seed. */
    void (*random_start)(const ss_params *p, int dim, ss_random *random, double *x, double *y);

    /* The number of features of a synthetic row, where that is not the key `dim`. */
    int (*features)(const ss_params *p);

    /* In place of `sample` and of data files, for rows that are not independent draws. It writes
     * them all, over zeros. */
    void (*populate)(const ss_params *p, int count, ss_random *random, ss_memory *memory,
                     double *rows);

    /* A solver of its own, for a finite population. It starts from `point`. See inner.h. */
    ss_inner_result (*solve)(const ss_params *p, const ss_inner *task, double *point);

    /* For SS_EXACT_MEAN: the z farthest from a given one, which `worst_stability` then tries. */
    void (*farthest)(const ss_params *p, int dim, const double *z, double *out);

    ss_label_kind labels;

    /* On fresh draws `setup` sees as many as a population value is taken on, and not 4,096. */
    bool takes_means;

    ss_default_steps default_steps;

    /* Called once the keys are filled in, before all else. Returns NULL, or why they are refused.
     */
    const char *(*prepare)(const struct ss_problem *self, ss_params *p);

    /* For a gradient that holds part of f fixed: f with coordinate j moved by each distance, and
     * that part as it is at the point. `check` takes its differences of these. */
    void (*held_values)(const ss_params *p, const double *point, const double *z, int j,
                        const double *distances, int count, double *values);
} ss_problem;

typedef enum { SS_OUTPUT_AVERAGE, SS_OUTPUT_LAST, SS_OUTPUT_MIDPOINT } ss_output;

typedef struct ss_run ss_run;

typedef struct {
    const char *name, *help;
    const ss_key *keys;
    size_t params_size;
    void (*update)(ss_run *run);

    int vectors; /* that it keeps besides the iterate; they start at 0 and are checkpointed */

    /* Defaults of the keys that every iterative algorithm takes, where they are not `gda`'s. */
    const char *step, *iterations, *batch, *output;

    /* All that follows is optional. */
    void (*finish)(ss_run *run); /* turns the iterate into the output of `output: last` */
    bool direct;                 /* one update that solves the problem; it has no step */
    bool implicit;               /* calls ss_move_implicitly, so a step may be too long for it */
    bool has_midpoint;           /* takes `output: midpoint` */

    /* Promises that make runs faster. */
    bool autonomous; /* every update after the first is the same function of the state and step */
    bool isotropic;  /* it treats all directions alike, as Adam does not */

    /* Returns NULL, or why these keys are refused on this problem. */
    const char *(*setup)(ss_params *p, const ss_shape *shape);

    bool entropic; /* Its steps multiply a part on a simplex by exp(-h P), and normalize it. */

    /* What the update calls. The core must know this before the run. */
    bool extrapolates; /* ss_extrapolate; it then takes `midpoint_step` and `same_batch` */
    bool responds;     /* ss_respond; it then takes no `clip` or `sigma` */
    bool takes_rows;   /* ss_row_gradient */
    bool is_random; /* ss_draw_uniform and its kin; only needed beside a promise, which it voids */

    /* Two more promises. The update touches no vector but the iterate, and that only by ss_average,
     * ss_move, ss_move_side and ss_respond. */
    bool moves_in_place;
    /* It treats all coordinates alike, and leaves at 0 one whose gradient is always 0. */
    bool coordinatewise;

    int numbers; /* that it keeps for each lane, as it does its vectors */

    /* The update is ss_average_and_move and nothing else, which implies all the other promises. */
    bool is_descent_ascent;

    bool takes_no_step_in_y; /* so that a `step_y` is refused */

    /* Beside `autonomous`: once the iterate rests, nothing in its vectors or numbers can move it
     * again, as a counter could. Without this a run stops only when all of them rest to the bit. */
    bool stays_at_rest;
} ss_algorithm;

#endif
