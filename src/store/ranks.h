/* What the farm and the writer both ask of a group of ranks. */
#ifndef SS_STORE_RANKS_H
#define SS_STORE_RANKS_H

#include <mpi.h>
#include <stdbool.h>

/* Collective. */
static inline bool ss_true_everywhere(MPI_Comm ranks, bool here)
{
    int all = here;
    MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, ranks);
    return all;
}

#endif
