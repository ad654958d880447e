#include "farm/writers.h"

#include "base/paths.h"
#include "store/lock.h"
#include "store/ranks.h"

#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The file systems on which every process sees every other's writes at once. Clients of the others,
 * such as NFS and BeeGFS, cache their writes, so that one could undo or miss another's. */
static const uint32_t coherent_types[] = {
    0x0000ef53, /* ext4 */
    0x58465342, /* XFS */
    0x9123683e, /* Btrfs */
    0x2fc12fc1, /* ZFS */
    0x01021994, /* tmpfs */
    0x794c7630, /* overlay */
    0x0bd00bd0, /* Lustre */
    0x47504653, /* GPFS */
};

static bool is_coherent(const char *path)
{
    struct statfs system = {0};
    statfs(path, &system);
    for (int i = 0; i < SS_COUNT(coherent_types); i++)
        if ((uint32_t)system.f_type == coherent_types[i])
            return true;
    return false;
}

/* A head node may export its own disk, so each rank judges the file system as it sees it. MPI-IO
 * takes it on trust that a path leads all ranks to one file: where a rank finds none the job hangs,
 * and where it finds another its results go there. */
bool ss_choose_writers(const ss_job *job, const ss_locked_file *file, bool *master_only,
                       ss_error *error)
{
    const char *choice =
        ss_environment("SADDLESWEEP_WRITERS", is_coherent(file->path) ? "all" : "master");
    const bool may_write = strcmp(choice, "all") == 0;
    if (!ss_team_agree(
            job->team,
            may_write || strcmp(choice, "master") == 0 ||
                ss_refuse(error, "SADDLESWEEP_WRITERS must be master or all, not '%s'", choice),
            error))
        return false;
    *master_only |= !ss_true_everywhere(MPI_COMM_WORLD, may_write);
    const bool is_seen =
        job->team->rank == 0 || (*master_only ? access(file->path, F_OK) == 0
                                              : ss_lock_is_visible(file->path, file->token));
    if (ss_true_everywhere(MPI_COMM_WORLD, is_seen))
        return true;
    *master_only = true;
    if (job->team->rank == 0)
        ss_job_note(job, "some ranks do not see this file, so their checkpoints will be lost; "
                         "give -o a path that all nodes share");
    return true;
}
