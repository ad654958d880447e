/* Turns lowered expressions into the statements of one C function. Operations by element are fused
 * into loops, and an array is stored only if a later loop or call needs it. No text of the user's
 * gets here: nodes are named by their ids.
 *
 * In a pass over a batch, what depends on the row is computed for a chunk of rows at a time. A
 * product with a matrix that they share is then one call on the library. */
#ifndef SS_LANGUAGE_EMIT_H
#define SS_LANGUAGE_EMIT_H

#include "language/graph.h"
#include "language/listing.h"

/* The constants that a problem's code reads from its parameters. */
typedef struct {
    ss_expression_list numbers, arrays;
} ss_constant_list;

typedef struct {
    bool is_done;
    const char *text;    /* as it is bound: the number, or element j */
    const char *address; /* likewise, of an array in memory: for row r, if it is of a row */
    ss_buffer *buffer;
    int row_loop, element_loop; /* in which it is the local variable t<id> */
    int stamp;                  /* of the search that has last been here */
    bool is_ready;
} ss_node_place;

/* The x of a gradient that loops read in stretches, as factors.h has them. */
typedef struct {
    const ss_expression *e; /* NULL until it is bound */
    const char *factors;
    bool is_needed_whole; /* in memory, so that no factors may be left */
} ss_factored_array;

typedef struct {
    ss_graph *graph;
    ss_listing listing;
    ss_constant_list *constants; /* NULL if they are computed like the rest */
    bool rounds_kinks;           /* as p->smoothing says */
    bool takes_batch; /* The function has `rows`. Without, a row is a value like any other. */
    const ss_expression *features; /* the piece that the library can multiply by, or NULL */

    ss_factored_array *factored; /* or NULL */
    bool *reads_stretches;       /* of the loop in hand, if it may; or NULL */

    ss_node_place *place; /* by id */
    const char **size;    /* by the id of a size's class, where it is bound */
    ss_expression **done; /* in order, so that a block can forget its own */
    int done_count;

    int pass, done_before_pass; /* the line that opens the loop over chunks, or 0 */
    int row_loop, element_loop; /* likewise, of those in hand */
    ss_expression_list means;   /* that the pass adds up */
    bool reads_dense_rows;
    unsigned open_repeats;
    int stamp;
} ss_emitter;

ss_emitter *ss_emitter_new(ss_graph *graph, ss_constant_list *constants, ss_arena *arena);

#define ss_text_of(emitter, ...) ss_arena_printf((emitter)->listing.arena, __VA_ARGS__)

/* Says where a leaf is: the C for a number or for element j, or the address of an array. */
void ss_bind_text(ss_emitter *m, const ss_expression *e, const char *text);
void ss_bind_address(ss_emitter *m, const ss_expression *e, const char *address);
void ss_bind_size(ss_emitter *m, ss_expression *size, const char *text);

/* Refuses code that would take minutes to compile. */
void ss_require_few_lines(ss_graph *graph, int lines);

/* Forgets all that has been computed since `done_count` was this. */
void ss_forget_since(ss_emitter *m, int done_count);

/* The C for the number of elements. */
const char *ss_count_text(ss_emitter *m, ss_sizes sizes);

/* The statement `before VALUE after;`, for a number or for each element j. */
typedef struct {
    ss_expression *value;
    const char *before, *after;
} ss_output_statement;

/* A leaf is never read after one of these may have written over it. In a pass, they are for each
 * row r. */
void ss_emit_outputs(ss_emitter *m, const ss_output_statement *outputs, int count);

/* Computes a number, outside a pass, and gives the C for it. */
const char *ss_emit_number(ss_emitter *m, ss_expression *e);

/* A loop over the chunks of `rows`, which also takes the means in these expressions. Those of them
 * that depend on the row can be asked for until it ends. */
void ss_begin_pass(ss_emitter *m, ss_expression_list needed);
void ss_end_pass(ss_emitter *m);

/* Computes a value for all rows of the chunk. */
void ss_emit_for_chunk(ss_emitter *m, ss_expression *e);

/* Where the chunk's values of it are, as "ADDRESS, STRIDE"; for the features, "NULL, 0". */
typedef struct {
    const char *text;
    ss_buffer *buffer; /* to be used again if the text is; or NULL */
} ss_chunk_operand;

ss_chunk_operand ss_chunk_operand_of(ss_emitter *m, const ss_expression *e);

#endif
