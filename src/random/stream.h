/* Random streams from a counter generator. A stream is a function of its name alone and can be
 * entered anywhere, so no result depends on the order of work, and a checkpoint needs only a
 * position. All CPU paths give the same bits. */
#ifndef SS_RANDOM_STREAM_H
#define SS_RANDOM_STREAM_H

#include <saddlesweep/random.h>
#include <stdint.h>

/* Results depend on these numbers. */
typedef enum {
    SS_FOR_SAMPLE,
    SS_FOR_REPLAYS,
    SS_FOR_BATCHES,
    SS_FOR_SHUFFLES,
    SS_FOR_POPULATION,
    SS_FOR_PROBES,
    SS_FOR_START,
    SS_FOR_SIGMA,
    SS_FOR_UPDATES,
    SS_FOR_GRADIENTS,
    SS_FOR_CANDIDATES,
    SS_FOR_FIXED
} ss_purpose;

typedef struct {
    uint32_t seed, n;
    uint32_t purpose;
} ss_stream;

enum { SS_MOST_AGENTS = 1 << 16 };

/* Each agent of a run has streams of its own. The first one's are those of a run with no others. */
static inline ss_stream ss_stream_of_agent(ss_stream stream, int agent)
{
    stream.purpose += (uint32_t)agent << 8;
    return stream;
}

enum { SS_RANDOM_BLOCK = 64 };

/* A stream has a sequence of words and, independent of it, one of normal deviates. Both are made a
 * block at a time. */
typedef struct {
    void (*words)(ss_stream stream, uint64_t block, uint64_t out[SS_RANDOM_BLOCK]);
    void (*normals)(ss_stream stream, uint64_t block, double out[SS_RANDOM_BLOCK]);
} ss_generator;

extern const ss_generator ss_generator_baseline, ss_generator_avx2, ss_generator_avx512;

/* Reads a stream in order. */
struct ss_random {
    const ss_generator *generator;
    ss_stream stream;
    uint64_t words_taken, normals_taken;
    uint64_t words[SS_RANDOM_BLOCK];
    double normals[SS_RANDOM_BLOCK];
};

void ss_random_start(ss_random *random, ss_stream stream);

/* Goes to that word. */
void ss_random_seek(ss_random *random, uint64_t position);

/* Scales a word to a whole number below `bound`, with a relative bias under 2^-33. */
static inline int32_t ss_scale_below(uint64_t word, uint32_t bound)
{
    return (int32_t)(((word >> 32) * bound + ((word & UINT32_MAX) * bound >> 32)) >> 32);
}

/* Scales a word to a number strictly between 0 and 1. */
static inline double ss_scale_to_unit(uint64_t word)
{
    return ((double)(int64_t)(word >> 12) + 0.5) * 0x1p-52;
}

/* Takes one word. */
int32_t ss_random_below(ss_random *random, int32_t bound);

#endif
