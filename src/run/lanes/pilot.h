/* Finds the step sizes h_x and h_y by short runs. See ss_engine. */
#ifndef SS_RUN_LANES_PILOT_H
#define SS_RUN_LANES_PILOT_H

#include "cell/cell.h"

ss_pilot ss_run_pilot;

#endif
