/* A typed update: what its statements do, as expressions of one graph.
 *
 * A point is always a JOIN of two sides, so all arithmetic is on sides. Statements between two `if`
 * or `repeat` lines make a segment, in which names are values and nothing is stored until its end.
 */
#ifndef SS_LANGUAGE_UPDATE_H
#define SS_LANGUAGE_UPDATE_H

#include "language/scope.h"

/* The indices of INPUT leaves. The first three are sizes. */
enum {
    SS_RUN_X_SIZE,
    SS_RUN_Y_SIZE,
    SS_RUN_SIZE,
    SS_RUN_STEP,
    SS_RUN_STEP_Y,
    SS_RUN_T,
    SS_RUN_ITERATIONS,
    SS_RUN_N,
    SS_RUN_DIM,
    SS_RUN_BATCH,
    SS_RUN_INPUTS
};

/* The index of a CORE node is its call, plus SS_CORE_CALLS times the number of its batch. MOVE is
 * ss_move, from its first operand at its second, and draws that batch itself. */
typedef enum {
    SS_CALL_P,
    SS_CALL_F,
    SS_CALL_MOVE,
    SS_CALL_P_FULL,
    SS_CALL_PROJ,
    SS_CORE_CALLS
} ss_core_call;

static inline ss_core_call ss_call_of(const ss_expression *e)
{
    return e->op == SS_OP_CORE ? e->index % SS_CORE_CALLS : SS_CORE_CALLS;
}

/* -1 for what takes none. */
static inline int ss_batch_of(const ss_expression *e)
{
    return ss_call_of(e) <= SS_CALL_MOVE ? e->index / SS_CORE_CALLS : -1;
}

/* What a segment leaves behind. */
typedef struct {
    ss_expression *value;
    ss_expression
        *variable; /* the VARIABLE leaf that keeps it, of which 0 is v; NULL to average it */
    int batch;     /* after whose calls it is averaged */
} ss_effect;

typedef struct ss_segment {
    ss_effect *effects;
    int effect_count;
    int first_batch, last_batch; /* It draws all of these but the first. */

    /* The block that follows it, if any. */
    ss_statement_kind kind;
    ss_expression *test;
    struct ss_segment *body, *next;
} ss_segment;

typedef struct {
    ss_graph *graph;
    ss_expression *input[SS_RUN_INPUTS];
    ss_segment *start; /* gives the state its first values */
    ss_segment *first;
    bool ends_feasible; /* v needs no projection after the last segment */
    uint64_t hash;
} ss_update;

/* `given` has the entry's keys, and ends with NULL. Look at the text for a mistake. */
ss_update *ss_update_of(ss_text *text, const char *const *given);

/* Finds the steps that are ss_move, which the core makes in one pass, lazily, or only where a
 * gradient is not 0. */
void ss_find_moves(ss_update *update);

/* From two sides, or numbers that fill them. */
ss_expression *ss_point_of(const ss_update *update, ss_expression *x, ss_expression *y);

/* A variable, or what a call gives, as a JOIN if it is a point. */
ss_expression *ss_by_sides(const ss_update *update, ss_expression *e);

ss_expression *ss_core_node(const ss_update *update, ss_core_call call, int batch,
                            ss_expression *first, ss_expression *second);

/* The point whose sides these are: a variable, or what a call gives. NULL if they are computed. */
ss_expression *ss_whole_point(const ss_expression *point);

/* Sets `reached` for all that this segment, its block and those after it need. */
void ss_reach_segments(const ss_segment *segment, bool reached[SS_MOST_NODES]);

#endif
