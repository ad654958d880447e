/* Prints the GFLOP/s of one core when it does nothing but fused multiply-adds. */
#include <saddlesweep/lanes.h>
#include <stdio.h>
#include <time.h>

enum { CHAINS = 12, ROUNDS = 20000000 };

static double gigaflops(void)
{
    ss_lanes chain[CHAINS];
    for (int k = 0; k < CHAINS; k++)
        chain[k] = ss_all((double)k);
    clock_t start = clock();
    for (int round = 0; round < ROUNDS; round++) {
        SS_UNROLLED
        for (int k = 0; k < CHAINS; k++)
            chain[k] = ss_fma(chain[k], 0.999, 0.001);
    }
    volatile double kept = ss_dot(chain, chain, CHAINS)[0];
    (void)kept;
    return 2e-9 * SS_WIDTH * CHAINS * ROUNDS * CLOCKS_PER_SEC / (double)(clock() - start);
}

int main(void)
{
    double best = 0;
    for (int i = 0; i < 8; i++)
        best = fmax(best, gigaflops());
    printf("%.1f\n", best);
}
