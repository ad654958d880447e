/* A pack puts its samples in the plan's coordinates, and shares their rows among the agents. Each
 * agent has a driver of its own, and all that they know of each other is that their iterates are
 * mixed now and then. */
#include "run/lanes/engine.h"

#include "base/lanes/vectors.h"
#include "cell/instance.h"
#include "run/lanes/driver.h"
#include "run/shortcuts/lanes/subspace.h"
#include "sample/lanes/columns.h"

struct ss_pack {
    const ss_cell *cell;
    const ss_subspace *subspace; /* NULL in the problem's own coordinates */
    int lanes, size;             /* in use; of a point */
    int64_t t;
    ss_driver **agents;
    ss_lanes *scratch[2];
};

ss_pack *ss_pack_new(const ss_cell *given, const ss_plan *plan, const ss_trajectory *lanes,
                     int count, ss_interrupt *interrupt, ss_arena *arena)
{
    ss_cell *cell = ss_arena_copy(arena, given, 1, sizeof *cell);
    cell->instance = ss_instance_on_table(&cell->instance, lanes->sample->table);
    const int agents = cell->method.agents;
    ss_lane_samples samples;
    ss_lane_samples_init(&samples, &cell->instance.source, lanes, count, arena);
    ss_pack *pack = SS_NEW(arena, ss_pack, 1);
    pack->cell = cell;
    pack->subspace = ss_subspace_enter(&samples, plan, interrupt, arena);
    pack->lanes = count;
    pack->size = ss_domain_of(&cell->instance.shape, samples.dim).size;
    pack->agents = SS_NEW(arena, ss_driver *, agents);
    for (int a = 0; a < agents && !interrupt->stopped; a++) {
        const ss_lane_samples own = ss_share_of_samples(&samples, (ss_share){a, agents}, arena);
        pack->agents[a] = ss_driver_new(cell, plan, &own, interrupt, arena);
    }
    for (int i = 0; agents > 1 && i < SS_COUNT(pack->scratch); i++)
        pack->scratch[i] = SS_NEW(arena, ss_lanes, pack->size);
    return pack;
}

static void mix_with_all(const ss_pack *pack)
{
    const int agents = pack->cell->method.agents;
    ss_lanes *mean = pack->scratch[0];
    ss_clear(mean, pack->size);
    for (int a = 0; a < agents; a++)
        ss_add_scaled(mean, mean, ss_all(1.0 / agents), ss_driver_iterate(pack->agents[a]),
                      pack->size);
    for (int a = 0; a < agents; a++)
        ss_assign(ss_driver_iterate(pack->agents[a]), mean, pack->size);
}

static void mix_on_ring(const ss_pack *pack)
{
    const int agents = pack->cell->method.agents;
    ss_lanes *first = pack->scratch[0], *previous = pack->scratch[1]; /* as they were */
    ss_assign(first, ss_driver_iterate(pack->agents[0]), pack->size);
    ss_assign(previous, ss_driver_iterate(pack->agents[agents - 1]), pack->size);
    for (int a = 0; a < agents; a++) {
        ss_lanes *own = ss_driver_iterate(pack->agents[a]);
        const ss_lanes *next = a + 1 < agents ? ss_driver_iterate(pack->agents[a + 1]) : first;
        for (int j = 0; j < pack->size; j++) {
            const ss_lanes sum = previous[j] + own[j] + next[j];
            previous[j] = own[j];
            own[j] = sum * (1.0 / 3);
        }
    }
}

static bool advance(ss_pack *pack, int64_t end, int64_t until, ss_error *error)
{
    const ss_method *method = &pack->cell->method;
    if (method->agents == 1)
        return (pack->t = ss_driver_advance(*pack->agents, end, until, error)) >= 0;
    while (pack->t < end) {
        const int64_t mixing = pack->t - pack->t % method->local_steps + method->local_steps;
        pack->t = mixing < end ? mixing : end;
        for (int a = 0; a < method->agents; a++)
            if (ss_driver_advance(pack->agents[a], pack->t, pack->t, error) < 0)
                return false;
        if (pack->t == mixing)
            (method->topology == SS_RING ? mix_on_ring : mix_with_all)(pack);
    }
    return true;
}

/* Decaying iterates would reach subnormal numbers, on which some CPUs are a hundred times slower.
 * Returns the mode as it was. */
static unsigned set_float_mode(unsigned mode)
{
#ifdef __x86_64__
    unsigned before = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(mode);
    return before;
#else
    return mode;
#endif
}

int64_t ss_pack_advance(ss_pack *pack, int64_t until, int64_t most, ss_error *error)
{
    enum { FLUSH_SUBNORMALS = 0x9fc0 };
    const unsigned mode = set_float_mode(FLUSH_SUBNORMALS);
    const bool advanced =
        advance(pack, until - pack->t < most ? until : pack->t + most, until, error);
    set_float_mode(mode);
    return advanced ? pack->t : -1;
}

/* Gradients add up, and the share of updates that were projected is the agents' mean. The counts of
 * random numbers are the first agent's, which has the most rows. */
static const ss_lanes *mean_output(const ss_pack *pack, ss_run_totals totals[SS_WIDTH])
{
    const int agents = pack->cell->method.agents;
    const ss_lanes *first = ss_driver_read(*pack->agents, totals);
    if (agents == 1)
        return first;
    ss_lanes *sum = pack->scratch[0];
    ss_assign(sum, first, pack->size);
    for (int a = 1; a < agents; a++) {
        ss_run_totals own[SS_WIDTH];
        ss_add_scaled(sum, sum, ss_all(1.0), ss_driver_read(pack->agents[a], own), pack->size);
        for (int lane = 0; lane < SS_WIDTH; lane++) {
            totals[lane].gradients += own[lane].gradients;
            totals[lane].projected_updates += own[lane].projected_updates;
        }
    }
    for (int j = 0; j < pack->size; j++)
        sum[j] /= (double)agents;
    for (int lane = 0; lane < SS_WIDTH; lane++)
        totals[lane].projected_updates /= agents;
    return sum;
}

void ss_pack_read(ss_pack *pack, double *const *outputs, ss_run_totals *totals)
{
    ss_run_totals of_lane[SS_WIDTH];
    const ss_lanes *output = mean_output(pack, of_lane);
    for (int lane = 0; lane < pack->lanes; lane++) {
        if (pack->subspace)
            ss_subspace_leave(pack->subspace, &pack->cell->instance.shape, output, lane,
                              outputs[lane]);
        else
            ss_get_lane(outputs[lane], output, lane, pack->size);
        totals[lane] = of_lane[lane];
    }
}

size_t ss_pack_state_bytes(const ss_cell *cell, const ss_plan *plan)
{
    const int dim = plan->dim + (ss_takes(plan, SS_EMPTY_COLUMNS) ? SS_COLUMN_PADDING : 0);
    const size_t size = ss_domain_of(&cell->instance.shape, dim).size;
    return sizeof(int64_t) + cell->method.agents * ss_driver_state_bytes(cell, plan, size);
}

void ss_pack_transfer(ss_pack *pack, ss_transfer *transfer)
{
    ss_transfer_bytes(transfer, &pack->t, sizeof pack->t);
    for (int a = 0; a < pack->cell->method.agents; a++)
        ss_driver_transfer(pack->agents[a], transfer);
}
