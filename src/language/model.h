/* A typed problem: what its statements declare, as expressions of one graph. */
#ifndef SS_LANGUAGE_MODEL_H
#define SS_LANGUAGE_MODEL_H

#include "language/scope.h"

enum { SS_MOST_VARIABLES = 32, SS_MOST_PIECES = 32, SS_MOST_TYPED_MEASURES = 32 };

/* The indices of the INPUT leaves that the rows decide. */
enum { SS_IN_DIM, SS_IN_CLASSES, SS_IN_GROUPS, SS_IN_LARGEST_NORM, SS_ROW_INPUTS };

/* Those of the PIECE leaves of a file's row. The group is from 0. */
enum { SS_FEATURES_PIECE, SS_LABEL_PIECE, SS_GROUP_PIECE };

typedef struct {
    ss_expression *leaf;
    ss_side side;
    ss_set set;
    ss_expression *limit[2]; /* the radius, or the ends of a box */
    ss_expression *start;    /* NULL for 0 */
    bool auxiliary;
} ss_typed_variable;

typedef struct {
    const char *name, *definition;
    ss_expression *value; /* It may be a number of each row, whose mean is meant. */
    bool is_score;
} ss_typed_measure;

typedef struct {
    const char *name;
    size_t offset; /* in ss_constants */
} ss_assumable;

enum { SS_ASSUMABLE = 7 };
extern const ss_assumable ss_assumables[SS_ASSUMABLE];

typedef struct {
    ss_graph *graph;
    ss_expression *f;
    ss_typed_variable variables[SS_MOST_VARIABLES];
    int variable_count;

    /* Of a row. Those of a file that the text does not use are NULL. */
    ss_expression *pieces[SS_MOST_PIECES];
    ss_expression *drawn[SS_MOST_PIECES]; /* what `draw` says that they are */
    int piece_count;
    bool is_drawn;
    bool has_label, has_group;
    ss_label_kind labels;

    /* Expressions with random numbers, in the order typed, which is the order of drawing. */
    ss_expression_list of_fixed, of_row, of_start;

    ss_expression_list means; /* of the population, lowered; problem.c lists them */
    ss_typed_measure measures[SS_MOST_TYPED_MEASURES];
    int measure_count;
    ss_expression *assumed[SS_ASSUMABLE];
    uint64_t hash;
} ss_model;

/* The key behind `n`, which no text can name. */
#define SS_SAMPLE_SIZE_KEY "_n"

/* `given` has the sweep's keys of the problem, and ends with NULL. Look at the text for a mistake.
 */
ss_model *ss_model_of(ss_text *text, const char *const *given);

/* The piece that is all of a row's features, which any others follow as its label and group. NULL
 * if the pieces do not fit that form, or if there is none. */
ss_expression *ss_features_of(const ss_model *model);

#endif
