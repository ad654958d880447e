#include "solve/lanes/row_cache.h"

enum { CHUNK = 512 };

ss_row_cache ss_row_cache_new(const ss_instance *instance, struct ss_row_measure kernel,
                              const ss_lanes *point, int rows, ss_interrupt *interrupt,
                              ss_arena *arena)
{
    return (ss_row_cache){instance,
                          kernel,
                          point,
                          interrupt,
                          SS_NEW(arena, ss_lanes, rows),
                          SS_NEW(arena, bool, rows)};
}

static void take(ss_row_cache *cache, const ss_batch *missing)
{
    const ss_instance *instance = cache->instance;
    ss_lanes values[CHUNK];
    if (!ss_may_continue(cache->interrupt, (double)missing->count * instance->x_size))
        return;
    cache->kernel.values(instance->params, cache->point, cache->point + instance->x_size, missing,
                         0, missing->count, values);
    for (int i = 0; i < missing->count; i++) {
        cache->value[missing->id[i]] = values[i];
        cache->is_known[missing->id[i]] = true;
    }
}

void ss_row_cache_fill(ss_row_cache *cache, const ss_batch *batch)
{
    int32_t id[CHUNK];
    ss_batch missing = {batch->rows, .id = id};
    for (int i = 0; i < batch->count; i++) {
        id[missing.count] = (int32_t)ss_batch_id(batch, i);
        missing.count += !cache->is_known[id[missing.count]];
        if (missing.count == CHUNK || (missing.count > 0 && i == batch->count - 1)) {
            take(cache, &missing);
            missing.count = 0;
        }
    }
}
