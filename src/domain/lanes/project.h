/* Euclidean projection on a feasible set, part by part. */
#ifndef SS_DOMAIN_LANES_PROJECT_H
#define SS_DOMAIN_LANES_PROJECT_H

#include "domain/domain.h"

#include <saddlesweep/lanes.h>

/* Changes only the region's coordinates of the point. Returns the lanes that moved. A lane that is
 * not finite, or whose norm overflows, does not come back to a ball: it becomes NaN. */
ss_mask ss_project(const ss_region *region, ss_lanes *point);

/* The same, where the squared norm in the region is known. */
ss_mask ss_project_with_norm(const ss_region *region, ss_lanes squared_norm, ss_lanes *point);

/* out = base exp(-step direction), normalized: a step on one simplex. */
void ss_entropic_step(ss_lanes *out, const ss_lanes *base, double step, const ss_lanes *direction,
                      int size);

/* That on each simplex of the region, and a projected step on its other parts. Returns the lanes
 * that a projection has moved. */
ss_mask ss_mirror_step(const ss_region *region, ss_lanes *out, const ss_lanes *base, double step,
                       const ss_lanes *direction);

/* Both sides of a point. */
SS_INLINE ss_mask ss_project_point(const ss_domain *domain, ss_lanes *point)
{
    return ss_project(&domain->side[SS_X], point) | ss_project(&domain->side[SS_Y], point);
}

#endif
