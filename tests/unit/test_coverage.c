/* How often the 95% intervals that are given cover a truth known in closed form. With the argument
 * `all` it runs ten times the trials and prints the tables of docs/evidence.md. */
#include "stats/power_law.h"
#include "stats/statistic.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

static int effort = 1;
static gsl_rng *random_numbers;

/* Each law is a function of a uniform u that rises with it, so its quantiles are known too. */
typedef struct {
    const char *name;
    double (*at)(double u, double shape);
    double shape, mean;
    int replays;
    double likeness;  /* the chance that a replay repeats its seed's first */
    int fewest_seeds; /* below which no sample shows the tail, and no method can allow for it */
} distribution;

static double near_normal(double u, double spread)
{
    return 1 + spread * (pow(u, 0.135) - pow(1 - u, 0.135)) / 0.1975; /* Tukey's lambda law */
}

static double exponential(double u, double shift)
{
    return shift - log1p(-u);
}

static double lognormal(double u, double sigma)
{
    return exp(sigma * gsl_cdf_ugaussian_Pinv(u));
}

static double pareto(double u, double exponent)
{
    return pow(1 - u, -1 / exponent);
}

static double coin(double u, double chance)
{
    return u > 1 - chance;
}

/* The last iterate of SGDA forgets a row by a factor 0.9 in each step since it was last drawn. */
static double last_iterate(double u, double n)
{
    return pow(0.9, floor(log(u) / log1p(-1 / n)));
}

/* A learner that does no better than a coin with some chance, and otherwise scores near 0.76. */
static double collapsing(double u, double chance)
{
    return u < chance ? 0.5 : 0.74 + 0.04 * (u - chance) / (1 - chance);
}

static const distribution scores[] = {
    {"beta(8, 1)", pow, 1.0 / 8, 8.0 / 9, .replays = 1},
    {"beta(1/4, 1)", pow, 4, 1.0 / 5, .replays = 1},
    {"1 with chance 0.9", coin, 0.9, 0.9, .replays = 1},
    {"collapses with chance 0.4", collapsing, 0.4, 0.656, .replays = 1},
    {"collapses with chance 0.2", collapsing, 0.2, 0.708, .replays = 1, .fewest_seeds = 25},
    {0},
};

static const distribution laws[] = {
    {"near normal", near_normal, 0.2, 1, .replays = 1},
    {"exponential", exponential, 0, 1, .replays = 1},
    {"exponential, 7 alike replays", exponential, 0, 1, .replays = 7, .likeness = 0.5},
    {"10 + exponential", exponential, 10, 11, .replays = 1, .fewest_seeds = 10},
    {"lognormal, sigma 1", lognormal, 1, 1.6487212707, .replays = 1},
    {"lognormal, sigma 2", lognormal, 2, 7.3890560989, .replays = 1, .fewest_seeds = 25},
    {"Pareto, exponent 2.5", pareto, 2.5, 2.5 / 1.5, .replays = 1, .fewest_seeds = 10},
    {"Pareto, exponent 1.5", pareto, 1.5, 3, .replays = 1, .fewest_seeds = 100},
    {"1 with chance 0.02, 7 replays", coin, 0.02, 0.02, .replays = 7},
    {"1 with chance 0.9", coin, 0.9, 0.9, .replays = 1},
    {"last iterate, n = 100", last_iterate, 100, 1 / (0.1 * 100 + 0.9), .replays = 7},
    {"last iterate, n = 1,000", last_iterate, 1e3, 1 / (0.1 * 1e3 + 0.9), .replays = 7},
    {"last iterate, n = 10,000", last_iterate, 1e4, 1 / (0.1 * 1e4 + 0.9), .replays = 7},
    {0},
};

static const int seed_counts[] = {5, 10, 25, 100, 1000};

static ss_draws draw(const distribution *law, int seeds, double scale, ss_arena *arena)
{
    double *values = SS_NEW(arena, double, seeds * law->replays);
    for (int i = 0; i < seeds * law->replays; i++) {
        bool repeats = i % law->replays && law->likeness > 0 &&
                       gsl_rng_uniform(random_numbers) < law->likeness;
        values[i] = repeats ? values[i - i % law->replays]
                            : scale * law->at(gsl_rng_uniform_pos(random_numbers), law->shape);
    }
    return (ss_draws){values, seeds, law->replays};
}

typedef struct {
    const distribution *law;
    int seeds;
    ss_statistic statistic;
    const ss_resamples *resamples;
} setting;

/* An interval less its truth. */
typedef ss_interval experiment(const setting *s, ss_arena *arena);

static ss_interval about(ss_interval interval, double truth)
{
    return (ss_interval){interval.low - truth, interval.high - truth};
}

static double truth_of(const setting *s)
{
    return ss_is_mean(s->statistic) ? s->law->mean
                                    : s->law->at(s->statistic.probability, s->law->shape);
}

static ss_interval one_value(const setting *s, ss_arena *arena)
{
    ss_draws draws = draw(s->law, s->seeds, 1, arena);
    return about(ss_statistic_of(draws, s->statistic, s->resamples, arena).interval, truth_of(s));
}

static ss_interval score(const setting *s, ss_arena *arena)
{
    ss_estimate mean = ss_mean_estimate(draw(s->law, s->seeds, 1, arena), arena);
    ss_narrow_to_a_share(&mean);
    return about(mean.interval, truth_of(s));
}

/* The second algorithm has half the first's values, and shares every other seed's luck. */
static ss_estimate paired_difference(const setting *s, ss_arena *arena)
{
    ss_draws first = draw(s->law, s->seeds, 1, arena), second = draw(s->law, s->seeds, 0.5, arena);
    for (size_t i = 0; i < ss_draws_size(first); i++)
        if (i / first.per_seed % 2)
            ((double *)second.values)[i] = first.values[i] / 2;
    return ss_statistic_difference(first, second, s->statistic, s->resamples, arena);
}

static ss_interval difference(const setting *s, ss_arena *arena)
{
    return about(paired_difference(s, arena).interval, truth_of(s) / 2);
}

static ss_interval score_difference(const setting *s, ss_arena *arena)
{
    ss_estimate gap = paired_difference(s, arena);
    ss_limit_the_stretch(&gap);
    return about(gap.interval, truth_of(s) / 2);
}

/* The exponent is 1. For the last iterate it is the hits that grow rare, as in a real sweep. */
static ss_interval exponent(const setting *s, ss_arena *arena)
{
    enum { POINTS = 5 };
    double x[POINTS];
    ss_estimate y[POINTS];
    for (int i = 0; i < POINTS; i++) {
        distribution at_n = *s->law;
        bool thins = at_n.at == last_iterate && ss_is_mean(s->statistic);
        double growth = pow(2, i);
        at_n.shape *= thins ? growth / 2 : 1;
        x[i] = thins ? at_n.shape + 9 : growth;
        ss_draws draws = draw(&at_n, s->seeds, thins ? 1 : 1 / growth, arena);
        y[i] = ss_statistic_of(draws, s->statistic, s->resamples, arena);
    }
    ss_curve curve = {.count = POINTS, .x = x, .y = y, .floor = (double[POINTS]){0}};
    return about(ss_power_law_fit(&curve).interval, 1);
}

typedef struct {
    int trials, given, covered;
} tally;

static tally simulate(experiment *run, const setting *s)
{
    tally t = {.trials = effort * (s->seeds < 100 ? 200 : s->seeds == 100 ? 100 : 20)};
    for (int trial = 0; trial < t.trials; trial++) {
        SS_SCRATCH(scratch);
        ss_interval interval = run(s, &scratch);
        t.given += !isnan(interval.low);
        t.covered += interval.low <= 1e-12 && interval.high >= -1e-12;
    }
    return t;
}

typedef struct {
    const char *title;
    experiment *run;
    ss_statistic statistic;
    const distribution *among;
} trial_kind;

/* Each setting must be consistent with 90%, or so seldom give an interval that under 5% of its
 * trials mislead. All together must reach 93%, or 90% for scores. */
static void assert_coverage(void **state)
{
    const trial_kind *kind = *state;
    tally all = {0};
    int failures = 0;
    for (const distribution *law = kind->among; law->name; law++) {
        for (int i = 0; i < SS_COUNT(seed_counts); i++) {
            SS_SCRATCH(arena);
            setting s = {law, seed_counts[i], kind->statistic,
                         ss_resamples_new(seed_counts[i], &arena)};
            tally t = simulate(kind->run, &s);
            int missed = t.given - t.covered;
            bool is_low = missed > 0.05 * t.trials && s.seeds >= law->fewest_seeds &&
                          gsl_cdf_binomial_Q(missed - 1, 0.1, t.given) < 0.01;
            failures += is_low;
            all = (tally){all.trials + t.trials, all.given + t.given, all.covered + t.covered};
            if (effort > 1)
                printf("| %3.0f (%3.0f)%s", 100.0 * t.covered / t.given, 100.0 * t.given / t.trials,
                       is_low ? "!" : " ");
        }
        if (effort > 1)
            printf("| %s\n", law->name);
    }
    print_message("%d of %d covered, in %d trials\n", all.covered, all.given, all.trials);
    assert_int_equal(failures, 0);
    assert_true(all.covered >= (kind->among == scores ? 0.9 : 0.93) * all.given);
    assert_true(all.given >= (kind->statistic.probability < 0.99 ? 0.2 : 0.05) * all.trials);
}

static const trial_kind kinds[] = {
    {"a mean", one_value, {"mean", 0}, laws},
    {"a difference of means", difference, {"mean", 0}, laws},
    {"the exponent of a mean", exponent, {"mean", 0}, laws},
    {"a mean score", score, {"mean", 0}, scores},
    {"a difference of mean scores", score_difference, {"mean", 0}, scores},
#define QUANTILE(name, p)                                                                          \
    {"a " name, one_value, {name, p}, laws},                                                       \
        {"a difference of " name "s", difference, {name, p}, laws},                                \
    {                                                                                              \
        "the exponent of a " name, exponent, {name, p}, laws                                       \
    }
    QUANTILE("q95", 0.95),
    QUANTILE("median", 0.5),
    QUANTILE("q99", 0.99),
    QUANTILE("q10", 0.1),
};

enum { USUAL_KINDS = 9 }; /* The others run only with `all`. */

int main(int argc, char **argv)
{
    (void)argv;
    effort = argc > 1 ? 10 : 1;
    random_numbers = gsl_rng_alloc(gsl_rng_taus2);
    struct CMUnitTest tests[SS_COUNT(kinds)];
    for (int i = 0; i < SS_COUNT(kinds); i++)
        tests[i] = (struct CMUnitTest){.name = kinds[i].title,
                                       .test_func = assert_coverage,
                                       .initial_state = (void *)&kinds[i]};
    int failed = _cmocka_run_group_tests("coverage", tests,
                                         effort > 1 ? SS_COUNT(kinds) : USUAL_KINDS, NULL, NULL);
    gsl_rng_free(random_numbers);
    return failed;
}
