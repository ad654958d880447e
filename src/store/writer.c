#include "store/writer.h"

#include "base/paths.h"
#include "store/file.h"
#include "store/ranks.h"
#include "sweep/union.h"

#include <fcntl.h>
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
    if (!ss_path_leads_to(writer->file->path, writer->descriptor))
        return ss_fail(error, "%s was removed or replaced while it was being written",
                       writer->file->path);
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

/* Moves the block to the units from `from` on that are neighbours in the file. */
static void place(const ss_writer *writer, int cell, const ss_results *results, int from,
                  ss_unit_block *block)
{
    const ss_grid *grid = writer->map.to;
    const int32_t *seeds = ss_results_seeds(results) + from;
    int position = ss_grid_find_seed(grid, *seeds), count = 1;
    while (from + count < results->count && grid->seeds[position + count] == seeds[count])
        count++;
    block->count = count;
    block->first = (int64_t)ss_grid_map_cell(&writer->map, cell) * grid->seed_count + position;
}

bool ss_writer_put(ss_writer *writer, int cell, const ss_results *results, ss_error *error)
{
    int8_t failure = 0;
    if (*results->reason && !ss_file_put_reason(writer->file, results->reason, &failure, error))
        return false;
    SS_SCRATCH(scratch);
    ss_unit_block block = ss_block_new(&writer->file->schema, results->count, true, &scratch);
    ss_block_clear(&block);
    for (int from = 0; from < results->count; from += block.count) {
        place(writer, cell, results, from, &block);
        for (int unit = 0; unit < block.count; unit++) {
            ss_results_copy(block.results, unit, results, from + unit, NULL);
            block.cpu_path[unit] = (int8_t)results->cpu;
            block.failure[unit] = failure;
        }
        if (!ss_file_put(writer->file, &block, error))
            return false;
    }
    return true;
}

static bool refuse_addition(const ss_writer *writer, int cell, const ss_results *results, int unit,
                            int cpu, ss_error *error)
{
    SS_SCRATCH(scratch);
    const char *remedy = cpu != (int)results->cpu && cpu >= 0 && cpu < SS_CPU_PATHS
                             ? ss_arena_printf(&scratch, "SADDLESWEEP_CPU=%s, as its first run had",
                                               ss_cpu_name(cpu))
                             : "the build in the file's `history`";
    return ss_refuse(
        error,
        "%s, seed %d, does not come out as it is stored in %s%s%s, so nothing is added "
        "to it; use %s, or write to a new file",
        ss_grid_cell_name(writer->map.from, cell, &scratch), ss_results_seeds(results)[unit],
        writer->file->path, *results->reason ? ", since " : "", results->reason, remedy);
}

bool ss_writer_add(ss_writer *writer, int cell, ss_addition addition, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_results *results = addition.results;
    ss_unit_block block = ss_block_new(&writer->file->schema, results->count, true, &scratch);
    for (int from = 0; from < results->count; from += block.count) {
        place(writer, cell, results, from, &block);
        if (!ss_file_get(writer->file, &block, error))
            return false;
        for (int unit = 0; unit < block.count; unit++)
            if (!ss_block_complete(&block, unit, addition, from + unit))
                return refuse_addition(writer, cell, results, from + unit, block.cpu_path[unit],
                                       error);
        if (!ss_file_put(writer->file, &block, error))
            return false;
    }
    return true;
}

bool ss_writer_solutions(ss_writer *writer, ss_unit_set units, int x_size, int y_size,
                         ss_solutions *solutions, ss_arena *arena, ss_error *error)
{
    units.cell = ss_grid_map_cell(&writer->map, units.cell);
    return ss_file_get_solutions(writer->file, units, x_size, y_size, solutions, arena, error);
}

bool ss_writer_put_weak(ss_writer *writer, ss_unit_set covered, const double values[SS_WEAK_VALUES],
                        ss_error *error)
{
    ss_weak weak = ss_weak_of(values, covered.seeds, covered.count);
    return ss_file_put_weak(writer->file, ss_grid_map_cell(&writer->map, covered.cell), 1, &weak,
                            error);
}
