/* The units of a file that is to be built, a piece at a time from its start to its end. Each piece
 * is gathered from wherever its units lie in the sources. */
#ifndef SS_STORE_GATHER_H
#define SS_STORE_GATHER_H

#include "store/build.h"

typedef bool ss_piece_taker(void *context, ss_unit_block *piece, ss_error *error);

/* The schema is that of the spec, and gains the holdings that its units have. The reasons of failed
 * units are put into `file`, unless that is NULL. */
bool ss_gather_units(const ss_file_spec *spec, ss_schema *schema, const ss_file *file,
                     ss_piece_taker *take, void *context, ss_arena *arena, ss_error *error);

/* Those of each cell. */
ss_weak *ss_gather_weak(const ss_file_spec *spec, ss_arena *arena, ss_error *error);

#endif
