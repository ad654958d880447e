/* Tells other nodes that a lock's holder is alive, where the file system's own locks are local to a
 * node (GPFS, BeeGFS) or missing (some Lustre mounts). The holder writes its name into the lock
 * file, with a count that it raises every second. No clocks are compared. */
#ifndef SS_STORE_LEASE_H
#define SS_STORE_LEASE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct ss_lease ss_lease;

/* Renews the lease from a thread, so that no long piece of work can let it lapse. NULL, with errno
 * set, if the file cannot be written. The token tells this lease from any other. */
ss_lease *ss_lease_start(int descriptor, uint64_t token, ss_arena *arena);
void ss_lease_end(ss_lease *lease);

/* As this node sees it. */
uint64_t ss_lease_token_in(const char *path);

/* The host of the file's holder if that is alive, or else NULL. It may take ten seconds to tell. */
const char *ss_lease_holder(const char *path, ss_arena *arena);

#endif
