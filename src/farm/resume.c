#include "farm/resume.h"

#include <unistd.h>

typedef struct {
    const ss_checkpoint_file *file;
    bool is_ours; /* otherwise it is damaged, or of units that only another sweep asks for */
    ss_task task;
} saved_task;

typedef struct {
    saved_task *items;
    int count;
} saved_tasks;

static bool find_task(const ss_grid *grid, int cell, const ss_task_header *header, ss_task *task)
{
    *task = (ss_task){.cell = cell, .count = header->count};
    for (int i = 0; i < header->count; i++) {
        task->seeds[i] = ss_grid_find_seed(grid, header->seeds[i]);
        if (task->seeds[i] < 0)
            return false;
    }
    return true;
}

static saved_tasks find_saved_tasks(const ss_job *job, ss_arena *arena)
{
    const ss_checkpoint_file *files = ss_checkpoint_files(job->checkpoints, arena);
    int count = 0;
    while (files[count].path)
        count++;
    saved_task *found = SS_NEW(arena, saved_task, count);
    for (int i = 0; i < count; i++)
        found[i].file = &files[i];
    for (int cell = 0; count && cell < ss_grid_cells(&job->grid); cell++) {
        uint64_t key = ss_grid_cell_key(&job->grid, cell);
        for (int i = 0; i < count; i++)
            if (files[i].is_whole && files[i].header.cell_key == key &&
                ss_grid_asks(&job->grid, cell))
                found[i].is_ours = find_task(&job->grid, cell, &files[i].header, &found[i].task);
    }
    return (saved_tasks){found, count};
}

void ss_remove_checkpoints(const ss_job *job, bool all)
{
    SS_SCRATCH(scratch);
    saved_tasks found = find_saved_tasks(job, &scratch);
    for (const saved_task *item = found.items; item < found.items + found.count; item++)
        if (all || item->is_ours || !item->file->is_whole)
            unlink(item->file->path);
    rmdir(job->checkpoints);
}

static bool is_due(const ss_stored_units *stored, int64_t unit, int holding, bool retries)
{
    if (holding)
        return stored->holding[unit] == holding;
    return stored->status[unit] == SS_PENDING || (stored->status[unit] == SS_FAILED && retries);
}

ss_pending_work ss_work_due(const ss_grid *grid, const ss_cell_cost *costs,
                            const ss_stored_units *stored, int holding, bool retries,
                            ss_arena *arena)
{
    const ss_pending_work due = {ss_grid_cells(grid),
                                 ss_grid_cells(grid) / grid->entry_count,
                                 grid->seed_count,
                                 costs,
                                 SS_NEW(arena, bool, ss_grid_units(grid)),
                                 SS_NEW(arena, bool, ss_grid_cells(grid))};
    for (int64_t unit = 0, cell = 0; cell < due.cell_count; cell++) {
        const bool is_asked = ss_grid_asks(grid, (int)cell);
        bool any = stored && stored->weak_is_stale[cell];
        for (int seed = 0; seed < grid->seed_count; seed++, unit++)
            any |= due.is_due[unit] = stored ? is_due(stored, unit, holding, retries) : is_asked;
        due.weak_is_due[cell] = any && costs[cell].weak_seconds > 0;
    }
    return due;
}

static bool exclude_crashed(ss_master *master, ss_pending_work *pending, const saved_task *crash,
                            ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_job *job = master->job;
    const ss_task *task = &crash->task;
    bool *due = task->count
                    ? &pending->is_due[(int64_t)task->cell * pending->seed_count + *task->seeds]
                    : &pending->weak_is_due[task->cell];
    if (!*due)
        return true;
    *due = false;
    master->failed++;
    const char *reason = ss_arena_printf(&scratch, "crashed with %s", crash->file->header.crash);
    ss_job_note(job, "leaving out %s, %s, which %s",
                ss_grid_cell_name(&job->grid, task->cell, &scratch),
                task->count ? ss_arena_printf(&scratch, "seed %d", *crash->file->header.seeds)
                            : "weak measures",
                reason);
    /* A unit that was being completed keeps what it has. */
    return !task->count || job->holding ||
           ss_writer_put(job->writer, task->cell,
                         ss_results_of_failure(crash->file->header.seeds, 1, reason, &scratch),
                         error);
}

static bool is_crash(const saved_task *item)
{
    return item->is_ours && *item->file->header.crash;
}

static void keep_only_checkpoints(ss_pending_work *pending, saved_tasks found, const ss_grid *grid,
                                  ss_arena *arena)
{
    bool *kept = SS_NEW(arena, bool, ss_grid_units(grid));
    for (const saved_task *item = found.items; item < found.items + found.count; item++) {
        if (!item->is_ours || is_crash(item) || item->file->header.state_key != ss_state_key(grid))
            continue;
        const int64_t first = (int64_t)item->task.cell * grid->seed_count;
        for (const int32_t *seed = item->task.seeds; seed < item->task.seeds + item->task.count;
             seed++)
            kept[first + *seed] = pending->is_due[first + *seed];
    }
    pending->is_due = kept;
    pending->weak_is_due = SS_NEW(arena, bool, pending->cell_count);
}

/* Those that have this state key, or the others. Returns how many units they hold. */
static int reserve_checkpoints(ss_schedule *schedule, saved_tasks found, uint64_t state_key,
                               bool own)
{
    int units = 0;
    for (const saved_task *item = found.items; item < found.items + found.count; item++) {
        const ss_task_header *header = &item->file->header;
        if (!item->is_ours || is_crash(item) || (header->state_key == state_key) != own)
            continue;
        ss_task task = item->task;
        task.has_checkpoint = true;
        task.progress = own ? header->progress : 0;
        units += ss_schedule_reserve(schedule, task) ? task.count : 0;
    }
    return units;
}

static void split_crashed_bundles(ss_schedule *schedule, saved_tasks found)
{
    for (const saved_task *item = found.items; item < found.items + found.count; item++)
        for (int i = 0; is_crash(item) && i < item->task.count; i++) {
            const ss_task alone = {.cell = item->task.cell,
                                   .count = 1,
                                   .has_checkpoint = true,
                                   .seeds = {item->task.seeds[i]}};
            ss_schedule_reserve(schedule, alone);
        }
}

bool ss_resume(ss_master *master, const ss_stored_units *stored, ss_arena *arena, ss_error *error)
{
    SS_SCRATCH(scratch);
    const ss_job *job = master->job;
    saved_tasks found = find_saved_tasks(job, &scratch);
    const bool retries = !job->options->is_requeued;
    ss_pending_work pending =
        ss_work_due(&job->grid, master->table->costs, stored, job->holding, retries, arena);
    if (job->only_continues)
        keep_only_checkpoints(&pending, found, &job->grid, arena);
    if (!retries && !job->holding)
        master->failed += ss_count_status(SS_FAILED, stored->status, ss_grid_units(&job->grid));
    for (const saved_task *item = found.items; item < found.items + found.count; item++)
        if (is_crash(item) && item->task.count <= 1 &&
            !exclude_crashed(master, &pending, item, error))
            return false;

    master->schedule = ss_schedule_new(pending, job->team->size, arena);
    split_crashed_bundles(master->schedule, found);
    const uint64_t state_key = ss_state_key(&job->grid);
    int resumed = reserve_checkpoints(master->schedule, found, state_key, true);
    /* These are kept together too, since the rank that gets one may have the CPU path it needs. */
    int foreign = reserve_checkpoints(master->schedule, found, state_key, false);
    if (resumed)
        ss_job_note(job, "units that go on from a checkpoint: %d", resumed);
    if (foreign)
        ss_job_note(job,
                    "units that start again, as their checkpoints are of other measures, or "
                    "from another build or CPU path: %d",
                    foreign);
    return true;
}
