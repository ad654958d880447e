/* A node that is too short of memory to hold the source that is handed to the compiler. */
#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

int memfd_create(const char *name, unsigned flags)
{
    int (*real)(const char *, unsigned) = dlsym(RTLD_NEXT, "memfd_create");
    if (strcmp(name, "source") != 0)
        return real(name, flags);
    const int file = real(name, flags | MFD_ALLOW_SEALING);
    fcntl(file, F_ADD_SEALS, F_SEAL_GROW);
    return file;
}
