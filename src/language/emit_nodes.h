/* What schedule.c needs of emit.c. */
#ifndef SS_LANGUAGE_EMIT_NODES_H
#define SS_LANGUAGE_EMIT_NODES_H

#include "language/emit.h"

bool ss_is_from_parameters(const ss_emitter *m, const ss_expression *e);

/* An array whose elements are computed inside whatever loop needs them. */
bool ss_is_by_element(const ss_expression *e);

/* Such an array that is computed again in each of those loops, and not stored. */
bool ss_is_cheap(const ss_emitter *m, const ss_expression *e);

ss_node_place *ss_mark_done(ss_emitter *m, ss_expression *e);
ss_buffer *ss_buffer_for(ss_emitter *m, const ss_expression *e);

/* The C for what has been computed: a number, or the address of an array. */
const char *ss_number_text(ss_emitter *m, ss_expression *e);
const char *ss_address_text(ss_emitter *m, ss_expression *e);

void ss_open_element_loop(ss_emitter *m, ss_sizes sizes, bool is_unrolled);
void ss_close_element_loop(ss_emitter *m);

/* Inside that loop: a number, or element j, which is computed if need be. */
const char *ss_element_text(ss_emitter *m, ss_expression *e);

/* Makes a number the local variable t<id>. With no value, it is that already. */
void ss_define_number(ss_emitter *m, ss_expression *e, const char *value);

/* A function of numbers, or of arrays in memory. */
void ss_emit_statement(ss_emitter *m, ss_expression *e);

/* A shared matrix or vector times a vector of each row of the chunk. */
void ss_emit_product(ss_emitter *m, ss_expression *e);

#endif
