/* Resolves the algorithm's half of a cell, and refuses what could not be run or would
 * mean nothing. */
#include "cell/method.h"

#include "cell/cache.h"
#include "cell/curvature.h"
#include "cell/keys.h"

#include <math.h>
#include <string.h>

enum { EARLY_UPDATES = 4 * SS_FORMULA_BLOCK };

static const char *const STEP_KEYS[SS_SIDES] = {"step", "step_y"};

/* An entry on its way to being a method. */
typedef struct {
    const ss_cell *cell;
    const ss_instance *instance;
    ss_method *method;
    ss_cache *cache;
    ss_pilot *pilot;
    ss_key_table table;
    ss_arena *arena;
    const char **blamed;
    ss_error *error;
} entry;

static bool uses_pilot(const ss_formula *formula)
{
    return formula &&
           (ss_formula_uses(formula, SS_SYMBOL_H_X) || ss_formula_uses(formula, SS_SYMBOL_H_Y));
}

static bool resolve_key(const entry *e, const char *key, double *number)
{
    const bool resolved =
        ss_scope_resolve(e->table.scope, ss_core_position(&e->table, key), e->error);
    *number = ss_key_value(&e->table, key)->number;
    return resolved;
}

/* Whether a key of the core is the sweep's to set, and not hidden by one of the algorithm's own. */
static bool is_open(const entry *e, const char *key)
{
    return ss_key_find(e->table.keys, key) >= e->table.own_count;
}

static bool count_updates(const entry *e, double *count)
{
    const double rounding = 1e-12; /* which must not turn 0.1 epochs of 30 rows into 4 updates */
    double batch;
    if (!ss_key_value(&e->table, "epochs")->formula)
        return resolve_key(e, "iterations", count);
    if (!resolve_key(e, "epochs", count) || !resolve_key(e, "batch", &batch))
        return false;
    *count = ceil((batch ? *count * e->instance->shape.n / batch : *count) * (1 - rounding));
    return true;
}

/* T follows from keys, and keys may use T. */
static bool find_symbol(void *context, ss_symbol symbol, const char *key, ss_error *error)
{
    const entry *e = context;
    if (symbol >= SS_SYMBOL_MU && symbol <= SS_SYMBOL_L)
        return ss_refuse(error, "%s uses %s, which %s does not declare", key,
                         symbol == SS_SYMBOL_L ? "L" : "mu", e->instance->problem->name);
    if (symbol != SS_SYMBOL_ITERATIONS)
        return true;
    double count;
    if (!count_updates(e, &count))
        return false;
    e->table.scope->symbols[symbol] = fmax(1, round(count));
    if (count <= 0x1p53)
        return true;
    e->table.scope->blamed = ss_key_value(&e->table, "epochs")->formula ? "epochs" : "iterations";
    return ss_refuse(
        error, "iterations is %.3g, past the limit of 2^53. Set max_n to leave out large n", count);
}

/* An implicit update is a strongly monotone problem if 1/step outweighs any weak convexity. */
static double longest_step(const entry *e, ss_side side)
{
    const double modulus = ss_modulus(&e->instance->shape, side) + e->method->regularization;
    const bool is_weakly_convex = modulus < 0 && isfinite(modulus);
    return e->method->algorithm->implicit && is_weakly_convex ? -1 / modulus : INFINITY;
}

bool ss_schedule_accepts(const ss_key *key, double value, int64_t t, ss_error *error)
{
    if (ss_key_accepts(key, value, error))
        return true;
    ss_error_prefix(error, "at t = %.0f, ", (double)t);
    return false;
}

/* Tries the first thousand updates, the last, and a spread between. The run checks every one. */
static bool check_schedule(const entry *e, const ss_key *key, const ss_formula *formula,
                           double longest)
{
    *e->blamed = key->name;
    if (uses_pilot(formula) && isnan(e->method->symbols[SS_SYMBOL_H_X]))
        return ss_refuse(e->error, "%s depends on h_x or h_y, which are only for step sizes",
                         key->name);
    const int64_t last = ss_formula_uses(formula, SS_SYMBOL_UPDATE) ? e->method->iterations : 1;
    double block[SS_FORMULA_BLOCK];
    for (int64_t t = 1;; t = t < EARLY_UPDATES ? t + 1 : t + t / 4) {
        t = t < last ? t : last;
        const bool in_block = t <= EARLY_UPDATES && last > 1;
        if (in_block && (t - 1) % SS_FORMULA_BLOCK == 0)
            ss_formula_block(formula, e->method->symbols, t, block);
        const double value = in_block ? block[(t - 1) % SS_FORMULA_BLOCK]
                                      : ss_formula_at(formula, e->method->symbols, (double)t);
        if (!ss_schedule_accepts(key, value, t, e->error))
            return false;
        if (value >= longest)
            return ss_refuse(e->error,
                             "%s is %g, but on this weakly convex problem the update of %s is "
                             "unique only for a step below %g",
                             key->name, value, e->method->algorithm->name, longest);
        if (t == last)
            return true;
    }
}

/* A result file knows a formula by its hash, so its spelling must not change what it does. */
static bool is_same_formula(const entry *e, const ss_formula *formula, const char *text)
{
    ss_error unused;
    const ss_formula *other = ss_formula_parse(text, e->arena, &unused);
    return other && ss_formula_hash(other) == ss_formula_hash(formula);
}

static void replace_usual_steps(const entry *e)
{
    ss_scope *scope = e->table.scope;
    const char *usual = ss_core_key(&e->table, "step")->fallback;
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        ss_value *value = &scope->values[ss_core_position(&e->table, STEP_KEYS[side])];
        if (!(scope->symbols[SS_SYMBOL_MU] > 0) && ss_formula_uses(value->formula, SS_SYMBOL_MU) &&
            is_same_formula(e, value->formula, usual))
            *value = (ss_value){SS_STEP_WITHOUT_MU, .number = NAN};
    }
}

static bool resolve_keys(entry *e)
{
    const ss_shape *shape = &e->instance->shape;
    ss_scope *scope = ss_key_table_open(&e->table, e->instance->keys);
    double *symbols = scope->symbols;
    symbols[SS_SYMBOL_N] = shape->n;
    symbols[SS_SYMBOL_DIM] = e->instance->dim;
    symbols[SS_SYMBOL_MU] = shape->constants.mu;
    symbols[SS_SYMBOL_BETA] = e->instance->smoothness;
    symbols[SS_SYMBOL_L] = shape->constants.L;
    *e->blamed = "epochs";
    if (ss_key_value(&e->table, "epochs")->text && ss_key_value(&e->table, "iterations")->text &&
        is_open(e, "iterations"))
        return ss_refuse(e->error, "epochs takes the place of iterations; give one of them");
    if (e->method->algorithm->direct)
        symbols[SS_SYMBOL_ITERATIONS] = 1;
    else
        replace_usual_steps(e);
    const bool resolved = ss_scope_resolve_all(scope, find_symbol, e, e->error) &&
                          (!isnan(symbols[SS_SYMBOL_ITERATIONS]) ||
                           find_symbol(e, SS_SYMBOL_ITERATIONS, NULL, e->error));
    *e->blamed = scope->blamed;
    if (!resolved)
        return false;
    e->method->keys = scope;
    e->method->iterations = (int64_t)symbols[SS_SYMBOL_ITERATIONS];
    e->method->regularization = ss_key_value(&e->table, "regularization")->number;
    memcpy(e->method->symbols, symbols, sizeof scope->symbols);
    e->method->symbols[SS_SYMBOL_UPDATE] = 1;
    return true;
}

static bool resolve_step(const entry *e, ss_side side, const ss_formula **formula,
                         const char **text)
{
    const ss_value *value = ss_key_value(&e->table, STEP_KEYS[side]);
    *formula = value->formula;
    *text = value->text;
    return check_schedule(e, ss_core_key(&e->table, STEP_KEYS[side]), *formula,
                          longest_step(e, side));
}

/* Writes the key's first value among `values`, and lists it if it has others. */
static bool resolve_schedule(const entry *e, const ss_key *key, const ss_formula *formula,
                             void *values)
{
    ss_method *method = e->method;
    if (!formula)
        return true;
    *(double *)((char *)values + key->offset) = ss_formula_value(formula, method->symbols);
    if (ss_formula_uses(formula, SS_SYMBOL_UPDATE))
        SS_APPEND(e->arena, method->schedules, method->schedule_count,
                  (ss_varying_key){*key, values != &method->first, formula});
    return check_schedule(e, key, formula, INFINITY);
}

static bool resolve_core_schedule(const entry *e, const char *name)
{
    return resolve_schedule(e, ss_core_key(&e->table, name), ss_key_value(&e->table, name)->formula,
                            &e->method->first);
}

static bool resolve_own_keys(const entry *e)
{
    const ss_algorithm *algorithm = e->method->algorithm;
    const ss_shape *shape = &e->instance->shape;
    ss_params *params = ss_params_of(&e->table, algorithm->params_size, e->blamed, e->error);
    e->method->params = params;
    if (!params)
        return false;
    for (int i = 0; i < e->table.own_count; i++)
        if (e->table.keys[i].type == SS_KEY_SCHEDULE &&
            !resolve_schedule(e, &e->table.keys[i], e->table.values[i].formula, params))
            return false;
    *e->blamed = NULL;
    const char *fault = algorithm->setup ? algorithm->setup(params, shape) : NULL;
    return !fault || ss_refuse(e->error, "%s", fault);
}

/* A result file from before there were agents has no value for their keys. */
static bool resolve_agents(const entry *e)
{
    ss_method *method = e->method;
    method->agents = (int)fmax(1, ss_key_value(&e->table, "agents")->number);
    method->local_steps = (int)fmax(1, ss_key_value(&e->table, "local_steps")->number);
    method->topology =
        ss_key_value(&e->table, "topology")->number == SS_RING ? SS_RING : SS_FULL_MESH;
    *e->blamed = "agents";
    if (method->agents > 1 && ss_has_inner_solve(method->algorithm))
        return ss_refuse(e->error, "%s has an inner solve, so it cannot run on several agents",
                         method->algorithm->name);
    return method->agents <= e->instance->shape.n ||
           ss_refuse(e->error, "%d agents need a row each, but n is %d. Set min_n to leave it out",
                     method->agents, e->instance->shape.n);
}

static bool run_pilot(const entry *e)
{
    bool is_needed = uses_pilot(ss_key_value(&e->table, "midpoint_step")->formula);
    for (ss_side side = SS_X; side <= SS_Y; side++)
        is_needed |= uses_pilot(ss_key_value(&e->table, STEP_KEYS[side])->formula);
    if (!is_needed)
        return true;
    double *known = ss_cache_pilot_steps(e->cache, e->cell), h[SS_SIDES];
    if (*known == 0) {
        if (!e->pilot(e->cell, h, e->error))
            return false;
        memcpy(known, h, sizeof h);
    }
    e->method->symbols[SS_SYMBOL_H_X] = known[SS_X];
    e->method->symbols[SS_SYMBOL_H_Y] = known[SS_Y];
    return true;
}

static void note_idle_keys(const entry *e)
{
    ss_method *method = e->method;
    const struct {
        const char *key;
        bool is_idle;
        const char *reason;
    } keys[] = {{"step_y", e->instance->y_size == 0, "the problem has no y"},
                {"step_y", method->algorithm->takes_no_step_in_y, "y is a best response"},
                {"sampling", method->batch == 0, "the batch is full"},
                {"same_batch", method->batch == 0, "the batch is full"},
                {"local_steps", method->agents == 1, "there is one agent"},
                {"topology", method->agents == 1, "there is one agent"}};
    for (int i = 0; i < SS_COUNT(keys); i++)
        ss_idle_if(&method->idle, keys[i].is_idle && is_open(e, keys[i].key), keys[i].key,
                   keys[i].reason);
}

static bool resolve_iterative(const entry *e)
{
    ss_method *method = e->method;
    method->output = (ss_output)ss_key_value(&e->table, "output")->number;
    method->batch = (int)ss_key_value(&e->table, "batch")->number;
    method->shuffle = ss_key_value(&e->table, "sampling")->number != 0;
    method->same_batch = ss_key_value(&e->table, "same_batch")->number == 1;
    method->clips = ss_key_value(&e->table, "clip")->formula;
    method->adds_noise =
        ss_key_value(&e->table, "sigma")->number != 0 && ss_key_value(&e->table, "sigma")->formula;
    return resolve_agents(e) && resolve_core_schedule(e, "clip") &&
           resolve_core_schedule(e, "sigma") && resolve_own_keys(e) && run_pilot(e) &&
           resolve_step(e, SS_X, &method->step, &method->step_text) &&
           resolve_step(e, SS_Y, &method->step_y, &method->step_y_text) &&
           resolve_core_schedule(e, "midpoint_step");
}

static bool resolve_direct(const entry *e)
{
    const ss_shape *shape = &e->instance->shape;
    double r = e->method->regularization,
           lacking = -fmin(shape->constants.mu_x, shape->constants.mu_y);
    e->method->output = SS_OUTPUT_LAST;
    *e->blamed = NULL;
    if (lacking > r && !(r == 0 && shape->has_saddle))
        return ss_refuse(e->error,
                         "%s needs a saddle point, and this problem need not have one: it is "
                         "convex-concave only with a regularization of %g or more",
                         e->method->algorithm->name, lacking);
    return resolve_own_keys(e);
}

bool ss_method_init(ss_cell *cell, const ss_cell_request *request, ss_cache *cache, ss_arena *arena,
                    const char **blamed, ss_error *error)
{
    entry e = {cell,           &cell->instance, &cell->method,    cache,
               request->pilot, .arena = arena,  .blamed = blamed, .error = error};
    const ss_algorithm *algorithm = request->algorithm;
    ss_algorithm_key_table(&e.table, algorithm, request->algorithm_values, arena);
    cell->method = (ss_method){.algorithm = algorithm, .agents = 1};
    if (!resolve_keys(&e) || !(algorithm->direct ? resolve_direct(&e) : resolve_iterative(&e)))
        return false;
    note_idle_keys(&e);
    return true;
}
