#include "cell/instance.h"

#include "cell/cache.h"
#include "cell/curvature.h"
#include "cell/isotropy.h"
#include "cell/rows.h"
#include "cell/test_point.h"
#include "data/columns.h"
#include "domain/domain.h"
#include "sample/fresh.h"

#include <math.h>

static bool set_up(ss_instance *instance, ss_params *params, ss_error *error)
{
    ss_shape *shape = &instance->shape;
    ss_constants *c = &shape->constants;
    *c = (ss_constants){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    shape->isotropic = instance->problem->isotropic;
    shape->is_on_a_file = instance->data_path;
    const char *name = instance->problem->name, *fault = instance->problem->setup(params, shape);
    if (fault)
        return ss_refuse(error, "%s", fault);
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        fault = ss_parts_fault(side == SS_X ? shape->x : shape->y);
        if (fault)
            return ss_refuse(error, "the setup of %s gives %c %s", name, "xy"[side], fault);
    }
    if (shape->x[0].size == 0)
        return ss_refuse(error, "the setup of %s gives x no part", name);
    if (shape->y[0].size == 0)
        c->mu_y = INFINITY; /* With no y, every claim of concavity holds. */
    if (isnan(c->mu) && !isunordered(c->mu_x, c->mu_y))
        c->mu = fmin(c->mu_x, c->mu_y);

    ss_domain domain = ss_domain_of(shape, shape->dim);
    instance->x_size = domain.side[SS_X].size;
    instance->y_size = domain.side[SS_Y].size;
    instance->x_radius = domain.side[SS_X].radius;
    instance->y_radius = domain.side[SS_Y].radius;
    return true;
}

static void open_source(ss_instance *instance)
{
    const ss_shape *shape = &instance->shape;
    ss_population *population = instance->population;
    if (!shape->rows && !population->mean) {
        population->mean = SS_NEW(population->summary.memory.arena, double, shape->dim);
        instance->problem->mean(instance->params, population->mean);
    }
    instance->source = (ss_source){instance->problem,
                                   instance->params,
                                   shape->n,
                                   shape->dim,
                                   shape->rows ? shape->rows->width : shape->dim,
                                   shape->rows,
                                   population->mean,
                                   .sampler = instance->source.sampler,
                                   .distinct = instance->source.distinct,
                                   .test = instance->source.test};
}

ss_instance ss_plain_instance(const ss_instance *instance)
{
    ss_instance plain = *instance;
    plain.shortcuts = 0;
    plain.is_reducible = false;
    plain.compact = NULL;
    return plain;
}

ss_instance ss_narrowed_instance(const ss_instance *instance, ss_arena *arena)
{
    const ss_rows *rows =
        instance->shape.rows ? ss_narrowed_rows(instance->shape.rows, arena) : NULL;
    if (!rows)
        return *instance;
    ss_instance narrow = *instance;
    ss_params *params = ss_arena_copy(arena, instance->params, 1, instance->problem->params_size);
    narrow.params = params;
    narrow.compact = NULL;
    narrow.shape = (ss_shape){instance->shape.n, rows->dim, .rows = rows};
    narrow.population = SS_NEW(arena, ss_population, 1);
    narrow.population->summary.memory.arena = arena;
    ss_error ignored;
    if (!set_up(&narrow, params, &ignored))
        return *instance;
    open_source(&narrow);
    return narrow;
}

/* NaN if it is left to an estimate. */
static double declared_smoothness(const ss_shape *shape)
{
    const double beta = shape->constants.beta;
    return isnan(beta) && shape->smoothness > 0 ? shape->smoothness : beta;
}

static bool examine(const ss_instance *given, ss_population *population, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_instance instance = ss_narrowed_instance(given, &scratch);
    if (!ss_probe_puts(&instance, error))
        return false;
    if (isnan(declared_smoothness(&given->shape)))
        population->smoothness = ss_estimate_smoothness(&instance);
    population->works_in_subspaces = instance.shape.isotropic && ss_works_in_subspaces(&instance);
    population->examined = true;
    return true;
}

static bool join_population(ss_instance *instance, ss_cache *cache, ss_error *error)
{
    ss_population *population = instance->population = ss_cache_population(cache, instance);
    open_source(instance);
    if (!population->examined && !examine(instance, population, error))
        return false;
    instance->is_reducible =
        instance->shortcuts && instance->shape.isotropic && population->works_in_subspaces;
    const double beta = declared_smoothness(&instance->shape);
    instance->smoothness = isnan(beta) ? population->smoothness : beta;
    return true;
}

/* Where f is convex-concave, its sups and infs gain nothing from the empty columns either. A
 * problem's own solver is promised the population's rows, and test rows may use any column. */
static const ss_instance *compact_instance(const ss_instance *whole, ss_cache *cache,
                                           ss_arena *arena)
{
    const ss_shape *shape = &whole->shape;
    if (!ss_allows(whole, SS_EMPTY_COLUMNS) || !shape->rows || whole->source.sampler ||
        whole->source.test || !ss_ignores_directions(whole) || whole->problem->solve ||
        !ss_is_convex_concave(shape))
        return NULL;
    const ss_compact_rows table = ss_cache_compact_rows(cache, whole->dataset);
    if (!table.rows)
        return NULL;
    ss_instance *compact = ss_arena_copy(arena, whole, 1, sizeof *whole);
    compact->whole_dim = shape->dim;
    compact->old_column = table.old_column;
    compact->shape.rows = table.rows;
    compact->shape.dim = table.rows->dim;
    const ss_domain domain = ss_domain_of(shape, table.rows->dim);
    compact->x_size = domain.side[SS_X].size;
    compact->y_size = domain.side[SS_Y].size;
    compact->population = ss_cache_population(cache, compact);
    open_source(compact);
    return compact;
}

bool ss_instance_init(ss_instance *instance, const ss_cell_request *request, ss_cache *cache,
                      ss_arena *arena, const char **blamed, ss_error *error)
{
    const ss_problem *problem = request->problem;
    ss_key_table table;
    ss_problem_key_table(&table, problem, request->problem_values, arena);
    *instance = (ss_instance){
        .problem = problem, .shape.n = request->n, .shortcuts = request->recording.shortcuts};
    if (!ss_resolve_problem_keys(instance, &table, cache, blamed, error))
        return false;
    ss_params *params = ss_params_of(&table, problem->params_size, blamed, error);
    instance->params = params;
    const char *fault = params && problem->prepare ? problem->prepare(problem, params) : NULL;
    if (fault)
        return ss_refuse(error, "%s", fault);
    if (!params ||
        !ss_find_rows(instance, &table, request->recording.replays, cache, blamed, error) ||
        !set_up(instance, params, error))
        return false;
    for (int i = 0; request->recording.ignores_auxiliary && i < SS_MAX_PARTS; i++)
        instance->shape.x[i].auxiliary = false;
    if (!join_population(instance, cache, error))
        return false;
    instance->compact = compact_instance(instance, cache, arena);
    return true;
}

ss_instance ss_instance_on_table(const ss_instance *instance, const ss_rows *table)
{
    ss_instance copy = *instance;
    if (instance->source.sampler)
        copy.shape.rows = copy.source.rows = table;
    return copy;
}

ss_instance ss_instance_on_block(const ss_instance *instance, int32_t seed, ss_interrupt *interrupt)
{
    const ss_source *source = &instance->source;
    ss_seed_block *block = instance->last_block;
    const int number = seed / ss_block_seeds(source);
    if (block->drawn_for != instance->population || block->n != source->n ||
        block->number != number) {
        ss_arena_free(&block->arena);
        *block = (ss_seed_block){.n = source->n, .number = number};
        block->rows = ss_block_draw(source, seed, interrupt, &block->arena);
        block->population.summary.memory.arena = &block->arena;
        block->drawn_for = interrupt->stopped ? NULL : instance->population;
    }
    ss_instance on_block = ss_instance_on_table(instance, block->rows);
    on_block.population = &block->population;
    return on_block;
}
