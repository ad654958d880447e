#include "data/random.h"

#include <gsl/gsl_randist.h>

static uint32_t next_word(ss_random *random)
{
    unsigned word = random->position % (4 * SS_PHILOX_BLOCKS);
    if (word == 0)
        ss_philox(random->stream, random->position / 4, random->words);
    random->position++;
    return random->words[word % 4][word / 4];
}

double ss_uniform(ss_random *random)
{
    uint64_t high = next_word(random), bits = high << 20 | next_word(random) >> 12;
    return ((double)bits + 0.5) * 0x1p-52;
}

static unsigned long get(void *state)
{
    return next_word(state);
}

static double get_double(void *state)
{
    return ss_uniform(state);
}

static const gsl_rng_type philox = {
    .name = "philox4x32-10", .max = UINT32_MAX, .get = get, .get_double = get_double};

void ss_random_start(ss_random *random, ss_stream stream)
{
    random->gsl = (gsl_rng){&philox, random};
    random->stream = stream;
    random->position = 0;
}

void ss_random_seek(ss_random *random, uint64_t position)
{
    random->position = position - position % (4 * SS_PHILOX_BLOCKS);
    next_word(random);
    random->position = position;
}

double ss_normal(ss_random *random)
{
    return gsl_ran_gaussian_ziggurat(&random->gsl, 1);
}

double ss_coin(ss_random *random)
{
    return 2.0 * (next_word(random) & 1) - 1;
}

int32_t ss_random_below(ss_random *random, int32_t bound)
{
    uint32_t high = next_word(random);
    return ss_scale_below(high, next_word(random), bound);
}
