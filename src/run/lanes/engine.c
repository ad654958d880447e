/* The engine of this CPU path. */
#include "run/engine.h"

#include "measure/lanes/record.h"
#include "measure/lanes/weak.h"
#include "run/lanes/engine.h"

const ss_engine SS_OF_THIS_PATH(ss_engine) = {
    .width = SS_WIDTH,
    .pack_new = ss_pack_new,
    .pack_advance = ss_pack_advance,
    .pack_read = ss_pack_read,
    .pack_state_bytes = ss_pack_state_bytes,
    .pack_transfer = ss_pack_transfer,
    .pilot = ss_run_pilot,
    .terms_new = ss_terms_new,
    .record_measures = ss_record_measures,
    .weak_measures = ss_take_weak_measures,
    .closed_form_shortfall = ss_closed_form_shortfall,
};
