/* The functions of this CPU path that ss_engine describes. */
#ifndef SS_RUN_LANES_ENGINE_H
#define SS_RUN_LANES_ENGINE_H

#include "run/engine.h"

ss_pack *ss_pack_new(const ss_cell *given, const ss_plan *plan, const ss_trajectory *lanes,
                     int count, ss_interrupt *interrupt, ss_arena *arena);
int64_t ss_pack_advance(ss_pack *pack, int64_t until, int64_t most, ss_error *error);
void ss_pack_read(ss_pack *pack, double *const *outputs, ss_run_totals *totals);
size_t ss_pack_state_bytes(const ss_cell *cell, const ss_plan *plan);
void ss_pack_transfer(ss_pack *pack, ss_transfer *transfer);

ss_pilot ss_run_pilot;

double ss_closed_form_shortfall(const ss_instance *instance, ss_side first, ss_side last,
                                ss_interrupt *interrupt);

#endif
