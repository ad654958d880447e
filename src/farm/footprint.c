#include "farm/footprint.h"

#include "base/memory_limit.h"
#include "base/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What a rank takes up before it does anything, and MPI's part in that. */
static const double IDLE_BYTES = 40e6, MPI_BYTES = 20e6;

/* The weak measures hold every seed's output, as read from the file and as handed on. */
double ss_rank_bytes(const ss_cell_cost *cost, int seeds)
{
    const double results = fmin(seeds, cost->most_seeds) * cost->result_bytes;
    const double weak = cost->weak_seconds > 0 ? 2 * seeds * cost->output_bytes : 0;
    return IDLE_BYTES + cost->working_bytes + fmax(3 * results, weak);
}

/* A status and its copy for each unit; and the table, the schedule and a copy of the metadata. */
double ss_master_bytes(const ss_grid *grid)
{
    const double each_cell = 2 * sizeof(ss_metadata) + sizeof(ss_cell_cost) + 200;
    return 2.0 * (double)ss_grid_units(grid) + ss_grid_cells(grid) * each_cell;
}

/* getrusage would give the size of the parent process, if that was larger. */
double ss_peak_bytes_with_mpi(void)
{
    SS_SCRATCH(scratch);
    const char *status = ss_file_text_if_any("/proc/self/status", &scratch);
    const char *line = status ? strstr(status, "VmHWM:") : NULL;
    return MPI_BYTES + (line ? 1024 * strtod(line + strlen("VmHWM:"), NULL) : 0);
}

double ss_bytes_left_for_rank(const ss_sweep *sweep, int ranks_on_node, int data_copies)
{
    const double data = ss_sweep_data_bytes(sweep);
    return fmin((ss_node_bytes_allowed() - data_copies * data) / ranks_on_node,
                ss_process_bytes_allowed() - data);
}

bool ss_check_memory(const ss_cell_table *table, const ss_grid *grid, double available,
                     ss_error *error)
{
    SS_SCRATCH(scratch);
    const double needed = ss_rank_bytes(&table->costs[table->largest], grid->seed_count);
    return needed <= available ||
           ss_refuse(
               error,
               "%s needs %.3g GB of memory on each rank, which has only %.3g GB besides its "
               "data; use fewer ranks on a node, more memory, or a smaller n or dim%s",
               ss_grid_cell_name(grid, table->largest, &scratch), 1e-9 * needed,
               1e-9 * fmax(available, 0),
               isnan(table->metadata[table->largest].block)
                   ? ""
                   : ". Its population is 128 max(n, dim) fresh draws: a number of `rows` would "
                     "make that smaller, and `measures` of the sample or of stability need none");
}
