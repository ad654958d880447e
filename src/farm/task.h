/* What the master hands out: a bundle of units, or the weak measures of a cell. */
#ifndef SS_FARM_TASK_H
#define SS_FARM_TASK_H

#include <stdbool.h>
#include <stdint.h>

enum { SS_TASK_SEEDS = 512 };

/* Cells and seeds are given by their positions in the sweep's own grid. */
typedef struct {
    double seconds;  /* that it is expected to take from here */
    double progress; /* that a checkpoint holds, from 0 to 1 */
    bool has_checkpoint;
    int32_t cell;
    int32_t count;                /* of seeds; 0 for the weak measures */
    int32_t seeds[SS_TASK_SEEDS]; /* ascending */
} ss_task;

#endif
