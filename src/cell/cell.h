/* A cell is one algorithm entry on one problem at one n, with every key resolved. Its units differ
 * only in their seeds. */
#ifndef SS_CELL_CELL_H
#define SS_CELL_CELL_H

#include "base/scope.h"
#include "cell/shortcuts.h"
#include "data/dataset.h"
#include "sample/source.h"

#include <saddlesweep/descriptor.h>

/* All the keys of a problem or algorithm: its own, and those that the core adds. Those of the sweep
 * (name, plugin, label, min_n, max_n) are not among them. */
const ss_key *ss_problem_keys(const ss_problem *problem, ss_arena *arena);
const ss_key *ss_algorithm_keys(const ss_algorithm *algorithm, ss_arena *arena);

/* Keeps what cells share, such as data sets and inf R. A data file is loaded once, when the first
 * cell needs it, through `load`; NULL for ss_dataset_read. */
typedef struct ss_cache ss_cache;
typedef const ss_dataset *ss_data_loader(void *context, const ss_data_request *request,
                                         ss_arena *arena, ss_error *error);
ss_cache *ss_cache_new(ss_data_loader *load, void *context);
void ss_cache_free(ss_cache *cache);
double ss_cache_data_bytes(const ss_cache *cache);

/* What is recorded of each unit. */
typedef struct {
    int replays;
    int trace_points;
    bool trace_is_linear;
    bool keep_solutions;
    ss_shortcuts shortcuts;
    const char *measures;      /* one on each line; NULL for the default */
    const char *named;         /* those of them that a sweep has asked for by name; may be NULL */
    bool least_over_auxiliary; /* The primal measures take it, if a problem has such a variable. */
    bool ignores_auxiliary;    /* They do not, as the result file has them without. */
    bool has_sampling_errors;  /* Some cell is on fresh draws. */

    /* For completing stored units. */
    int first_replay;       /* The `replays` are those from this one on. */
    bool outputs_are_given; /* Nothing is run. */
} ss_recording;

/* Finds h_x and h_y for a cell that lacks only its steps. It takes runs, which are above this
 * layer. */
struct ss_cell;
typedef bool ss_pilot(const struct ss_cell *cell, double h[SS_SIDES], ss_error *error);

typedef struct {
    const ss_problem *problem;
    const ss_value *problem_values; /* one for each of ss_problem_keys, defaults filled in */
    const ss_algorithm *algorithm;
    const ss_value *algorithm_values; /* one for each of ss_algorithm_keys */
    int n;
    ss_recording recording;
    const struct ss_variables *variables;
    ss_pilot *pilot;
} ss_cell_request;

/* The problem's side of a cell. */
typedef struct ss_instance {
    const ss_problem *problem;
    ss_scope *keys; /* all resolved */
    const ss_params *params;
    ss_shape shape;
    const ss_dataset *dataset; /* NULL for SS_EXACT_MEAN */
    const char *data_path;     /* NULL unless the data set is a file */
    ss_source source;
    int dim; /* what `dim` means to the user: the features, unless the problem counts its own */
    int x_size, y_size;
    double x_radius, y_radius; /* the largest feasible norms; may be infinite */
    double smoothness;         /* beta, or an estimate where the problem declares none */
    ss_shortcuts shortcuts;
    bool is_reducible; /* It is isotropic, and gives the same in a subspace. */
    struct ss_population *population;
    struct ss_seed_block *last_block; /* for fresh draws; all instances of a cache share it */

    /* The same problem without the columns that no row uses, where that pays; otherwise NULL. That
     * one has the way back: the features of the whole, and the column there of each of its own. */
    const struct ss_instance *compact;
    int whole_dim;
    const int32_t *old_column;
} ss_instance;

/* The core's keys, besides the steps, that may change from update to update. 0 unless given. */
typedef struct {
    double midpoint_step, clip, sigma;
} ss_scheduled;

/* A key that does change. Its offset is in the algorithm's ss_params, or in ss_scheduled. */
typedef struct {
    ss_key key;
    bool is_own;
    const ss_formula *formula;
} ss_varying_key;

typedef enum { SS_FULL_MESH, SS_RING } ss_topology;

/* The algorithm's side. */
typedef struct {
    const ss_algorithm *algorithm;
    const ss_scope *keys;
    const ss_params *params;
    int64_t iterations;              /* 1 for a direct algorithm */
    const ss_formula *step, *step_y; /* NULL for a direct algorithm */
    const char *step_text, *step_y_text;
    double symbols[SS_SYMBOLS]; /* for those formulas; t is 1 */
    double regularization;
    int batch; /* 0 for the whole sample */
    bool shuffle;
    ss_output output;
    bool same_batch, clips, adds_noise;
    ss_scheduled first; /* at t = 1, as are `params` */
    ss_varying_key *schedules;
    int schedule_count;
    int agents, local_steps;
    ss_topology topology;
    ss_idle_keys idle;
} ss_method;

typedef struct ss_cell {
    ss_instance instance;
    ss_method method;
    ss_recording recording;
    const struct ss_variables *variables; /* what that makes the sweep record */
} ss_cell;

static inline bool ss_allows(const ss_instance *instance, ss_shortcut shortcut)
{
    return instance->shortcuts >> shortcut & 1;
}

static inline bool ss_has_inner_solve(const ss_algorithm *algorithm)
{
    return algorithm->direct || algorithm->implicit || algorithm->responds;
}

/* Random numbers void an algorithm's promises, so one that makes any must say that it draws them.
 */
static inline bool ss_may_draw(const ss_algorithm *a)
{
    return a->is_random || !(a->autonomous || a->isotropic || a->moves_in_place ||
                             a->coordinatewise || a->is_descent_ascent);
}

/* The runs that find h_x and h_y are of a few kinds, so that steps do not vary with n. */
typedef struct {
    int batch;
    bool decays; /* to 0, for the last point; otherwise the step is constant, for the average */
} ss_pilot_kind;

static inline ss_pilot_kind ss_pilot_kind_of(const ss_cell *cell)
{
    enum { LARGE = 16 };
    const ss_method *method = &cell->method;
    const int rows = method->batch ? method->batch : cell->instance.shape.n;
    return (ss_pilot_kind){rows < LARGE ? 1 : LARGE,
                           method->batch > 0 && method->output == SS_OUTPUT_LAST};
}

static inline bool ss_has_start(const ss_problem *problem)
{
    return problem->start || problem->random_start;
}

/* What such a problem gives for x and y, before it is projected. */
const double *ss_own_start(const ss_instance *instance, int32_t seed, int n, ss_arena *arena);

static inline bool ss_has_random_gradient(const ss_shape *shape)
{
    return shape->uniforms > 0 || shape->normals > 0;
}

/* Whether updates take random numbers besides the batch indices. */
static inline bool ss_is_noisy(const ss_cell *cell)
{
    return cell->method.adds_noise || cell->method.algorithm->is_random ||
           (cell->method.batch > 0 && ss_has_random_gradient(&cell->instance.shape));
}

/* Whether a run leaves at 0 the coordinates of the columns that its rows do not use. */
bool ss_spares_empty_columns(const ss_cell *cell);

/* The instance that the cell's outputs are measured on. */
const ss_instance *ss_measured_instance(const ss_cell *cell);

/* Of an iterative algorithm: whether neither step uses t, and whether no key does. */
static inline bool ss_has_constant_steps(const ss_method *method)
{
    return !ss_formula_uses(method->step, SS_SYMBOL_UPDATE) &&
           !ss_formula_uses(method->step_y, SS_SYMBOL_UPDATE);
}

static inline bool ss_has_constant_keys(const ss_method *method)
{
    return ss_has_constant_steps(method) && method->schedule_count == 0;
}

/* How often a run is measured: at least once, and at most T times, which are the last of the
 * trace's. */
static inline int ss_trace_points(const ss_cell *cell)
{
    const int64_t wanted = cell->recording.trace_points, most = cell->method.iterations;
    return (int)(wanted < 1 ? 1 : wanted < most ? wanted : most);
}

/* Whether a run looks at single rows, and not only at their mean. */
static inline bool ss_needs_rows(const ss_method *method)
{
    return method->batch > 0 || method->clips || method->algorithm->takes_rows ||
           method->agents > 1;
}

/* The key at fault when a cell is refused; `key` is NULL if it is no single one. */
typedef struct {
    bool in_algorithm;
    const char *key;
} ss_blame;

/* Makes every check that can be made before running. The cell lives in the arena, and points into
 * the cache and the request's values. */
bool ss_cell_init(ss_cell *cell, const ss_cell_request *request, ss_cache *cache, ss_arena *arena,
                  ss_blame *blame, ss_error *error);

#endif
