/* An SMB mount, where a file that has been locked by flock cannot be read through another
 * descriptor: see "CIFS details" in flock(2). */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static struct stat locked;

int flock(int descriptor, int operation)
{
    int (*real)(int, int) = dlsym(RTLD_NEXT, "flock");
    return real(descriptor, operation) || fstat(descriptor, &locked) ? -1 : 0;
}

static ssize_t deny(void *cookie, char *bytes, size_t size)
{
    (void)cookie, (void)bytes, (void)size;
    errno = EACCES;
    return -1;
}

FILE *fopen(const char *path, const char *mode)
{
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    struct stat file;
    if (stat(path, &file) == 0 && file.st_ino == locked.st_ino && file.st_dev == locked.st_dev)
        return fopencookie(NULL, "r", (cookie_io_functions_t){.read = deny});
    return real(path, mode);
}
