/* The few things that this folder does with HDF5, in a form that netCDF-4 readers accept. */
#ifndef SS_STORE_H5_H
#define SS_STORE_H5_H

#include "base/arena.h"

#include <hdf5.h>
#include <stdint.h>

enum { SS_MAX_RANK = H5S_MAX_RANK };

/* Properties for opening a file, for H5Pclose. */
hid_t ss_h5_access(void);

/* A file under construction. After a failure the calls that follow do nothing, and ss_h5_finish
 * reports it. */
typedef struct {
    hid_t file;
    int cause;       /* the errno of the first failure, or 0 */
    char clash[128]; /* a name that was defined twice */
} ss_h5_builder;

/* Dimensions, by the names of their coordinates. */
typedef struct {
    int rank;
    const char *names[SS_MAX_RANK];
} ss_h5_dims;

ss_h5_dims ss_h5_with(ss_h5_dims dims, const char *name);

ss_h5_builder ss_h5_create(const char *path);

/* Closes the file. `shown` is its name in a message. */
bool ss_h5_finish(ss_h5_builder *builder, const char *shown, ss_error *error);

/* Variable-length UTF-8: strings of a fixed length crash ncdump and break xarray's `sel`. */
hid_t ss_h5_string(void);

/* Its members are named "GROUP/NAME". */
void ss_h5_add_group(ss_h5_builder *builder, const char *name);

/* A dimension and its coordinate, which for the second counts from 0. */
void ss_h5_add_coordinate(ss_h5_builder *builder, const char *name, const char *long_name,
                          hid_t type, size_t length, const void *values);
void ss_h5_add_dimension(ss_h5_builder *builder, const char *name, const char *long_name,
                         int length);

/* Contiguous and allocated at once. With no `values` the caller must write every element. */
void ss_h5_add_variable(ss_h5_builder *builder, const char *name, const char *long_name, hid_t type,
                        ss_h5_dims dims, const void *values);

/* Attributes of a variable, or of the file if `owner` is ".". A count of 0 makes a scalar. */
void ss_h5_set(ss_h5_builder *builder, const char *owner, const char *name, hid_t type,
               hsize_t count, const void *values);
void ss_h5_set_text(ss_h5_builder *builder, const char *owner, const char *name, const char *text);

/* One value. False, or NULL, if there is no such attribute. */
bool ss_h5_get(hid_t file, const char *owner, const char *name, hid_t type, void *value);
const char *ss_h5_get_text(hid_t file, const char *owner, const char *name, ss_arena *arena);

/* An open dataset, seen as a flat array. */
typedef struct {
    hid_t id, space, type; /* the type is that of values in memory */
    int rank;
    hsize_t dims[SS_MAX_RANK];
    int64_t size;
} ss_h5_array;

bool ss_h5_open(ss_h5_array *array, hid_t file, const char *name, hid_t type);
void ss_h5_close(ss_h5_array *array); /* does nothing to {0} */

bool ss_h5_read(const ss_h5_array *array, int64_t first, int64_t count, void *values);
bool ss_h5_write(const ss_h5_array *array, int64_t first, int64_t count, const void *values);

/* Why the last read or write failed, as an errno. */
int ss_h5_cause(void);

#endif
