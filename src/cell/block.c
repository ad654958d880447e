#include "cell/block.h"

#include "sample/fresh.h"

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
