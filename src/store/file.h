/* An open result file: what the reader, the writer and the builder share. */
#ifndef SS_STORE_FILE_H
#define SS_STORE_FILE_H

#include "store/block.h"

/* Long work goes in pieces that stay in the processor's cache, and reports after each. */
enum { SS_PIECE_BYTES = 4 << 20 };

typedef char ss_reasons[SS_REASONS][SS_REASON_BYTES];

typedef struct ss_file {
    ss_arena arena;
    const char *path;
    hid_t id;
    ss_schema schema;
    ss_h5_array *variables, records[SS_RECORDS], reasons;
} ss_file;

/* For reading, or for writing by this process alone. */
ss_file *ss_file_open(const char *path, bool to_write, ss_error *error);

/* Takes over an HDF5 file that is open already, and closes it on failure. */
ss_file *ss_file_adopt(hid_t id, const char *path, ss_error *error);

/* Takes NULL too. False, with errno set, if what was written may be lost. */
bool ss_file_close(ss_file *file);

/* Both are false, and give the cause of the read or write that has just failed. */
bool ss_file_unreadable(const ss_file *file, ss_error *error);
bool ss_file_unwritable(const ss_file *file, ss_error *error);

/* Reads the block's units and verifies them. */
bool ss_file_get(const ss_file *file, ss_unit_block *block, ss_error *error);

/* Seals the block and writes it, the statuses last. */
bool ss_file_put(const ss_file *file, ss_unit_block *block, ss_error *error);

/* Only while the file is built, and after ss_file_put. */
bool ss_file_put_holdings(const ss_file *file, const ss_unit_block *block, ss_error *error);

/* The outputs of these done units, or for none, of all that their cell has. */
bool ss_file_get_solutions(const ss_file *file, ss_unit_set units, int x_size, int y_size,
                           ss_solutions *solutions, ss_arena *arena, ss_error *error);

/* These two do nothing in a file without weak measures. */
bool ss_file_get_weak(const ss_file *file, int first_cell, int count, ss_weak *weak,
                      ss_error *error);
bool ss_file_put_weak(const ss_file *file, int first_cell, int count, const ss_weak *weak,
                      ss_error *error);

bool ss_file_get_reasons(const ss_file *file, ss_reasons reasons, ss_error *error);

/* Finds the reason's row, or gives it one. The row is 0 if the table is full. */
bool ss_file_put_reason(const ss_file *file, const char *reason, int8_t *row, ss_error *error);

/* For each cell. */
const ss_metadata *ss_file_get_metadata(const ss_file *file, ss_arena *arena, ss_error *error);

#endif
