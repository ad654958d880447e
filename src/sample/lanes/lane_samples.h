/* The sample that each lane sees. Lanes of one seed share a sample, and each differs from it in at
 * most one row. */
#ifndef SS_SAMPLE_LANES_LANE_SAMPLES_H
#define SS_SAMPLE_LANES_LANE_SAMPLES_H

#include "random/lanes/lane_stream.h"
#include "sample/indices.h"
#include "sample/sample.h"

#include <saddlesweep/pass.h>

typedef struct {
    int count; /* lanes in use; the others see the first sample */
    int n, dim, width;
    ss_share share; /* that these n rows are of `whole_n` */
    int whole_n;
    const ss_rows *table; /* that all the ids refer to; NULL for SS_EXACT_MEAN */
    ss_lanes *mean;       /* for that */

    int source_count;
    ss_sample sources[SS_WIDTH];
    int source_of[SS_WIDTH];
    unsigned lanes_of[SS_WIDTH];          /* each source, as bits */
    ss_replacement replacement[SS_WIDTH]; /* at position -1 for none */
} ss_lane_samples;

/* Trajectories of one sample must be next to each other. */
void ss_lane_samples_init(ss_lane_samples *samples, const ss_source *source,
                          const ss_trajectory *lanes, int count, ss_arena *arena);

/* Takes the means anew from the rows. */
void ss_lane_samples_average(ss_lane_samples *samples, ss_arena *arena);

/* One agent's rows of whole samples. */
ss_lane_samples ss_share_of_samples(const ss_lane_samples *whole, ss_share share, ss_arena *arena);

/* The whole samples, as weights on the distinct rows of the table. */
ss_batch ss_lane_samples_batch(const ss_lane_samples *samples, ss_arena *arena);

/* A row, and the lanes that take it in one draw. */
typedef struct {
    int source;
    int32_t position;
    unsigned lanes;      /* as bits */
    bool is_replacement; /* and so of one lane */
} ss_pick;

/* In the table of its source. */
SS_INLINE int32_t ss_pick_id(const ss_lane_samples *samples, ss_pick pick)
{
    return pick.is_replacement ? samples->replacement[__builtin_ctz(pick.lanes)].new_id
                               : ss_sample_id(&samples->sources[pick.source], pick.position);
}

/* The rows of a draw in which source s takes position[s * stride], where the `replaced` lanes have
 * their own. Each lane is in exactly one pick. Returns how many there are. */
SS_INLINE int ss_pick_rows(const ss_lane_samples *samples, const int32_t *position, size_t stride,
                           unsigned replaced, ss_pick picks[SS_WIDTH])
{
    int count = 0;
    for (int s = 0; s < samples->source_count; s++)
        if (samples->lanes_of[s] & ~replaced)
            picks[count++] =
                (ss_pick){s, position[s * stride], samples->lanes_of[s] & ~replaced, false};
    for (; replaced; replaced &= replaced - 1) {
        const int lane = __builtin_ctz(replaced);
        picks[count++] = (ss_pick){samples->source_of[lane], samples->replacement[lane].position,
                                   1U << lane, true};
    }
    return count;
}

/* The same, where all take one position. */
int ss_picks_at(const ss_lane_samples *samples, int32_t position, ss_pick picks[SS_WIDTH]);

/* Gives each lane the stream of its seed. */
ss_lane_stream *ss_stream_of_lanes(const ss_lane_samples *samples, ss_purpose purpose,
                                   ss_distribution distribution, ss_arena *arena);

#endif
