/* A checkpoint file is a header, the bundle's state, and a checksum of both. */
#include "farm/checkpoint.h"

#include "base/cpu.h"
#include "base/paths.h"
#include "base/version.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

/* Of every file name, so that a user's own files are never taken for ours. */
#define PREFIX "task-"

/* The program's own bytes, since one commit can be built in many ways. */
uint64_t ss_state_key(const ss_grid *grid)
{
    static uint64_t build_id;
    if (!build_id) {
        SS_SCRATCH(scratch);
        size_t size;
        ss_error ignored;
        const char *program = ss_file_read("/proc/self/exe", INT32_MAX, &size, &scratch, &ignored);
        uint64_t seed = XXH3_64bits_withSeed(ss_commit, strlen(ss_commit), ss_cpu());
        build_id = XXH3_64bits_withSeed(program, program ? size : 0, seed);
    }
    return build_id ^ ss_grid_recording_key(grid);
}

static const char *path_of(const char *folder, const ss_task_header *header, ss_arena *arena)
{
    uint64_t name = XXH3_64bits_withSeed(header->seeds, header->count * sizeof *header->seeds,
                                         header->cell_key ^ header->state_key);
    return ss_arena_printf(arena, "%s/" PREFIX "%016" PRIx64 ".state", folder, name);
}

const char *ss_crash_note_path(const char *folder, ss_arena *arena)
{
    return ss_arena_printf(arena, "%s/" PREFIX "%016" PRIx64 ".crash", folder, ss_unique_number());
}

static bool write_durably(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written =
        fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && fdatasync(fileno(file)) == 0;
    return fclose(file) == 0 && written;
}

bool ss_checkpoint_save(const char *folder, const ss_task_header *header, const ss_bundle *bundle,
                        ss_error *error)
{
    SS_SCRATCH(scratch);
    size_t size = sizeof *header + ss_bundle_state_bytes(bundle);
    ss_task_header *head = ss_arena_alloc(&scratch, size + sizeof(uint64_t), 1);
    *head = *header;
    head->progress = ss_bundle_progress(bundle);
    ss_bundle_save(bundle, head + 1);
    uint64_t checksum = XXH3_64bits(head, size);
    memcpy((char *)head + size, &checksum, sizeof checksum);

    const char *path = path_of(folder, header, &scratch);
    const char *temporary = ss_arena_printf(&scratch, "%s.draft", path);
    if (ss_make_folders(folder) && write_durably(temporary, head, size + sizeof checksum) &&
        rename(temporary, path) == 0)
        return true;
    ss_error_set(error, SS_FAILURE, "cannot write a checkpoint in %s: %s", folder, strerror(errno));
    unlink(temporary);
    return false;
}

bool ss_checkpoint_restore(const char *folder, const ss_task_header *header, ss_bundle *bundle)
{
    SS_SCRATCH(scratch);
    size_t expected = sizeof *header + ss_bundle_state_bytes(bundle), size;
    uint64_t checksum;
    ss_error ignored;
    const char *bytes = ss_file_read(path_of(folder, header, &scratch), expected + sizeof checksum,
                                     &size, &scratch, &ignored);
    if (!bytes || size != expected + sizeof checksum)
        return false;
    memcpy(&checksum, bytes + expected, sizeof checksum);
    const ss_task_header *head = (const ss_task_header *)bytes;
    if (checksum != XXH3_64bits(bytes, expected) || head->cell_key != header->cell_key ||
        head->state_key != header->state_key || head->count != header->count ||
        memcmp(head->seeds, header->seeds, header->count * sizeof *header->seeds) != 0)
        return false;
    ss_bundle_restore(bundle, head + 1);
    return true;
}

void ss_checkpoint_remove(const char *folder, const ss_task_header *header)
{
    SS_SCRATCH(scratch);
    unlink(path_of(folder, header, &scratch));
}

static bool is_sound(const ss_task_header *header)
{
    if (header->count < 0 || header->count > SS_TASK_SEEDS)
        return false;
    for (int i = 1; i < header->count; i++)
        if (header->seeds[i] <= header->seeds[i - 1])
            return false;
    return header->progress >= 0 && header->progress <= 1 && (header->count || *header->crash) &&
           memchr(header->crash, 0, sizeof header->crash);
}

static ss_saved_task read_file_header(const char *path)
{
    ss_saved_task found = {.path = path};
    const int file = strstr(ss_path_name(path), ".draft") ? -1 : open(path, O_RDONLY);
    if (file < 0)
        return found;
    found.is_whole = read(file, &found.header, sizeof found.header) == sizeof found.header &&
                     is_sound(&found.header);
    close(file);
    return found.is_whole ? found : (ss_saved_task){.path = path};
}

static bool find_task(const ss_grid *grid, int cell, const ss_task_header *header, ss_task *task)
{
    *task = (ss_task){.cell = cell, .count = header->count};
    for (int i = 0; i < header->count; i++) {
        task->seeds[i] = ss_grid_find_seed(grid, header->seeds[i]);
        if (task->seeds[i] < 0)
            return false;
    }
    return true;
}

const ss_saved_task *ss_find_saved_tasks(const char *folder, const ss_grid *grid, ss_arena *arena)
{
    ss_saved_task *found = NULL;
    size_t count = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) == 0) {
            SS_APPEND(arena, found, count,
                      read_file_header(ss_arena_printf(arena, "%s/%s", folder, entry->d_name)));
        }
    if (listing)
        closedir(listing);
    for (int cell = 0; count && cell < ss_grid_cells(grid); cell++) {
        const uint64_t key = ss_grid_cell_key(grid, cell);
        for (ss_saved_task *item = found; item < found + count; item++)
            if (item->is_whole && item->header.cell_key == key && ss_grid_asks(grid, cell))
                item->is_ours = find_task(grid, cell, &item->header, &item->task);
    }
    return ss_arena_grow(arena, found, count, sizeof *found);
}
