/* What a result file is made of: the variables of the sweep, and the records that the store keeps
 * about them. */
#ifndef SS_STORE_SCHEMA_H
#define SS_STORE_SCHEMA_H

#include "measure/partial.h"
#include "store/h5.h"
#include "store/metadata.h"
#include "sweep/stored.h"

enum { SS_FORMAT_VERSION = 3 };

/* Failure number k has its reason in row k of a table, whose row 0 stays empty. */
enum { SS_REASONS = 128 };

/* The group that holds what only this program reads. Tools that make one table of a whole file then
 * leave it out. No key or measure can have its name. */
#define SS_STATE_GROUP "run-state"

enum { SS_MOST_HOLDINGS = 128 };

typedef struct {
    int version;
    const ss_grid *grid;
    ss_variables variables;
    int lengths[SS_PER_CELL + 1]; /* by extent; x and y are padded to the longest in the grid */
    const char *history;          /* one line for each build that has had the file to write */

    /* The amounts that units held when the file was built, as in partial.h. The first are whole. */
    const int *holdings[SS_MOST_HOLDINGS];
    int holding_count;
} ss_schema;

/* The number of the holding with these amounts, which is added if it is new; -1 past the limit. */
int ss_schema_holding(ss_schema *schema, const int *amounts, ss_arena *arena);

typedef enum {
    SS_RECORD_CPU_PATH,
    SS_RECORD_FAILURE,
    SS_RECORD_CHECKSUM,
    SS_RECORD_SOLUTION_CHECKSUM,
    SS_RECORD_STATUS,
    SS_RECORD_WEAK_SEEDS,
    SS_RECORD_WEAK_CHECKSUM,
    SS_RECORD_HOLDING, /* Runs never change these two. */
    SS_RECORD_PARTIAL_CHECKSUM,
    SS_RECORDS
} ss_record_id;

typedef struct {
    const char *name, *long_name;
    ss_extent extent; /* SS_PER_UNIT or SS_PER_CELL */
    int bytes;        /* of its integers */
} ss_record;

extern const ss_record ss_record_table[SS_RECORDS];
hid_t ss_record_type(const ss_record *record);
bool ss_schema_has(const ss_schema *schema, const ss_record *record);

typedef struct {
    const char *word;                  /* in a variable's attribute `per` */
    const char *dimension, *long_name; /* the one that it adds to those of a unit */
} ss_extent_names;

extern const ss_extent_names ss_extent_table[SS_PER_CELL + 1];
extern const char *const ss_stored_attributes[SS_STORED_MEASURES];

/* The line of the history that stands for this build. */
const char *ss_this_build(ss_arena *arena);

/* The size of the file, to within its few kilobytes of metadata. */
double ss_schema_bytes(const ss_schema *schema);

/* Defines all of the file, and writes all but what runs fill in. `metadata` is by cell. */
void ss_schema_write(ss_h5_builder *builder, const ss_schema *schema, ss_metadata *metadata);

/* Once the units have been written. */
void ss_schema_write_holdings(ss_h5_builder *builder, const ss_schema *schema);

/* Leaves the lengths to whoever opens the variables. */
bool ss_schema_read(hid_t file, ss_schema *schema, ss_arena *arena, ss_error *error);

/* Parts that the file of one unit shares with a result file. */
void ss_add_provenance(ss_h5_builder *builder, const ss_grid *grid);
void ss_add_extents(ss_h5_builder *builder, const int lengths[SS_PER_CELL]);
ss_h5_dims ss_with_extent(ss_h5_dims dims, ss_extent extent);

#endif
