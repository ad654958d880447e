#include "domain/domain.h"

#include <math.h>

static double outer_radius(const ss_part *part)
{
    switch (part->set) {
    case SS_BALL:
        return part->radius;
    case SS_BOX:
        return sqrt(part->size) * fmax(fabs(part->low), fabs(part->high));
    case SS_SIMPLEX:
        return 1;
    default:
        return INFINITY;
    }
}

/* Of the largest ball around 0 inside the part; not positive if there is none. */
static double inner_radius(const ss_part *part)
{
    if (part->set == SS_BOX)
        return fmin(-part->low, part->high);
    return part->set == SS_SIMPLEX ? 0 : outer_radius(part);
}

static ss_region region_of(const ss_part *parts, int start, int dim)
{
    ss_region region = {.start = start};
    double inner = INFINITY;
    for (int i = 0; i < SS_MAX_PARTS && parts[i].size != 0; i++) {
        ss_part *part = &region.parts[region.part_count++];
        *part = parts[i];
        part->size = part->size == SS_DIM ? dim : part->size;
        region.size += part->size;
        region.has_simplex |= part->set == SS_SIMPLEX;
        region.radius = hypot(region.radius, outer_radius(part));
        inner = fmin(inner, inner_radius(part));
    }
    /* The margin covers rounding, so that a lane found safe would be left alone if projected. */
    region.safe_squared_norm = inner > 0 ? inner * inner * (1 - 1e-9) : -1;
    return region;
}

ss_domain ss_domain_of(const ss_shape *shape, int dim)
{
    ss_region x = region_of(shape->x, 0, dim), y = region_of(shape->y, x.size, dim);
    return (ss_domain){dim, x.size + y.size, {x, y}};
}

const char *ss_parts_fault(const ss_part *parts)
{
    enum { LARGEST_PART = 10000000 };
    int auxiliaries = 0;
    for (const ss_part *part = parts; part < parts + SS_MAX_PARTS && part->size != 0; part++) {
        if (part->size < SS_DIM || part->size > LARGEST_PART)
            return "a part whose size is not SS_DIM or from 1 to 10,000,000";
        if (part->set == SS_BALL && !(part->radius > 0))
            return "a ball whose radius is not positive";
        if (part->set == SS_BOX && !(part->low < part->high))
            return "a box whose `low` is not below its `high`";
        if (part->auxiliary && (part->size != 1 || part->set != SS_BOX || auxiliaries++ > 0))
            return "an auxiliary part that is not the only one, or not one number in a box";
    }
    return NULL;
}
