/* The folder beside a result file in which unfinished tasks leave word for the next run: the state
 * of a bundle, or the news that a task crashed its process. */
#ifndef SS_FARM_CHECKPOINT_H
#define SS_FARM_CHECKPOINT_H

#include "farm/task.h"
#include "run/bundle.h"
#include "sweep/grid.h"

/* Every file there starts with one. It names a task in terms that hold on any number of ranks, and
 * in any sweep that has the same units. */
typedef struct {
    uint64_t cell_key;
    uint64_t
        state_key; /* of the build, the CPU path and the recording that can restore the state */
    double progress;
    char crash[32]; /* how the process ended; empty in a checkpoint */
    int32_t count;
    int32_t seeds[SS_TASK_SEEDS]; /* values, not positions */
} ss_task_header;

/* For this process, when it records what the grid says. */
uint64_t ss_state_key(const ss_grid *grid);

/* These three look only at the header's keys and seeds. A checkpoint replaces the last one in a
 * single step. One that is missing, damaged or of another state key is not restored. */
bool ss_checkpoint_save(const char *folder, const ss_task_header *header, const ss_bundle *bundle,
                        ss_error *error);
bool ss_checkpoint_restore(const char *folder, const ss_task_header *header, ss_bundle *bundle);
void ss_checkpoint_remove(const char *folder, const ss_task_header *header);

typedef struct {
    const char *path;
    bool is_whole; /* as far as its header; otherwise that is all zeros */
    ss_task_header header;
    bool is_ours; /* otherwise it is damaged, or of units that only another sweep asks for */
    ss_task task; /* in the grid, if it is ours */
} ss_saved_task;

/* What earlier runs left in the folder, ending with a NULL path. */
const ss_saved_task *ss_find_saved_tasks(const char *folder, const ss_grid *grid, ss_arena *arena);

/* A name in the folder that no other process uses, for a file that holds just a header. */
const char *ss_crash_note_path(const char *folder, ss_arena *arena);

#endif
