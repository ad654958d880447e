#include "farm/shared_sweep.h"

#include "store/prepare.h"
#include "sweep/check_plugins.h"

#include <string.h>

static const void *copy_to_each_rank(const void *bytes, size_t size, ss_arena *arena)
{
    void *copy = bytes ? ss_arena_copy(arena, bytes, size, 1) : ss_arena_alloc(arena, size, 1);
    ss_broadcast(MPI_COMM_WORLD, copy, size);
    return copy;
}

/* The master's bytes, in memory that each node's ranks share if they can. */
static const void *share(ss_shared_sweep *shared, const void *bytes, size_t size)
{
    const ss_node_memory memory = ss_node_memory_of(shared->team, bytes, size);
    if (!memory.bytes) {
        shared->has_copies = true;
        return copy_to_each_rank(bytes, size, &shared->arena);
    }
    SS_APPEND(&shared->arena, shared->memories, shared->memory_count, memory);
    return memory.bytes;
}

static const ss_dataset *load_data(void *context, const ss_data_request *request, ss_arena *arena,
                                   ss_error *error)
{
    ss_shared_sweep *shared = context;
    ss_team *team = shared->team;
    if (team->size == 1)
        return ss_dataset_read(request, arena, error);
    SS_SCRATCH(scratch);
    const ss_dataset *read = team->rank == 0 ? ss_dataset_read(request, &scratch, error) : NULL;
    if (!ss_team_agree(team, read || team->rank != 0, error))
        return NULL;
    size_t size = read ? ss_dataset_bytes(read) : 0;
    ss_broadcast(MPI_COMM_WORLD, &size, sizeof size);
    return share(shared, read, size);
}

static const char *text_of_master(const char *text, size_t *size, ss_arena *arena)
{
    ss_broadcast(MPI_COMM_WORLD, size, sizeof *size);
    return copy_to_each_rank(text, *size + 1, arena);
}

static const ss_stored_grid *stored_grid(const ss_team *team, const char *path, ss_arena *arena)
{
    const ss_stored_grid *read = path && team->rank == 0 ? ss_store_grid(path, arena) : NULL;
    ss_stored_grid *copy = SS_NEW(arena, ss_stored_grid, 1);
    for (int i = 0; i < SS_STORED_TEXTS; i++)
        copy->texts[i] = text_of_master(read ? read->texts[i] : NULL,
                                        &(size_t){read ? strlen(read->texts[i]) : 0}, arena);
    return *copy->texts[SS_STORED_SWEEP] ? copy : NULL;
}

static bool fetch(ss_team *team, ss_sweep_source *source, const char *continued, ss_arena *arena,
                  ss_error *error)
{
    if (!ss_team_agree(team, team->rank != 0 || ss_sweep_fetch(source, arena, error), error))
        return false;
    source->bytes = text_of_master(source->bytes, &source->size, arena);
    source->stored = stored_grid(team, continued, arena);
    return true;
}

/* The master compiles the plug-ins. Then a node that has another CPU path, or a cache of its own,
 * does so once. The remaining ranks find them ready. */
static bool parse_in_turn(ss_shared_sweep *shared, const ss_sweep_source *source, ss_error *error)
{
    enum { MASTER, LEADERS, OTHERS, TURNS };
    ss_team *team = shared->team;
    int mine = team->rank == 0 ? MASTER : team->leaders != MPI_COMM_NULL ? LEADERS : OTHERS;
    for (int turn = 0; turn < TURNS; turn++) {
        if (turn == mine)
            shared->sweep = ss_sweep_parse(source, error);
        if (!ss_team_agree(team, turn != mine || shared->sweep, error))
            return false;
    }
    return true;
}

bool ss_shared_sweep_load(ss_shared_sweep *shared, ss_team *team, ss_sweep_source source,
                          const char *continued, ss_error *error)
{
    *shared = (ss_shared_sweep){.team = team};
    SS_SCRATCH(scratch);
    return fetch(team, &source, continued, &scratch, error) &&
           parse_in_turn(shared, &source, error) &&
           ss_team_agree(team, ss_sweep_check(shared->sweep, load_data, shared, error), error) &&
           ss_team_agree(team, team->rank != 0 || ss_check_plugins(shared->sweep, error), error);
}

void ss_shared_sweep_free(ss_shared_sweep *shared)
{
    ss_sweep_free(shared->sweep);
    for (int i = 0; i < shared->memory_count; i++)
        ss_node_memory_free(shared->memories[i]);
    ss_arena_free(&shared->arena);
}
