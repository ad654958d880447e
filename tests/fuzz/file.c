/* Unpacks any bytes as a data file. */
#include "fuzz.h"

#include "data/read.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { LIMIT = 1 << 18 };
    SS_SCRATCH(arena);
    const int file = memfd_create("input", 0);
    assert(file >= 0 && write(file, bytes, size) == (ssize_t)size);
    ss_error error = {0};
    const ss_file_text text =
        ss_data_file_text(ss_arena_printf(&arena, "/proc/self/fd/%d", file), LIMIT, &error);
    close(file);
    if (!text.bytes)
        return check_refusal(&error);
    assert(text.size <= LIMIT && strlen(text.bytes) == text.size);
    free(text.bytes);
    return 0;
}
