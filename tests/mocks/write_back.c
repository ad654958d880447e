/* A client with a write-back cache, as BeeGFS has by default: the last write to a result file stays
 * here until this process next reads, writes, syncs or closes. With FILE_SYSTEM set, statfs gives
 * that type, in hexadecimal, on all but rank 0, whose own disk it is. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

static struct {
    int descriptor;
    char bytes[1 << 19];
    size_t size;
    off_t offset;
} held = {.descriptor = -1};

static void flush(int descriptor)
{
    if (descriptor >= 0 && descriptor == held.descriptor) {
        syscall(SYS_pwrite64, descriptor, held.bytes, held.size, held.offset);
        held.descriptor = -1;
    }
}

/* Flushes the cache if the descriptor is one of a result file. */
static int uses_result(int descriptor)
{
    char link[64], path[4096];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    const ssize_t length = readlink(link, path, sizeof path);
    if (length < 3 || memcmp(path + length - 3, ".h5", 3) != 0)
        return 0;
    flush(held.descriptor);
    return 1;
}

ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset)
{
    if (!uses_result(descriptor) || size > sizeof held.bytes)
        return syscall(SYS_pwrite64, descriptor, bytes, size, offset);
    memcpy(held.bytes, bytes, size);
    held.descriptor = descriptor;
    held.size = size;
    held.offset = offset;
    return (ssize_t)size;
}

ssize_t pread(int descriptor, void *bytes, size_t size, off_t offset)
{
    uses_result(descriptor);
    return syscall(SYS_pread64, descriptor, bytes, size, offset);
}

int fdatasync(int descriptor)
{
    uses_result(descriptor);
    return (int)syscall(SYS_fdatasync, descriptor);
}

int close(int descriptor)
{
    flush(descriptor);
    return (int)syscall(SYS_close, descriptor);
}

static int is_exporter(void)
{
    const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("OMPI_COMM_WORLD_RANK");
    return rank && strcmp(rank, "0") == 0;
}

int statfs(const char *path, struct statfs *found)
{
    const int status = (int)syscall(SYS_statfs, path, found);
    if (getenv("FILE_SYSTEM") && strstr(path, ".h5") && !is_exporter())
        found->f_type = strtol(getenv("FILE_SYSTEM"), NULL, 16);
    return status;
}
