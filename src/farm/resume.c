#include "farm/resume.h"

#include <unistd.h>

void ss_remove_checkpoints(const ss_job *job, bool all)
{
    SS_SCRATCH(scratch);
    const ss_saved_task *found = ss_find_saved_tasks(job->checkpoints, &job->grid, &scratch);
    for (const ss_saved_task *item = found; item->path; item++)
        if (all || item->is_ours || !item->is_whole)
            unlink(item->path);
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

static bool exclude_crashed(ss_master *master, ss_pending_work *pending, const ss_saved_task *crash,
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
    const char *reason = ss_arena_printf(&scratch, "crashed with %s", crash->header.crash);
    ss_job_note(
        job, "leaving out %s, %s, which %s", ss_grid_cell_name(&job->grid, task->cell, &scratch),
        task->count ? ss_arena_printf(&scratch, "seed %d", *crash->header.seeds) : "weak measures",
        reason);
    /* A unit that was being completed keeps what it has. */
    return !task->count || job->holding ||
           ss_writer_put(job->writer, task->cell,
                         ss_results_of_failure(crash->header.seeds, 1, reason, &scratch), error);
}

static bool is_crash(const ss_saved_task *item)
{
    return item->is_ours && *item->header.crash;
}

static void keep_only_checkpoints(ss_pending_work *pending, const ss_saved_task *found,
                                  const ss_grid *grid, ss_arena *arena)
{
    bool *kept = SS_NEW(arena, bool, ss_grid_units(grid));
    for (const ss_saved_task *item = found; item->path; item++) {
        if (!item->is_ours || is_crash(item) || item->header.state_key != ss_state_key(grid))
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
static int reserve_checkpoints(ss_schedule *schedule, const ss_saved_task *found,
                               uint64_t state_key, bool own)
{
    int units = 0;
    for (const ss_saved_task *item = found; item->path; item++) {
        const ss_task_header *header = &item->header;
        if (!item->is_ours || is_crash(item) || (header->state_key == state_key) != own)
            continue;
        ss_task task = item->task;
        task.has_checkpoint = true;
        task.progress = own ? header->progress : 0;
        units += ss_schedule_reserve(schedule, task) ? task.count : 0;
    }
    return units;
}

static void split_crashed_bundles(ss_schedule *schedule, const ss_saved_task *found)
{
    for (const ss_saved_task *item = found; item->path; item++)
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
    const ss_saved_task *found = ss_find_saved_tasks(job->checkpoints, &job->grid, &scratch);
    const bool retries = !job->options->is_requeued;
    ss_pending_work pending =
        ss_work_due(&job->grid, master->table->costs, stored, job->holding, retries, arena);
    if (job->only_continues)
        keep_only_checkpoints(&pending, found, &job->grid, arena);
    if (!retries && !job->holding)
        master->failed += ss_count_status(SS_FAILED, stored->status, ss_grid_units(&job->grid));
    for (const ss_saved_task *item = found; item->path; item++)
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
