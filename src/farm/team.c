#include "farm/team.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/cpu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    const char *size, *rank; /* the environment variables that it sets */
    const char *remedy;
} launcher;

/* mpirun comes first, since it starts its own daemons through srun. */
static const launcher launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK",
     "use the mpirun of the MPI that saddlesweep was built with"},
    {"PMI_SIZE", "PMI_RANK",
     "use the mpirun, or the `srun --mpi`, of the MPI that saddlesweep was built with"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID",
     "try `srun --mpi=pmix`; `srun --mpi=list` shows the choices"},
};

static const launcher *find_launcher(void)
{
    for (int i = 0; i < SS_COUNT(launchers); i++)
        if (getenv(launchers[i].size))
            return &launchers[i];
    return NULL;
}

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* Spares Open MPI a daemon and a search for networks, 0.3 s in all. The user's settings win. */
static void configure_singleton(void)
{
    setenv("OMPI_MCA_ess_singleton_isolated", "1", false);
    /* Lone runs would share one folder, and one that ends would remove it under one that starts. */
    setenv("OMPI_MCA_orte_create_session_dirs", "0", false);
    setenv("OMPI_MCA_pml", "ob1", false);
    setenv("OMPI_MCA_btl", "self", false);
    setenv("HWLOC_COMPONENTS", "no_os,stop", false); /* One process is bound to nothing. */
    /* Open MPI 4 would abort in a step of `srun --mpi=none`, with advice to rebuild it. */
    unsetenv("SLURM_STEP_ID");
}

/* A shell or a notebook that runs in a step of several tasks hands the step's variables to the
 * commands that it starts, and those are meant to be alone. */
static bool was_launched(const launcher *starter)
{
    if (getenv("SLURM_TASK_PID") && strcmp(starter->size, "SLURM_STEP_NUM_TASKS") == 0)
        return number_in("SLURM_TASK_PID") == getpid();
    return !isatty(STDIN_FILENO);
}

bool ss_team_join(ss_team *team, ss_error *error)
{
    const launcher *starter = find_launcher();
    if (!getenv("PMIX_RANK") && !getenv("PMI_RANK") && !getenv("OMPI_COMM_WORLD_RANK"))
        configure_singleton();
    /* Open MPI's keepers of shared file pointers, which HDF5 never uses, leave files or a semaphore
     * behind when they are killed, and the next run would wait for that. With none on offer it
     * opens no file, so one is offered that it will not choose. */
    setenv("OMPI_MCA_sharedfp", "sm", false);
    setenv("OMPI_MCA_sharedfp_sm_priority", "-1", false);
    int provided; /* The one other thread renews the lock, and never calls MPI. */
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    ss_cpu_reset_arithmetic();
    *team = (ss_team){0};
    MPI_Comm_rank(MPI_COMM_WORLD, &team->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team->size);
    team->speaks = team->rank == 0;

    int node_rank;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &team->node);
    MPI_Comm_rank(team->node, &node_rank);
    MPI_Comm_size(team->node, &team->node_size);
    MPI_Comm_split(MPI_COMM_WORLD, node_rank == 0 ? 0 : MPI_UNDEFINED, 0, &team->leaders);

    if (team->size > 1 || !starter || number_in(starter->size) <= 1 || !was_launched(starter))
        return true;
    team->speaks = number_in(starter->rank) == 0;
    return ss_refuse(error,
                     "%ld copies were started that each take themselves for the only rank: %s",
                     number_in(starter->size), starter->remedy);
}

void ss_team_leave(ss_team *team)
{
    if (team->leaders != MPI_COMM_NULL)
        MPI_Comm_free(&team->leaders);
    MPI_Comm_free(&team->node);
    MPI_Finalize();
}

void ss_back_off(double waiting_since)
{
    const double share = 1.0 / 16, longest = 0.01;
    double seconds = fmin(share * (ss_wall_seconds() - waiting_since), longest);
    nanosleep(&(struct timespec){.tv_nsec = 1 + (long)(1e9 * seconds)}, NULL);
}

static bool is_complete(MPI_Request request)
{
    int complete;
    MPI_Request_get_status(request, &complete, MPI_STATUS_IGNORE);
    return complete;
}

void ss_broadcast(MPI_Comm ranks, void *bytes, size_t size)
{
    const size_t piece = 1 << 30; /* MPI counts in int. */
    for (size_t sent = 0; sent < size; sent += piece) {
        size_t count = size - sent < piece ? size - sent : piece;
        MPI_Bcast((char *)bytes + sent, (int)count, MPI_BYTE, 0, ranks);
    }
}

bool ss_team_agree(ss_team *team, bool ok, ss_error *error)
{
    if (team->has_failed)
        return false;
    int mine = ok ? team->size : team->rank, first_failed;
    MPI_Request request;
    MPI_Iallreduce(&mine, &first_failed, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
    for (double since = ss_wall_seconds(); !is_complete(request);)
        ss_back_off(since);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    team->has_failed = first_failed < team->size;
    if (team->has_failed)
        MPI_Bcast(error, sizeof *error, MPI_BYTE, first_failed, MPI_COMM_WORLD);
    return !team->has_failed;
}
