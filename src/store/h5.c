#include "store/h5.h"

#include "base/paths.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static hid_t string_type;

/* After a file could not be closed, as on a full disk, HDF5 crashes as it shuts down. It does that
 * at exit unless told not to, and in MPI_Finalize unless it was started before MPI_Init. */
__attribute__((constructor)) static void start_library(void)
{
    /* HDF5's own lock would set a reader against a writer, and some file systems have none. */
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    string_type = H5Tcopy(H5T_C_S1);
    H5Tset_size(string_type, H5T_VARIABLE);
    H5Tset_cset(string_type, H5T_CSET_UTF8);
}

hid_t ss_h5_access(void)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    /* Later formats mark a file as open for writing, and a kill would leave that mark. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    /* A buffer would lose finished units in a kill, and show a reader stale bytes. */
    H5Pset_sieve_buf_size(access, 0);
    return access;
}

hid_t ss_h5_string(void)
{
    return string_type;
}

ss_h5_dims ss_h5_with(ss_h5_dims dims, const char *name)
{
    dims.names[dims.rank++] = name;
    return dims;
}

int ss_h5_cause(void)
{
    return errno ? errno : EIO;
}

static void check(ss_h5_builder *builder, bool succeeded)
{
    if (!succeeded && !builder->cause)
        builder->cause = ss_h5_cause();
}

/* netCDF wants the order of creation. Times would make equal results differ. */
static hid_t creation_properties(hid_t class)
{
    hid_t creation = H5Pcreate(class);
    H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    H5Pset_obj_track_times(creation, false);
    if (class != H5P_DATASET_CREATE)
        H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    return creation;
}

ss_h5_builder ss_h5_create(const char *path)
{
    hid_t access = ss_h5_access(), creation = creation_properties(H5P_FILE_CREATE);
    ss_h5_builder builder = {.file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access)};
    check(&builder, builder.file >= 0);
    H5Pclose(creation);
    H5Pclose(access);
    return builder;
}

bool ss_h5_finish(ss_h5_builder *builder, const char *shown, ss_error *error)
{
    check(builder, H5Fclose(builder->file) >= 0);
    if (*builder->clash)
        return ss_refuse(error, "'%s' would name two things in %s; rename that key or measure",
                         builder->clash, shown);
    return !builder->cause ||
           ss_fail(error, "cannot write %s: %s", shown, strerror(builder->cause));
}

void ss_h5_set(ss_h5_builder *builder, const char *owner, const char *name, hid_t type,
               hsize_t count, const void *values)
{
    if (builder->cause)
        return;
    hid_t space = count ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate_by_name(builder->file, owner, name, type, space, H5P_DEFAULT,
                                        H5P_DEFAULT, H5P_DEFAULT);
    check(builder, attribute >= 0 && H5Awrite(attribute, type, values) >= 0);
    H5Aclose(attribute);
    H5Sclose(space);
}

void ss_h5_set_text(ss_h5_builder *builder, const char *owner, const char *name, const char *text)
{
    ss_h5_set(builder, owner, name, string_type, 0, &text);
}

void ss_h5_add_group(ss_h5_builder *builder, const char *name)
{
    hid_t creation = creation_properties(H5P_GROUP_CREATE);
    hid_t group = H5Gcreate2(builder->file, name, H5P_DEFAULT, creation, H5P_DEFAULT);
    check(builder, group >= 0);
    H5Gclose(group);
    H5Pclose(creation);
}

static hid_t add_dataset(ss_h5_builder *builder, const char *name, const char *long_name,
                         hid_t type, int rank, const hsize_t *lengths, const void *values)
{
    if (!builder->cause && H5Lexists(builder->file, name, H5P_DEFAULT) > 0) {
        snprintf(builder->clash, sizeof builder->clash, "%s", name);
        builder->cause = EEXIST;
    }
    if (builder->cause)
        return H5I_INVALID_HID;
    hid_t space = H5Screate_simple(rank, lengths, NULL);
    hid_t creation = creation_properties(H5P_DATASET_CREATE);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    if (!values) /* HDF5's own fill could be neither watched nor stopped. */
        H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    hid_t dataset =
        H5Dcreate2(builder->file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    check(builder, dataset >= 0 && (!values || H5Dwrite(dataset, type, H5S_ALL, H5S_ALL,
                                                        H5P_DEFAULT, values) >= 0));
    ss_h5_set_text(builder, name, "long_name", long_name);
    H5Pclose(creation);
    H5Sclose(space);
    return dataset;
}

void ss_h5_add_coordinate(ss_h5_builder *builder, const char *name, const char *long_name,
                          hid_t type, size_t length, const void *values)
{
    hid_t dataset = add_dataset(builder, name, long_name, type, 1, &(hsize_t){length}, values);
    check(builder, H5DSset_scale(dataset, ss_path_name(name)) >= 0);
    H5Dclose(dataset);
}

void ss_h5_add_dimension(ss_h5_builder *builder, const char *name, const char *long_name,
                         int length)
{
    SS_SCRATCH(scratch);
    int32_t *positions = SS_NEW(&scratch, int32_t, length);
    for (int i = 0; i < length; i++)
        positions[i] = i;
    ss_h5_add_coordinate(builder, name, long_name, H5T_NATIVE_INT32, length, positions);
}

void ss_h5_add_variable(ss_h5_builder *builder, const char *name, const char *long_name, hid_t type,
                        ss_h5_dims dims, const void *values)
{
    ss_h5_array scales[SS_MAX_RANK] = {0};
    hsize_t lengths[SS_MAX_RANK] = {0};
    for (int i = 0; i < dims.rank; i++) {
        check(builder, ss_h5_open(&scales[i], builder->file, dims.names[i], type));
        lengths[i] = scales[i].size;
    }
    hid_t dataset = add_dataset(builder, name, long_name, type, dims.rank, lengths, values);
    for (int i = 0; i < dims.rank; i++) {
        check(builder, H5DSattach_scale(dataset, scales[i].id, i) >= 0);
        ss_h5_close(&scales[i]);
    }
    H5Dclose(dataset);
    if (type == H5T_NATIVE_DOUBLE)
        ss_h5_set(builder, name, "_FillValue", type, 1, &(double){NAN});
}

bool ss_h5_get(hid_t file, const char *owner, const char *name, hid_t type, void *value)
{
    hid_t attribute = H5Aopen_by_name(file, owner, name, H5P_DEFAULT, H5P_DEFAULT);
    if (attribute < 0)
        return false;
    hid_t space = H5Aget_space(attribute);
    bool read = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return read;
}

const char *ss_h5_get_text(hid_t file, const char *owner, const char *name, ss_arena *arena)
{
    char *text = NULL;
    if (!ss_h5_get(file, owner, name, string_type, &text))
        return NULL;
    const char *copy = ss_arena_printf(arena, "%s", text ? text : "");
    H5free_memory(text);
    return copy;
}

bool ss_h5_open(ss_h5_array *array, hid_t file, const char *name, hid_t type)
{
    hid_t id = H5Dopen2(file, name, H5P_DEFAULT);
    if (id < 0)
        return false;
    *array = (ss_h5_array){.id = id, .space = H5Dget_space(id), .type = type};
    array->rank = H5Sget_simple_extent_dims(array->space, array->dims, NULL);
    array->size = H5Sget_simple_extent_npoints(array->space);
    return array->rank > 0;
}

void ss_h5_close(ss_h5_array *array)
{
    if (array->id > 0) {
        H5Sclose(array->space);
        H5Dclose(array->id);
    }
    array->id = 0;
}

/* Selects the largest box that starts at element `first` and is a run of at most `most` elements.
 * Returns a space of that shape, which lets HDF5 move the run in one piece. */
static hid_t select_box(const ss_h5_array *array, hsize_t first, hsize_t most, int64_t *size)
{
    hsize_t start[SS_MAX_RANK], count[SS_MAX_RANK], inside = 1;
    bool whole = true; /* in all the dimensions after this one */
    for (int i = array->rank - 1; i >= 0; first /= array->dims[i--]) {
        start[i] = first % array->dims[i];
        hsize_t left = array->dims[i] - start[i];
        count[i] = !whole ? 1 : most / inside < left ? most / inside : left;
        whole = whole && count[i] == array->dims[i];
        inside *= count[i];
    }
    *size = (int64_t)inside;
    H5Sselect_hyperslab(array->space, H5S_SELECT_SET, start, NULL, count, NULL);
    return H5Screate_simple(array->rank, count, NULL);
}

static bool transfer(const ss_h5_array *array, int64_t first, int64_t count, char *to,
                     const char *from)
{
    errno = 0;
    herr_t outcome = 0;
    for (int64_t done = 0, size; done < count && outcome >= 0; done += size) {
        hid_t box = select_box(array, first + done, count - done, &size);
        size_t at = done * H5Tget_size(array->type);
        outcome = to ? H5Dread(array->id, array->type, box, array->space, H5P_DEFAULT, to + at)
                     : H5Dwrite(array->id, array->type, box, array->space, H5P_DEFAULT, from + at);
        H5Sclose(box);
    }
    return outcome >= 0;
}

bool ss_h5_read(const ss_h5_array *array, int64_t first, int64_t count, void *values)
{
    return transfer(array, first, count, values, NULL);
}

bool ss_h5_write(const ss_h5_array *array, int64_t first, int64_t count, const void *values)
{
    return transfer(array, first, count, NULL, values);
}
