#include "measure/lanes/held_out.h"

/* The different rows of each lane's sample, with weight 1. */
static ss_batch seen_rows(const ss_terms *t)
{
    ss_batch seen = t->risk[SS_SAMPLE]->batch;
    ss_lanes *weight = SS_NEW(t->context.arena, ss_lanes, seen.count);
    for (int i = 0; i < seen.count; i++)
        weight[i] = ss_select(seen.weight[i] > 0, 1.0, 0.0);
    seen.weight = weight;
    return seen;
}

/* The sum of f over the different rows of each sample, and their number. */
static ss_lanes sum_over_seen(ss_terms *t, ss_lanes *seen)
{
    const ss_source *source = &t->context.instance->source;
    *seen = ss_all((double)source->n);
    if (source->sampler || source->distinct)
        return *seen * ss_at_output(t, SS_SAMPLE)->mean.value;
    t->seen = t->seen ? t->seen : ss_plain_risk(&t->context, seen_rows(t));
    *seen = ss_all(0.0);
    for (int i = 0; i < t->seen->batch.count; i++)
        *seen += t->seen->batch.weight[i];
    return ss_value_at_output(t, t->seen, NULL);
}

/* It is what the seen rows leave of the population's sum, which spares a pass over all the rows. */
ss_bounded ss_unseen_risk(ss_terms *t)
{
    const ss_evaluation *all = ss_at_output(t, SS_POPULATION);
    const double rows = t->context.instance->source.rows->count;
    ss_lanes seen;
    const ss_lanes sum = sum_over_seen(t, &seen), unseen = rows - seen;
    const ss_lanes rounding = rows * all->mean.from_rounding +
                              seen * ss_rounding_of_value(&t->context, sum / seen, t->point);
    return (ss_bounded){ss_select(unseen > 0, (rows * all->mean.value - sum) / unseen, (double)NAN),
                        all->row_error - all->mean.from_rounding,
                        .from_rounding = rounding / unseen};
}

ss_bounded ss_test_risk(ss_terms *t)
{
    const ss_rows *rows = t->context.instance->source.test;
    t->test =
        t->test ? t->test : ss_plain_risk(&t->context, (ss_batch){rows, .count = rows->count});
    const ss_lanes value = ss_risk_value(t->test, t->point, NULL);
    /* The declared constants hold for the population, whose longest row may be shorter. */
    const double longer =
        fmax(1, rows->largest_norm / t->context.instance->source.rows->largest_norm);
    return (ss_bounded){
        value,
        longer * longer *
            ss_effect_of_move(&t->test->function, t->point, t->point_error, t->scratch),
        .from_rounding = ss_rounding_of_value(&t->context, value, t->point)};
}
