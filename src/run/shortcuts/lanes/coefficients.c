#include "run/shortcuts/lanes/coefficients.h"

#include "run/shortcuts/lanes/reduced.h"
#include "run/shortcuts/lanes/row_products.h"

enum { TILE = 8, MOST_LISTED = 5 * TILE };

struct ss_coefficients {
    bool is_sparse;
    ss_reduced reduced;
    ss_row_queue queue;
    ss_lanes *fields, *mean_field; /* of each listed draw, and of the batch */
};

ss_coefficients *ss_coefficients_new(const ss_context *context, ss_minibatch *rows,
                                     const double *clip)
{
    ss_arena *arena = context->arena;
    ss_coefficients *sums = SS_NEW(arena, ss_coefficients, 1);
    sums->is_sparse = rows->samples->table->start;
    ss_reduced_init(&sums->reduced, context, clip, arena);
    ss_row_queue_init(&sums->queue, rows, MOST_LISTED, arena);
    sums->fields = SS_NEW(arena, ss_lanes, (size_t)MOST_LISTED * sums->reduced.context.domain.size);
    sums->mean_field = ss_new_vector(&sums->reduced.context);
    return sums;
}

/* The rows of some consecutive draws, one after the other, and a number for each and each part.
 * Dense ones are taken a tile at a time, for as many independent sums as keep the FMA units busy.
 */
typedef struct {
    bool sparse;
    int features; /* of a dense row */
    int draws, count;
    const ss_features *row[MOST_LISTED];
    ss_lanes number[SS_MOST_ROTATING][MOST_LISTED];
} row_list;

static void list_rows(ss_row_queue *queue, uint64_t first, uint64_t end, row_list *list)
{
    list->draws = list->count = 0;
    for (uint64_t draw = first; draw < end && list->count + SS_WIDTH <= MOST_LISTED; draw++) {
        ss_row_queue_reach(queue, draw);
        const ss_drawn *z = ss_queued(queue, draw);
        for (int i = 0; i < z->count; i++)
            list->row[list->count++] = z->taken[i].row;
        list->draws++;
    }
}

/* Past the end of the list a tile repeats the last row. */
SS_INLINE void take_tile(const row_list *list, int first, const double *tile[TILE])
{
    SS_UNROLLED
    for (int i = 0; i < TILE; i++)
        tile[i] = list->row[first + i < list->count ? first + i : list->count - 1]->value;
}

static void score_rows(const row_list *list, const ss_lanes *vector, ss_lanes *score)
{
    for (int i = 0; list->sparse && i < list->count; i++)
        score[i] = ss_sparse_row_dot(vector, list->row[i]);
    for (int first = 0; !list->sparse && first < list->count; first += TILE) {
        const double *tile[TILE];
        ss_lanes sums[TILE] = {{0}};
        take_tile(list, first, tile);
        for (long j = 0; j < list->features; j++) {
            SS_UNROLLED
            for (int i = 0; i < TILE; i++)
                sums[i] = ss_fma(vector[j], tile[i][j], sums[i]);
        }
        ss_assign(score + first, sums, TILE);
    }
}

/* In order, so that the rows of other lanes, whose factor is 0, change no bit. */
static void add_dense_rows(const row_list *list, const ss_lanes *factor, ss_lanes *restrict sum)
{
    for (int first = 0; first < list->count; first += TILE) {
        const double *tile[TILE];
        ss_lanes own[TILE];
        take_tile(list, first, tile);
        SS_UNROLLED
        for (int i = 0; i < TILE; i++)
            own[i] = first + i < list->count ? factor[first + i] : ss_all(0.0);
        for (long j = 0, size = list->features; j < size; j++) {
            SS_UNROLLED
            for (int i = 0; i < TILE; i++)
                sum[j] = ss_fma(own[i], tile[i][j], sum[j]);
        }
    }
}

/* Each stage goes through all the draws, so that their roots and quotients overlap. */
SS_INLINE void take_fields(ss_coefficients *sums, int parts, const row_list *list, uint64_t first)
{
    ss_reduced *r = &sums->reduced;
    const size_t size = r->context.domain.size;
    for (int draw = 0, at = 0; draw < list->draws; draw++) {
        const ss_drawn *z = ss_queued(&sums->queue, first + draw);
        ss_lanes score[SS_MOST_ROTATING];
        SS_EACH (k, parts) {
            score[k] = list->number[k][at];
            for (int i = 1; i < z->count; i++)
                score[k] =
                    ss_select(ss_mask_of(z->taken[i].lanes), list->number[k][at + i], score[k]);
        }
        ss_reduced_field(r, parts, z, score, sums->fields + draw * size);
        at += z->count;
    }
    for (int draw = 0; draw < list->draws; draw++)
        ss_reduced_clip(r, sums->fields + draw * size);
}

/* Turns the fields of the listed rows into their multiples in the mean field, and adds those. */
SS_INLINE void add_listed(ss_coefficients *sums, int parts, row_list *list, uint64_t first,
                          double weight, ss_lanes *out)
{
    const ss_reduced *r = &sums->reduced;
    const int size = r->context.domain.size;
    const bool sparse = list->sparse;
    ss_lanes *field = sums->fields;
    for (int draw = 0, at = 0; draw < list->draws; draw++, field += size) {
        const ss_drawn *z = ss_queued(&sums->queue, first + draw);
        ss_add_scaled(sums->mean_field, sums->mean_field, ss_all(weight), field, size);
        SS_EACH (k, parts) {
            ss_lanes factor = *ss_coefficient(r, parts, field, k, parts) * (weight / SS_TINY);
            if (sparse)
                ss_add_draw(out + r->part[k].full, factor, z);
            for (int i = 0; !sparse && i < z->count; i++)
                list->number[k][at + i] = ss_for_row(z, i, factor);
        }
        at += z->count;
    }
    for (int k = 0; !sparse && k < parts; k++)
        add_dense_rows(list, list->number[k], out + r->part[k].full);
}

/* The multiples of the rows are added as they come, and those of the parts once for all. */
SS_INLINE void add_by_coefficients(ss_coefficients *sums, int parts, uint64_t first, int count,
                                   const ss_lanes *at, ss_lanes *out)
{
    ss_reduced *r = &sums->reduced;
    const ss_square gram = ss_gram_of(r, at);
    ss_reduced_keep(r, at);
    ss_reduced_factor(r, parts, &gram);
    ss_clear(sums->mean_field, r->context.domain.size);
    row_list list;
    list.sparse = sums->is_sparse;
    list.features = r->features;
    for (uint64_t draw = first; draw < first + count; draw += list.draws) {
        list_rows(&sums->queue, draw, first + count, &list);
        SS_EACH (k, parts)
            score_rows(&list, at + r->part[k].full, list.number[k]);
        take_fields(sums, parts, &list, draw);
        add_listed(sums, parts, &list, draw, 1.0 / count, out);
    }
    SS_EACH (k, parts) {
        ss_lanes *part = out + r->part[k].full;
        SS_EACH (l, parts)
            ss_add_scaled(part, part, *ss_coefficient(r, parts, sums->mean_field, k, l) / SS_TINY,
                          at + r->part[l].full, r->features);
    }
    for (const ss_offsets *kept = r->kept; kept < r->kept + r->kept_count; kept++)
        out[kept->full] += sums->mean_field[kept->reduced];
}

void ss_add_by_coefficients(ss_coefficients *sums, uint64_t first, int count, const ss_lanes *at,
                            ss_lanes *out)
{
    if (sums->reduced.parts == 1)
        add_by_coefficients(sums, 1, first, count, at, out);
    else
        add_by_coefficients(sums, 2, first, count, at, out);
}
