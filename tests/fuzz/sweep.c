/* Any sweep that parses can be stored in a result file and read back as the same grid. */
#include "fuzz.h"

#include "base/cpu.h"
#include "sweep/stored.h"
#include "sweep/sweep.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    SS_SCRATCH(arena);
    ss_error error = {0};
    assert(ss_cpu_choose(&error));
    ss_sweep_source source = {"input.yaml", as_text(bytes, size, &arena), size,
                              .refuse_plugins = true};
    ss_sweep *sweep = ss_sweep_parse(&source, &error);
    if (!sweep)
        return check_refusal(&error);
    ss_stored_grid stored = ss_grid_write(ss_sweep_grid(sweep), &arena);
    const ss_grid *grid = ss_grid_read(&stored, &arena, &error);
    assert(grid && ss_grid_equal(grid, ss_sweep_grid(sweep)));
    ss_sweep_free(sweep);
    return 0;
}
