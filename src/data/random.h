/* Random streams from the counter generator Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). A
 * stream is a function of its name alone and can be entered anywhere, so no result depends on the
 * order of work, and a checkpoint needs only a position. */
#ifndef SS_DATA_RANDOM_H
#define SS_DATA_RANDOM_H

#include <gsl/gsl_rng.h>
#include <saddlesweep/random.h>
#include <stdint.h>

/* Results depend on these numbers. */
typedef enum {
    SS_FOR_SAMPLE,
    SS_FOR_REPLAYS,
    SS_FOR_BATCHES,
    SS_FOR_SHUFFLES,
    SS_FOR_POPULATION,
    SS_FOR_PROBES
} ss_purpose;

typedef struct {
    uint32_t seed, n;
    ss_purpose purpose;
} ss_stream;

enum { SS_PHILOX_BLOCKS = 16 };

/* words[w][b] is word w of block number first + b. Inline, so that each CPU path vectorizes it. */
static inline void ss_philox(ss_stream stream, uint64_t first,
                             uint32_t words[restrict 4][SS_PHILOX_BLOCKS])
{
    for (int b = 0; b < SS_PHILOX_BLOCKS; b++) {
        uint32_t c0 = (uint32_t)(first + b), c1 = (first + b) >> 32, c2 = 0, c3 = stream.purpose;
        uint32_t k0 = stream.seed, k1 = stream.n;
#pragma GCC unroll 10
        for (int round = 0; round < 10; round++, k0 += 0x9E3779B9, k1 += 0xBB67AE85) {
            uint64_t p0 = (uint64_t)0xD2511F53 * c0, p1 = (uint64_t)0xCD9E8D57 * c2;
            c0 = (uint32_t)(p1 >> 32) ^ c1 ^ k0;
            c1 = (uint32_t)p1;
            c2 = (uint32_t)(p0 >> 32) ^ c3 ^ k1;
            c3 = (uint32_t)p0;
        }
        words[0][b] = c0;
        words[1][b] = c1;
        words[2][b] = c2;
        words[3][b] = c3;
    }
}

/* Scales 64 random bits to a whole number below `bound`, with a bias under 2^-33. */
static inline int32_t ss_scale_below(uint32_t high, uint32_t low, uint32_t bound)
{
    return (int32_t)(((uint64_t)high * bound + ((uint64_t)low * bound >> 32)) >> 32);
}

/* Reads a stream in order. It points into itself, so it is not copied. */
struct ss_random {
    gsl_rng gsl;
    ss_stream stream;
    uint64_t position; /* in words */
    uint32_t words[4][SS_PHILOX_BLOCKS];
};

void ss_random_start(ss_random *random, ss_stream stream);

void ss_random_seek(ss_random *random, uint64_t position);

int32_t ss_random_below(ss_random *random, int32_t bound);

#endif
