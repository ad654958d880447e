/* The mean of f at the output over rows that the run has not seen. */
#ifndef SS_MEASURE_LANES_HELD_OUT_H
#define SS_MEASURE_LANES_HELD_OUT_H

#include "measure/lanes/terms.h"

/* Over the rows of the population that are not in the sample. NaN if there are none. */
ss_bounded ss_unseen_risk(ss_terms *terms);

/* Over the rows of the test file. */
ss_bounded ss_test_risk(ss_terms *terms);

#endif
