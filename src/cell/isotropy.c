#include "cell/isotropy.h"

#include "cell/test_point.h"
#include "domain/domain.h"

#include <math.h>
#include <string.h>

static bool sets_are_round(const ss_part *parts)
{
    for (int i = 0; i < SS_MAX_PARTS; i++)
        if (parts[i].size == SS_DIM && parts[i].set != SS_BALL && parts[i].set != SS_ALL_SPACE)
            return false;
    return true;
}

bool ss_ignores_directions(const ss_instance *instance)
{
    return instance->is_reducible && sets_are_round(instance->shape.x) &&
           sets_are_round(instance->shape.y);
}

int ss_rotating_parts_of(const ss_part *parts)
{
    int count = 0;
    for (int i = 0; i < SS_MAX_PARTS; i++)
        count += parts[i].size == SS_DIM;
    return count;
}

int ss_rotating_parts(const ss_shape *shape)
{
    return ss_rotating_parts_of(shape->x) + ss_rotating_parts_of(shape->y);
}

ss_stretches ss_stretches_of(const ss_shape *shape, int wide_dim, int narrow_dim)
{
    const int fixed = ss_fixed_features(shape);
    ss_stretches all = {0};
    int wide = 0, narrow = 0;
    for (ss_side side = SS_X; side <= SS_Y; side++) {
        const ss_part *parts = side == SS_X ? shape->x : shape->y;
        for (int i = 0; i < SS_MAX_PARTS && parts[i].size != 0; i++) {
            int kept = parts[i].size;
            if (kept == SS_DIM) {
                all.items[all.count++] = (ss_stretch){side, true, wide_dim - fixed, wide, narrow};
                wide += wide_dim - fixed;
                narrow += narrow_dim - fixed;
                kept = fixed;
            }
            all.items[all.count++] = (ss_stretch){side, false, kept, wide, narrow};
            wide += kept;
            narrow += kept;
        }
    }
    return all;
}

/* `rank` orthonormal directions among the features. Feature j belongs to direction j % rank. */
typedef struct {
    int rank, features, fixed;
    double *entry;
} frame;

static frame draw_frame(int rank, const ss_shape *shape, ss_random *random, ss_arena *arena)
{
    const int fixed = ss_fixed_features(shape);
    frame f = {rank, shape->dim - fixed, fixed, SS_NEW(arena, double, shape->dim)};
    double *squares = SS_NEW(arena, double, rank);
    ss_normals(random, f.entry, f.features);
    for (int j = 0; j < f.features; j++)
        squares[j % rank] += f.entry[j] * f.entry[j];
    for (int j = 0; j < f.features; j++)
        f.entry[j] /= sqrt(squares[j % rank]);
    return f;
}

/* Moves the features into the frame's span, keeping their norm, and gives their coordinates. */
static void flatten(const frame *f, double *features, double *coordinates)
{
    memset(coordinates, 0, f->rank * sizeof *coordinates);
    for (int j = 0; j < f->features; j++)
        coordinates[j % f->rank] += f->entry[j] * features[j];
    double left = ss_length(coordinates, f->rank), whole = ss_length(features, f->features);
    for (int k = 0; k < f->rank && left > 0; k++)
        coordinates[k] *= whole / left;
    for (int j = 0; j < f->features; j++)
        features[j] = f->entry[j] * coordinates[j % f->rank];
}

static void flatten_point(const frame *f, const ss_shape *shape, double *point, double *small)
{
    const ss_stretches all = ss_stretches_of(shape, shape->dim, f->rank + f->fixed);
    for (const ss_stretch *s = all.items; s < all.items + all.count; s++)
        if (s->rotates)
            flatten(f, point + s->wide, small + s->narrow);
        else
            memcpy(small + s->narrow, point + s->wide, s->size * sizeof *point);
}

/* A gradient or value that is NaN both ways is the same. */
static bool agree(const double *a, const double *b, int size)
{
    double largest = 0;
    for (int j = 0; j < size; j++)
        largest = fmax(largest, fabs(a[j]));
    for (int j = 0; j < size; j++)
        if (isnan(a[j]) != isnan(b[j]) || fabs(a[j] - b[j]) > 1e-9 * largest + 1e-13)
            return false;
    return true;
}

static bool agrees_at(ss_test_point *at, int rank)
{
    SS_SCRATCH(scratch);
    const ss_instance *instance = at->instance;
    const int width = instance->source.width;
    const frame f = draw_frame(rank, &instance->shape, &at->random, &scratch);

    /* Its vectors keep their full size, in case the problem runs past the end of its parts. */
    ss_instance small = *instance;
    small.shape.dim = rank + f.fixed;
    small.x_size = ss_domain_of(&small.shape, small.shape.dim).side[SS_X].size;
    small.y_size = at->size - small.x_size;
    double *point = SS_NEW(&scratch, double, at->size), *z = SS_NEW(&scratch, double, width);
    double *expected = SS_NEW(&scratch, double, at->size);
    flatten_point(&f, &instance->shape, at->point, point);
    flatten(&f, at->z, z);
    memcpy(z + rank, at->z + f.features, (width - f.features) * sizeof *z);

    ss_test_gradient(at, at->point, at->gradient);
    flatten_point(&f, &instance->shape, at->gradient, expected);
    at->oracle->gradient(&small, point, z, SS_SUMMED, at->other);
    const double values[] = {ss_test_value(at, at->point), at->oracle->value(&small, point, z)};
    return agree(expected, at->other, at->size) && agree(values, values + 1, 1);
}

bool ss_works_in_subspaces(const ss_instance *instance)
{
    enum { MOST_RANK = 3 };
    SS_SCRATCH(scratch);
    ss_test_point *at = ss_test_point_new(instance, &scratch);
    const int features = instance->shape.dim - ss_fixed_features(&instance->shape);
    const int trials = features < 2 ? 0 : at->size < 10000 ? 12 : 2;
    for (int number = 0; number < trials; number++) {
        const int rank = MOST_RANK - number % MOST_RANK;
        ss_test_point_next(at, number);
        if (!agrees_at(at, rank < features ? rank : 1))
            return false;
    }
    return true;
}
