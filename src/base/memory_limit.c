#include "base/memory_limit.h"

#include "base/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Infinite for NULL, "max" and 0, which all mean that there is no limit. */
static double limit_in(const char *text)
{
    double number = text ? strtod(text, NULL) : 0;
    return number > 0 ? number : INFINITY;
}

/* A group is bound by the limits of those above it too. In a container, only those may be seen. */
static double least_limit(const char *root, char *group, const char *file)
{
    SS_SCRATCH(scratch);

    const char *path = ss_arena_printf(&scratch, "%s%s/%s", root, group, file);
    const double own = limit_in(ss_file_text_if_any(path, &scratch));
    char *slash = strrchr(group, '/');
    if (!slash)
        return own;
    *slash = '\0';
    return fmin(own, least_limit(root, group, file));
}

double ss_cgroup_bytes(const char *membership, const char *root)
{
    SS_SCRATCH(scratch);

    double bytes = INFINITY;
    char *rest = ss_file_text_if_any(membership, &scratch);
    /* Each line is NUMBER:CONTROLLERS:GROUP, with no controllers in version 2. */
    for (char *group; (group = strsep(&rest, "\n"));) {
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && !*controllers)
            bytes = fmin(bytes, least_limit(root, group, "memory.max"));
        else if (group && strstr(controllers, "memory"))
            bytes = fmin(bytes, least_limit(ss_arena_printf(&scratch, "%s/%s", root, controllers),
                                            group, "memory.limit_in_bytes"));
    }
    return bytes;
}

double ss_node_bytes_allowed(void)
{
    double cgroup = ss_cgroup_bytes("/proc/self/cgroup", "/sys/fs/cgroup");
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double slurm_megabytes =
        fmin(limit_in(getenv("SLURM_MEM_PER_NODE")),
             limit_in(getenv("SLURM_MEM_PER_CPU")) * limit_in(getenv("SLURM_CPUS_ON_NODE")));
    return fmin(fmin(installed, cgroup), 0x1p20 * slurm_megabytes);
}

double ss_process_bytes_allowed(void)
{
    struct rlimit space = {.rlim_cur = RLIM_INFINITY}, data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return fmin((double)space.rlim_cur, (double)data.rlim_cur);
}

double ss_bytes_allowed(int ranks_on_node)
{
    return fmin(ss_node_bytes_allowed() / ranks_on_node, ss_process_bytes_allowed());
}
