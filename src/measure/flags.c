#include "measure/flags.h"

#include <math.h>

const char ss_flag_meanings[] = "output_unsolved optimum_unsolved rounding replay_diverged "
                                "undefined uncertifiable local_sup local_inf local_saddle "
                                "local_output not_measured";

double ss_allowed_error(double value)
{
    return fmax(1e-6, 0.01 * fabs(value));
}

bool ss_is_accurate(double value, double error)
{
    return isfinite(value) && error <= ss_allowed_error(value);
}

unsigned ss_local_flags(unsigned needs)
{
    return (needs & SS_NEEDS_SUP ? SS_FLAG_LOCAL_SUP : 0) |
           (needs & SS_NEEDS_INF ? SS_FLAG_LOCAL_INF : 0) |
           (needs & SS_NEEDS_SADDLE ? SS_FLAG_LOCAL_SADDLE : 0) |
           (needs & SS_NEEDS_OUTPUT ? SS_FLAG_LOCAL_OUTPUT : 0);
}

bool ss_is_local(const ss_variable *measure, unsigned flags)
{
    return flags & ss_local_flags(measure->needs);
}

unsigned ss_cause_of_absence(const ss_variable *measure, unsigned flags)
{

    const bool solves = measure->needs & SS_NEEDS_SOLVE;
    if (flags & SS_FLAG_NOT_MEASURED)
        return SS_FLAG_NOT_MEASURED;
    if (measure->kind == SS_STABILITY && flags & SS_FLAG_REPLAY_DIVERGED)
        return SS_FLAG_REPLAY_DIVERGED;
    if (solves && flags & SS_FLAG_UNCERTIFIABLE)
        return SS_FLAG_UNCERTIFIABLE;
    if (measure->needs & SS_NEEDS_OUTPUT && flags & SS_FLAG_OUTPUT_UNSOLVED)
        return SS_FLAG_OUTPUT_UNSOLVED;
    if (solves && flags & SS_FLAG_OPTIMUM_UNSOLVED)
        return SS_FLAG_OPTIMUM_UNSOLVED;
    if (!ss_is_own(measure) && flags & SS_FLAG_ROUNDING)
        return SS_FLAG_ROUNDING;
    return flags & SS_FLAG_UNDEFINED;
}
