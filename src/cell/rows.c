#include "cell/rows.h"

#include "base/memory_limit.h"
#include "cell/cache.h"
#include "sample/fresh.h"

#include <math.h>

/* In a synthetic data set: 16 GB. */
static const double MOST_NUMBERS = 0x1p31;

/* The rows of a block of fresh draws must have ids. */
enum { LARGEST_FRESH_SAMPLE = 10000000 };

static const char *const SYNTHETIC_KEYS[] = {"dim", "rows", "classes", NULL};

/* Keys that would be silently ignored are refused. */
static bool refuse_unused(const ss_key_table *table, const char *const *names, const char *why,
                          const char **blamed, ss_error *error)
{
    for (; *names; names++) {
        bool own = ss_key_find(table->keys, *names) < table->own_count;
        if (!own && !ss_key_is_default(table, *names)) {
            *blamed = *names;
            return ss_refuse(error, "%s %s", *names, why);
        }
    }
    return true;
}

static ss_row_form form_of(const ss_key_table *table, const ss_problem *problem)
{
    const ss_value *scale = ss_key_value(table, "scale"),
                   *intercept = ss_key_value(table, "intercept");
    ss_row_form form = {.labelled = problem->data == SS_LABELLED_ROWS,
                        .labels = problem->data == SS_LABELLED_ROWS ? problem->labels : SS_SIGNS,
                        .scale = scale->text ? (ss_scale)scale->number : SS_SCALE_NONE,
                        .may_be_sparse = problem->takes_sparse_rows};
    form.intercept = problem->takes_intercept &&
                     (intercept->text ? intercept->number != 0 : form.scale == SS_SCALE_AUTO);
    form.grouped = problem->takes_groups || ss_key_value(table, "group")->text;
    return form;
}

static ss_spelling spelling_of(const ss_key_table *table)
{
    const ss_value *spelling = ss_key_value(table, "spelling");
    if (spelling->text)
        return spelling->number != 0 ? SS_SPELLING_EXACT : SS_SPELLING_LOOSE;
    return ss_key_value(table, "data")->is_stored ? SS_SPELLING_LOOSE_LABELS : SS_SPELLING_REFUSE;
}

static bool read_rows(ss_instance *instance, const ss_key_table *table, ss_cache *cache,
                      const char **blamed, ss_error *error)
{
    if (!refuse_unused(table, SYNTHETIC_KEYS,
                       "is for synthetic rows, and cannot be used with `data`", blamed, error))
        return false;
    ss_data_request request = {.path = instance->data_path,
                               .test_path = ss_key_value(table, "test")->text,
                               .form = form_of(table, instance->problem),
                               .label = ss_key_value(table, "label")->text,
                               .positive = ss_key_value(table, "positive")->text,
                               .group = ss_key_value(table, "group")->text,
                               .ignore = ss_key_value(table, "ignore")->text,
                               .columns = ss_key_value(table, "columns")->text,
                               .missing = (ss_missing)ss_key_value(table, "missing")->number,
                               .spelling = spelling_of(table)};
    instance->dataset = ss_cache_file(cache, &request, error);
    *blamed = instance->dataset ? NULL : "data";
    if (instance->dataset && request.test_path) {
        const ss_rows test = ss_dataset_rows(ss_dataset_test(instance->dataset));
        instance->source.test = ss_arena_copy(table->arena, &test, 1, sizeof test);
    }
    return instance->dataset;
}

static bool may_draw_afresh(const ss_instance *instance, ss_error *error)
{
    if (instance->problem->populate)
        return ss_refuse(error, "rows cannot be fresh, since those of %s are not independent draws",
                         instance->problem->name);
    return instance->shape.n <= LARGEST_FRESH_SAMPLE ||
           ss_refuse(error,
                     "on fresh draws n may be at most %d; give a number of `rows`, for a finite "
                     "population",
                     LARGEST_FRESH_SAMPLE);
}

/* They stay in the cache, and are held three times while they are packed. */
static bool has_room_for_means(const ss_cache *cache, double rows, double dim, ss_error *error)
{
    const double bytes =
        ss_cache_data_bytes(cache) + rows * dim * (2 * sizeof(double) + SS_ENTRY_BYTES);
    return (bytes <= ss_bytes_allowed(1) && rows * dim <= MOST_NUMBERS) ||
           ss_refuse(error,
                     "the means in the objective take 128 max(n, dim) fresh draws, which need %.3g "
                     "GB of memory; give a number of `rows`, or a smaller n or dim",
                     1e-9 * bytes);
}

static bool draw_rows(ss_instance *instance, const ss_key_table *table, ss_cache *cache,
                      const char **blamed, ss_error *error)
{
    const ss_problem *problem = instance->problem;
    if (problem->data == SS_RAW_ROWS && !problem->sample && !problem->populate)
        return ss_refuse(error, "%s needs `data`", problem->name);
    if (!refuse_unused(table,
                       (const char *const[]){"label", "positive", "group", "ignore", "columns",
                                             "missing", "spelling", "test", NULL},
                       "needs `data`", blamed, error))
        return false;
    double rows = ss_key_value(table, "rows")->number,
           dim = problem->features ? problem->features(instance->params)
                                   : ss_key_value(table, "dim")->number;
    const bool is_fresh = rows == 0;
    *blamed = "rows";
    if (is_fresh && !may_draw_afresh(instance, error))
        return false;
    if (is_fresh)
        rows =
            problem->takes_means ? ss_fewest_draws(instance->shape.n, (int)dim) : SS_FEWEST_DRAWS;
    if (is_fresh && problem->takes_means && !has_room_for_means(cache, rows, dim, error))
        return false;
    if (rows * dim > MOST_NUMBERS)
        return ss_refuse(error, "rows times %s is %.0f; the limit is %.0f",
                         problem->features ? "the size of z" : "dim", rows * dim, MOST_NUMBERS);
    ss_row_form form = form_of(table, problem);
    *blamed = "classes";
    if (form.labels == SS_CLASSES) {
        form.classes = (int)ss_key_value(table, "classes")->number;
        if (!problem->sample && !problem->populate && form.classes > dim)
            return ss_refuse(error, "synthetic rows need a feature for each class; raise `dim`");
    }
    *blamed = NULL;
    form.may_be_sparse &= !is_fresh;
    const ss_drawn_rows drawn =
        ss_cache_drawn_rows(cache, problem, instance->params, (int)rows, (int)dim, form);
    instance->dataset = drawn.dataset;
    instance->source.sampler = is_fresh ? drawn.sampler : NULL;
    instance->last_block = ss_cache_last_block(cache);
    return drawn.dataset ||
           ss_refuse(error,
                     "%s draws a class that is no whole number from 1 to `classes`, which is %d",
                     problem->name, form.classes);
}

/* Fresh draws differ anyway. */
static bool choose_replacement(ss_instance *instance, const ss_key_table *table, int replays,
                               const char **blamed, ss_error *error)
{
    const ss_value *replace = ss_key_value(table, "replace");
    const int n = instance->shape.n, rows = instance->shape.rows->count;
    if (!replace->text || replace->number != 0)
        return true;
    *blamed = "replace";
    if (instance->source.sampler)
        return ss_refuse(error, "replace changes nothing on fresh draws; remove it, or give a "
                                "number of `rows`");
    if (n > rows)
        return ss_refuse(error,
                         "with `replace: false`, n may be at most the number of rows, %d, "
                         "and is %d",
                         rows, n);
    if (n == rows && replays > 0)
        return ss_refuse(error,
                         "with `replace: false`, n = %d takes all the rows and leaves none "
                         "for a replay; lower n, or set `replays: 0`",
                         n);
    *blamed = NULL;
    return instance->source.distinct = true;
}

/* What `dim` means in a problem's formulas */

typedef struct {
    ss_instance *instance;
    const ss_key_table *table;
    ss_cache *cache;
} dim_finder;

/* Its keys are not all known yet, so 1 stands in for each formula. The guess is checked later. */
static bool guess_features(const dim_finder *f, double *dim, ss_error *error)
{
    const ss_problem *problem = f->instance->problem;
    ss_key_table guess = *f->table;
    ss_value *values = ss_arena_copy(guess.arena, guess.values, guess.count, sizeof *values);
    for (int i = 0; i < guess.count; i++)
        values[i].number = values[i].text && isnan(values[i].number) ? 1 : values[i].number;
    guess.values = values;
    const ss_params *params =
        ss_params_of(&guess, problem->params_size, &guess.scope->blamed, error);
    *dim = params ? problem->features(params) : NAN;
    return params;
}

static bool find_dim(void *context, ss_symbol symbol, const char *key, ss_error *error)
{
    const dim_finder *f = context;
    const ss_problem *problem = f->instance->problem;
    const ss_value *given = ss_key_value(f->table, "dim");
    ss_scope *scope = f->table->scope;
    double *dim = &scope->symbols[symbol];
    (void)key;
    if (f->instance->data_path && !(problem->features && given->text)) {
        if (!read_rows(f->instance, f->table, f->cache, &scope->blamed, error))
            return false;
        *dim = ss_dataset_rows(f->instance->dataset).dim;
        return true;
    }
    if (!given->text && problem->features)
        return guess_features(f, dim, error);
    if (!ss_scope_resolve(scope, ss_core_position(f->table, "dim"), error))
        return false;
    *dim = given->number + (!problem->features && form_of(f->table, problem).intercept);
    return true;
}

bool ss_resolve_problem_keys(ss_instance *instance, ss_key_table *table, ss_cache *cache,
                             const char **blamed, ss_error *error)
{
    ss_scope *scope = instance->keys = ss_key_table_open(table, NULL);
    instance->data_path = ss_key_value(table, "data")->text;
    /* Their defaults say nothing of a file, so no formula may take them for numbers. */
    for (const char *const *name = SYNTHETIC_KEYS; instance->data_path && *name; name++)
        if (ss_key_find(scope->keys, *name) >= table->own_count)
            scope->keys[ss_key_find(scope->keys, *name)].type = SS_KEY_TEXT;
    scope->symbols[SS_SYMBOL_N] = instance->shape.n;
    dim_finder finder = {instance, table, cache};
    const bool resolved = ss_scope_resolve_all(scope, find_dim, &finder, error);
    *blamed = scope->blamed;
    return resolved;
}

bool ss_find_rows(ss_instance *instance, const ss_key_table *table, int replays, ss_cache *cache,
                  const char **blamed, ss_error *error)
{
    if (instance->problem->data == SS_EXACT_MEAN) {
        instance->dim = instance->shape.dim = (int)ss_key_value(table, "dim")->number;
        return true;
    }
    if (!(instance->data_path ? read_rows : draw_rows)(instance, table, cache, blamed, error))
        return false;
    ss_rows rows = ss_dataset_rows(instance->dataset);
    if (instance->source.sampler) /* The zeros of some draws say nothing of the next. */
        rows.start = NULL, rows.column = NULL, rows.nonzero = rows.label = NULL;
    instance->shape.rows = ss_arena_copy(table->arena, &rows, 1, sizeof rows);
    instance->shape.dim = rows.dim;
    const ss_value *dim = ss_key_value(table, "dim");
    instance->dim = instance->problem->features && dim->text ? (int)dim->number : rows.dim;
    const double named = instance->keys->symbols[SS_SYMBOL_DIM];
    if (!isnan(named) && named != instance->dim)
        return ss_refuse(error,
                         "in %s, dim follows from keys that are formulas; name those in its place",
                         instance->problem->name);
    return choose_replacement(instance, table, replays, blamed, error);
}
