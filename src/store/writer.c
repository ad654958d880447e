#include "store/writer.h"

#include "store/audit.h"
#include "store/ranks.h"
#include "sweep/union.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

struct ss_writer {
    ss_file *file;
    ss_grid_map map; /* from the wanted grid to the file's */
    int descriptor;  /* for syncing alone: H5Fflush is collective */
};

/* NULL on all ranks unless each can write by itself, which it tries on a byte that is always 0. */
static ss_file *open_together(const char *path, MPI_Comm ranks)
{
    hid_t properties = ss_h5_access();
    H5Pset_fapl_mpio(properties, ranks, MPI_INFO_NULL);
    hid_t id = H5Fopen(path, H5F_ACC_RDWR, properties);
    H5Pclose(properties);
    ss_error ignored;
    ss_file *file = ss_true_everywhere(ranks, id >= 0) ? ss_file_adopt(id, path, &ignored) : NULL;
    if (ss_true_everywhere(ranks, file && ss_h5_write(&file->reasons, 0, 1, "")))
        return file;
    ss_file_close(file);
    return NULL;
}

static ss_writer *writer_of(ss_file *file, const ss_grid *wanted, ss_error *error)
{
    ss_writer *writer = SS_NEW(&file->arena, ss_writer, 1);
    *writer = (ss_writer){file, ss_grid_map_into(wanted, file->schema.grid, &file->arena),
                          open(file->path, O_WRONLY | O_CLOEXEC)};
    if (writer->descriptor >= 0)
        return writer;
    ss_file_unwritable(file, error);
    return NULL;
}

bool ss_writer_open(ss_writer **writer, const char *path, const ss_grid *wanted, MPI_Comm ranks,
                    bool master_only, ss_error *error)
{
    int rank, size;
    MPI_Comm_rank(ranks, &rank);
    MPI_Comm_size(ranks, &size);
    ss_error_set(error, SS_FAILURE, "another rank cannot open %s", path);
    ss_file *file = size > 1 && !master_only ? open_together(path, ranks) : NULL;
    if (!file && rank == 0)
        file = ss_file_open(path, true, error);
    *writer = file ? writer_of(file, wanted, error) : NULL;
    if (ss_true_everywhere(ranks, *writer || (!file && rank > 0)))
        return true;
    if (*writer)
        close((*writer)->descriptor);
    ss_file_close(file);
    *writer = NULL;
    return false;
}

bool ss_writer_sync(ss_writer *writer, ss_error *error)
{
    return fdatasync(writer->descriptor) == 0 || ss_file_unwritable(writer->file, error);
}

bool ss_writer_close(ss_writer *writer, ss_error *error)
{
    if (!writer)
        return true;
    SS_SCRATCH(scratch);
    const char *path = ss_arena_printf(&scratch, "%s", writer->file->path);
    bool synced = ss_writer_sync(writer, error);
    close(writer->descriptor);
    if (!ss_file_close(writer->file))
        return ss_fail(error, "cannot write %s: %s", path, strerror(ss_h5_cause()));
    return synced;
}

/* Moves the block to the units of the packet from `from` on that are neighbours in the file. */
static void place(const ss_writer *writer, const ss_packet *packet, int from, ss_block *block)
{
    const ss_grid *grid = writer->map.to;
    const int32_t *seeds = ss_packet_seeds(packet) + from;
    int position = ss_grid_find_seed(grid, *seeds), count = 1;
    while (from + count < packet->count && grid->seeds[position + count] == seeds[count])
        count++;
    block->count = count;
    block->first =
        (int64_t)ss_grid_map_cell(&writer->map, packet->cell) * grid->seed_count + position;
}

static void unpack(const ss_packet *packet, int from, int8_t failure, ss_block *block)
{
    const ss_schema *schema = block->schema;
    ss_block_clear(block);
    for (int unit = 0; unit < block->count; unit++) {
        block->status[unit] = ss_packet_statuses(packet)[from + unit];
        block->cpu_path[unit] = (int8_t)packet->cpu;
        block->failure[unit] = block->status[unit] == SS_FAILED ? failure : 0;
    }
    const double *values = ss_packet_values(packet);
    for (int i = 0, variables = ss_unit_variables(schema); i < variables; i++) {
        ss_extent extent = schema->variables.items[i].extent;
        size_t length = packet->lengths[extent], room = schema->lengths[extent];
        for (int unit = 0; unit < block->count; unit++)
            memcpy(block->values[i] + unit * room, values + (from + unit) * length,
                   length * sizeof *values);
        values += packet->count * length;
    }
}

bool ss_writer_put(ss_writer *writer, const ss_packet *packet, ss_error *error)
{
    int8_t failure = 0;
    if (*packet->reason && !ss_file_put_reason(writer->file, packet->reason, &failure, error))
        return false;
    SS_SCRATCH(scratch);
    ss_block block = ss_block_new(&writer->file->schema, packet->count, true, &scratch);
    for (int from = 0; from < packet->count; from += block.count) {
        place(writer, packet, from, &block);
        unpack(packet, from, failure, &block);
        if (!ss_file_put(writer->file, &block, error))
            return false;
    }
    return true;
}

/* Where the x, or the y, of a cell's done units go. */
typedef struct {
    int variable;
    size_t room, size; /* in the file, and without the padding */
    double *values;
} solution_part;

static solution_part part_of(const ss_schema *schema, ss_extent extent, size_t size,
                             ss_arena *arena)
{
    int variable = 0;
    while (schema->variables.items[variable].extent != extent)
        variable++;
    return (solution_part){variable, schema->lengths[extent], size,
                           SS_NEW(arena, double, size * schema->grid->seed_count)};
}

bool ss_writer_solutions(ss_writer *writer, int cell, int x_size, int y_size,
                         ss_solutions *solutions, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_file *file = writer->file;
    const ss_grid *grid = file->schema.grid;
    cell = ss_grid_map_cell(&writer->map, cell);
    const solution_part parts[] = {part_of(&file->schema, SS_PER_X, x_size, arena),
                                   part_of(&file->schema, SS_PER_Y, y_size, arena)};
    int32_t *seeds = SS_NEW(arena, int32_t, grid->seed_count);
    *solutions = (ss_solutions){0, seeds, parts[0].values, parts[1].values};

    int capacity = (int)fmin(grid->seed_count, ss_block_capacity(&file->schema, SS_PIECE_BYTES));
    ss_block block = ss_block_new(&file->schema, capacity, true, &scratch);
    int64_t start = (int64_t)cell * grid->seed_count, end = start + grid->seed_count;
    for (int64_t first = start; ss_block_move(&block, first, end); first += block.count) {
        if (!ss_file_get(file, &block, NULL, error))
            return false;
        for (int unit = 0; unit < block.count; unit++) {
            if (block.status[unit] != SS_DONE)
                continue;
            for (const solution_part *part = parts; part < parts + 2; part++)
                memcpy(part->values + solutions->count * part->size,
                       block.values[part->variable] + unit * part->room,
                       part->size * sizeof(double));
            seeds[solutions->count++] = grid->seeds[first - start + unit];
        }
    }
    return true;
}

bool ss_writer_put_weak(ss_writer *writer, ss_unit_set covered, const double values[SS_WEAK_VALUES],
                        ss_error *error)
{
    ss_weak weak = ss_weak_of(values, covered.seeds, covered.count);
    return ss_file_put_weak(writer->file, ss_grid_map_cell(&writer->map, covered.cell), 1, &weak,
                            error);
}
