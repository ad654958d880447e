#include "margin/line_search.h"

#include <math.h>

enum { MOST_TRIALS = 60, LONGEST_STEP = 64 };

/* Where the slopes at the two ends differ by this factor, a secant hardly moves. */
static const double LOPSIDED = 100;

/* A step that is too short, as on an exponential tail, is doubled. One that overshoots is cut by
 * the Illinois method, with a geometric bisection now and then. */
double ss_search_line(double (*slope_at)(void *context, double t), void *context,
                      double first_slope, double flat)
{
    double t = 1, slope = slope_at(context, t);
    double end[2] = {0, 1}, end_slope[2] = {first_slope, slope};
    while (slope < fmin(0.3 * first_slope, -flat) && t < LONGEST_STEP) {
        end[0] = t;
        end_slope[0] = slope;
        end[1] = t *= 2;
        end_slope[1] = slope = slope_at(context, t);
    }
    if (slope <= flat)
        return t;
    double least_fall = 0; /* from 0 to end[0] */
    for (int trial = 0, last = 1; trial < MOST_TRIALS && !(fabs(slope) <= flat); trial++) {
        if (slope > 0 && slope * (t - end[0]) < least_fall / 2)
            break;
        t = end[0] + (end[1] - end[0]) * end_slope[0] / (end_slope[0] - end_slope[1]);
        if (trial % 3 == 2 || !(t > end[0] && t < end[1]) ||
            (trial > 0 && end_slope[1] > -LOPSIDED * end_slope[0]))
            t = end[0] > 0 ? sqrt(end[0] * end[1]) : end[1] / 8;
        slope = slope_at(context, t);
        int side = !(slope < 0);
        least_fall -= side ? 0 : slope * (t - end[0]);
        end_slope[!side] *= side == last ? 0.5 : 1;
        end[side] = t;
        end_slope[side] = slope;
        last = side;
    }
    return t;
}
