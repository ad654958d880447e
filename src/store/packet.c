#include "store/packet.h"

#include <stdio.h>
#include <string.h>

/* After the header come the seeds, the statuses, padding and the values. */
static size_t values_offset(int count)
{
    size_t used = sizeof(ss_packet) + count * (sizeof(int32_t) + sizeof(int8_t));
    return (used + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

const int32_t *ss_packet_seeds(const ss_packet *packet)
{
    return (const int32_t *)(packet + 1);
}

const int8_t *ss_packet_statuses(const ss_packet *packet)
{
    return (const int8_t *)(ss_packet_seeds(packet) + packet->count);
}

const double *ss_packet_values(const ss_packet *packet)
{
    return (const double *)((const char *)packet + values_offset(packet->count));
}

static ss_packet *new_packet(ss_unit_set units, size_t numbers_per_unit, const char *reason,
                             ss_arena *arena)
{
    size_t bytes = values_offset(units.count) + units.count * numbers_per_unit * sizeof(double);
    ss_packet *packet = ss_arena_alloc(arena, bytes, 1);
    *packet =
        (ss_packet){.bytes = bytes, .cell = units.cell, .count = units.count, .cpu = ss_cpu()};
    snprintf(packet->reason, sizeof packet->reason, "%s", reason ? reason : "");
    memcpy(packet + 1, units.seeds, units.count * sizeof *units.seeds);
    return packet;
}

const ss_packet *ss_packet_of_failure(ss_unit_set units, const char *reason, ss_arena *arena)
{
    ss_packet *packet = new_packet(units, 0, reason, arena);
    memset((int8_t *)ss_packet_statuses(packet), SS_FAILED, units.count);
    return packet;
}

const ss_packet *ss_packet_of(ss_unit_set units, const ss_cell *cell, const ss_bundle *bundle,
                              ss_variables variables, ss_arena *arena)
{
    int count = 0;
    size_t numbers = 0;
    while (count < variables.count && variables.items[count].extent != SS_PER_CELL)
        numbers += ss_extent_length(cell, variables.items[count++].extent);

    ss_packet *packet = new_packet(units, numbers, ss_bundle_failure(bundle), arena);
    int8_t *statuses = (int8_t *)ss_packet_statuses(packet);
    for (int unit = 0; unit < units.count; unit++)
        statuses[unit] = (int8_t)ss_bundle_status(bundle, unit);
    double *next = (double *)ss_packet_values(packet);
    for (const ss_variable *variable = variables.items; count-- > 0; variable++) {
        int length = packet->lengths[variable->extent] = ss_extent_length(cell, variable->extent);
        for (int unit = 0; unit < units.count; unit++, next += length)
            ss_bundle_values(bundle, variable, unit, next);
    }
    return packet;
}
