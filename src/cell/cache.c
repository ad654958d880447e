/* An entry is known by a hash of all that it depends on. The only addresses in that are those of
 * problems, algorithms and the cache's own entries, which last as long as it does. A cell's own
 * memory is reused by the next. */
#include "cell/cache.h"

#include "random/stream.h"

#include <search.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    uint64_t key;
    const ss_dataset *dataset;
    const ss_sampler *sampler;
    const ss_compact_rows *compact;
    ss_population population;
    double pilot_steps[SS_SIDES];
} cache_entry;

struct ss_cache {
    ss_arena arena;
    ss_data_loader *load;
    void *context;
    double data_bytes;
    ss_seed_block last_block;
    void *entries; /* a tree of tsearch */
};

ss_cache *ss_cache_new(ss_data_loader *load, void *context)
{
    ss_arena arena = {0};
    ss_cache *cache = SS_NEW(&arena, ss_cache, 1);
    cache->arena = arena;
    cache->load = load;
    cache->context = context;
    return cache;
}

void ss_cache_free(ss_cache *cache)
{
    if (!cache)
        return;
    ss_arena_free(&cache->last_block.arena);
    tdestroy(cache->entries, ss_leave_to_arena);
    ss_arena arena = cache->arena;
    ss_arena_free(&arena);
}

double ss_cache_data_bytes(const ss_cache *cache)
{
    return cache->data_bytes;
}

static int by_key(const void *a, const void *b)
{
    const uint64_t first = ((const cache_entry *)a)->key, second = ((const cache_entry *)b)->key;
    return (first > second) - (first < second);
}

static cache_entry *entry_of(ss_cache *cache, uint64_t key)
{
    cache_entry *const *found = tfind(&(cache_entry){.key = key}, &cache->entries, by_key);
    if (found)
        return *found;
    cache_entry *e = SS_NEW(&cache->arena, cache_entry, 1);
    e->key = key;
    tsearch(e, &cache->entries, by_key);
    return e;
}

static const ss_dataset *keep(ss_cache *cache, cache_entry *e, const ss_dataset *dataset)
{
    cache->data_bytes += dataset ? (double)ss_dataset_bytes(dataset) : 0;
    return e->dataset = dataset;
}

static uint64_t mix(uint64_t key, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, key);
}

static int pack_form(ss_row_form form)
{
    return form.labelled | form.intercept << 1 | form.grouped << 2 | form.may_be_sparse << 3 |
           (int)form.scale << 4 | (int)form.labels << 8 | form.classes << 12;
}

const ss_dataset *ss_cache_file(ss_cache *cache, const ss_data_request *request, ss_error *error)
{
    const char *texts[] = {request->path,  request->test_path, request->label,  request->positive,
                           request->group, request->ignore,    request->columns};
    const int choices[] = {pack_form(request->form), request->missing, request->spelling};
    uint64_t key = mix(0, choices, sizeof choices);
    for (int i = 0; i < SS_COUNT(texts); i++)
        key = mix(key, texts[i], texts[i] ? strlen(texts[i]) + 1 : 0);
    cache_entry *e = entry_of(cache, key);
    if (!e->dataset)
        keep(cache, e,
             cache->load ? cache->load(cache->context, request, &cache->arena, error)
                         : ss_dataset_read(request, &cache->arena, error));
    return e->dataset;
}

static const ss_sampler *draw_rows(ss_sampler given, int count, ss_random *random, double *values,
                                   ss_arena *arena)
{
    ss_sampler *sampler = ss_arena_copy(arena, &given, 1, sizeof given);
    const size_t width = given.dim + given.form.labelled;
    for (int i = 0; i < count; i++)
        ss_sampler_draw_plain(sampler, random, values + i * width);
    ss_sampler_fit(sampler, values, count, arena);
    return sampler;
}

ss_drawn_rows ss_cache_drawn_rows(ss_cache *cache, const ss_problem *problem,
                                  const ss_params *params, int count, int dim, ss_row_form form)
{
    const uintptr_t facts[] = {(uintptr_t)problem, count, dim, pack_form(form)};
    cache_entry *e =
        entry_of(cache, mix(mix(1, facts, sizeof facts), params,
                            problem->sample || problem->populate ? problem->params_size : 0));
    if (e->dataset)
        return (ss_drawn_rows){e->dataset, e->sampler};
    SS_SCRATCH(scratch);
    size_t width = dim + form.labelled;
    double *values = SS_NEW(&scratch, double, count *width);
    ss_random random;
    ss_random_start(&random, (ss_stream){.purpose = SS_FOR_POPULATION});
    if (problem->populate)
        problem->populate(params, count, &random, &(ss_memory){&scratch}, values);
    else
        e->sampler =
            draw_rows((ss_sampler){problem->sample,
                                   ss_arena_copy(&cache->arena, params, 1, problem->params_size),
                                   dim, .form = form},
                      count, &random, values, &cache->arena);
    keep(cache, e, ss_dataset_from_rows(values, count, dim, form, &cache->arena));
    return (ss_drawn_rows){e->dataset, e->sampler};
}

ss_seed_block *ss_cache_last_block(ss_cache *cache)
{
    return &cache->last_block;
}

ss_compact_rows ss_cache_compact_rows(ss_cache *cache, const ss_dataset *dataset)
{
    cache_entry *e = entry_of(cache, mix(3, &(uintptr_t){(uintptr_t)dataset}, sizeof(uintptr_t)));
    if (!e->compact) {
        const ss_rows rows = ss_dataset_rows(dataset);
        const ss_compact_rows compact = ss_without_empty_columns(&rows, &cache->arena);
        e->compact = ss_arena_copy(&cache->arena, &compact, 1, sizeof compact);
    }
    return *e->compact;
}

ss_population *ss_cache_population(ss_cache *cache, const ss_instance *instance)
{
    const uintptr_t facts[] = {(uintptr_t)instance->problem, (uintptr_t)instance->dataset,
                               instance->shortcuts, instance->shape.isotropic, instance->whole_dim};
    uint64_t key =
        mix(mix(2, facts, sizeof facts), instance->params, instance->problem->params_size);
    key = mix(key, instance->shape.x, sizeof instance->shape.x);
    key = mix(key, instance->shape.y, sizeof instance->shape.y);
    key = mix(key, &instance->shape.constants, sizeof instance->shape.constants);
    ss_population *population = &entry_of(cache, key)->population;
    population->summary.memory.arena = &cache->arena;
    return population;
}

double *ss_cache_pilot_steps(ss_cache *cache, const ss_cell *cell)
{
    const ss_method *method = &cell->method;
    const ss_pilot_kind kind = ss_pilot_kind_of(cell);
    const bool has_stand_in = ss_has_inner_solve(method->algorithm);
    const uintptr_t facts[] = {(uintptr_t)cell->instance.population, kind.batch, kind.decays,
                               has_stand_in ? 0 : (uintptr_t)method->algorithm};
    uint64_t key = mix(mix(4, facts, sizeof facts), method->params,
                       has_stand_in ? 0 : method->algorithm->params_size);
    for (int k = 0; k < method->schedule_count && !has_stand_in; k++)
        if (method->schedules[k].is_own) {
            const uint64_t schedule[] = {method->schedules[k].key.offset,
                                         ss_formula_hash(method->schedules[k].formula)};
            key = mix(key, schedule, sizeof schedule);
        }
    return entry_of(cache, key)->pilot_steps;
}
