#include "data/levels.h"

#include <stdlib.h>

/* Where the cell is, or belongs, in the index. */
static int place_of(const ss_levels *levels, double cell)
{
    int low = 0;
    for (int high = levels->count; low < high;) {
        const int middle = (low + high) / 2;
        if (ss_cell_bits(levels->cells[levels->index[middle]]) < ss_cell_bits(cell))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int ss_levels_find(const ss_levels *levels, double cell)
{
    const int place = place_of(levels, cell);
    const bool found =
        place < levels->count && ss_cells_equal(levels->cells[levels->index[place]], cell);
    return found ? levels->index[place] : -1;
}

bool ss_levels_add(ss_levels *levels, double cell, ss_arena *arena)
{
    if (ss_levels_find(levels, cell) >= 0)
        return true;
    if (levels->count == SS_MAX_LEVELS)
        return false;
    const int place = place_of(levels, cell), count = levels->count++;
    levels->cells = ss_arena_grow(arena, levels->cells, count, sizeof cell);
    levels->index = ss_arena_grow(arena, levels->index, count, sizeof count);
    memmove(levels->index + place + 1, levels->index + place, (count - place) * sizeof count);
    levels->cells[count] = cell;
    levels->index[place] = count;
    return true;
}

static int compare_cells(const void *left, const void *right, void *words)
{
    return ss_cells_compare(words, *(const double *)left, *(const double *)right);
}

void ss_levels_sort(ss_levels *levels, const ss_dictionary *words, ss_arena *arena)
{
    const ss_levels old = *levels;
    qsort_r(old.cells, old.count, sizeof *old.cells, compare_cells, (void *)words);
    *levels = (ss_levels){0};
    for (int i = 0; i < old.count; i++)
        ss_levels_add(levels, old.cells[i], arena);
}
