#include "farm/job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    int count;
    bool lack_a_diverged_one;
    size_t x_length, y_length;
    double numbers[]; /* x, y and their errors; then come the seeds */
} solutions_block;

typedef struct {
    double values[SS_WEAK_VALUES];
    int count;
    int32_t seeds[];
} weak_block;

void ss_job_note(const ss_job *job, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    job->options->observer.note(job->options->observer.context, text);
}

ss_task_header ss_job_header(const ss_job *job, const ss_task *task, uint64_t cell_key)
{
    ss_task_header header = {cell_key, ss_state_key(&job->grid), .count = task->count};
    for (int i = 0; i < task->count; i++)
        header.seeds[i] = job->grid.seeds[task->seeds[i]];
    return header;
}

bool ss_job_needs_solutions(const ss_job *job, const ss_task *task)
{
    return task->count == 0 || job->grid.recording.outputs_are_given;
}

bool ss_job_pack_solutions(const ss_job *job, const ss_task *task, int x_size, int y_size,
                           ss_payload *packed_solutions, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_task_header header = ss_job_header(job, task, 0);
    ss_solutions done;
    if (!ss_writer_solutions(job->writer, (ss_unit_set){task->cell, header.seeds, task->count},
                             x_size, y_size, &done, &scratch, error))
        return false;
    size_t count = done.count, x_length = count * x_size, y_length = count * y_size;
    size_t size = sizeof(solutions_block) + (x_length + y_length + count) * sizeof(double) +
                  count * sizeof *done.seeds;
    solutions_block *block = ss_arena_alloc(arena, size, 1);
    *block = (solutions_block){done.count, done.lack_a_diverged_one, x_length, y_length};
    void *end = mempcpy(block->numbers, done.x, x_length * sizeof(double));
    end = mempcpy(end, done.y, y_length * sizeof(double));
    end = mempcpy(end, done.errors, count * sizeof(double));
    memcpy(end, done.seeds, count * sizeof *done.seeds);
    *packed_solutions = (ss_payload){block, size};
    return true;
}

ss_solutions ss_unpack_solutions(ss_payload packed_solutions)
{
    const solutions_block *block = packed_solutions.bytes;
    const double *x = block->numbers, *y = x + block->x_length, *errors = y + block->y_length;
    return (ss_solutions){block->count,
                          (const int32_t *)(errors + block->count),
                          x,
                          y,
                          errors,
                          block->lack_a_diverged_one};
}

ss_payload ss_pack_weak_results(const ss_solutions *solutions, const double values[SS_WEAK_VALUES],
                                ss_arena *arena)
{
    size_t seed_bytes = solutions->count * sizeof *solutions->seeds;
    weak_block *block = ss_arena_alloc(arena, sizeof *block + seed_bytes, 1);
    /* The seeds that are left would be a biased choice. */
    for (int i = 0; i < SS_WEAK_VALUES; i++)
        block->values[i] = solutions->lack_a_diverged_one ? NAN : values[i];
    block->count = solutions->count;
    memcpy(block->seeds, solutions->seeds, seed_bytes);
    return (ss_payload){block, sizeof *block + seed_bytes};
}

bool ss_job_record(const ss_job *job, const ss_task *task, ss_payload results, ss_error *error)
{
    if (task->count == 0) {
        const weak_block *weak = results.bytes;
        const ss_unit_set covered = {task->cell, weak->seeds, weak->count};
        /* Fewer seeds have none, and the file should not depend on whether that was written. */
        return weak->count < 2 || ss_writer_put_weak(job->writer, covered, weak->values, error);
    }
    const ss_addition addition = {results.bytes, ss_sweep_variables(job->sweep),
                                  job->grid.recording};
    if (!(job->holding ? ss_writer_add(job->writer, task->cell, addition, error)
                       : ss_writer_put(job->writer, task->cell, results.bytes, error)))
        return false;
    if (!task->has_checkpoint)
        return true;
    /* The checkpoint may hold days of work, so the results must be on disk before it goes. */
    if (!ss_writer_sync(job->writer, error))
        return false;
    const ss_task_header header =
        ss_job_header(job, task, ss_grid_cell_key(&job->grid, task->cell));
    ss_checkpoint_remove(job->checkpoints, &header);
    return true;
}
