/* Ways of doing less work, which change results only by rounding. A sweep can switch off each. */
#ifndef SS_CELL_SHORTCUTS_H
#define SS_CELL_SHORTCUTS_H

typedef enum {
    SS_SPAN,
    SS_EMPTY_COLUMNS,
    SS_LEAPS,
    SS_LAZY_SCALING,
    SS_ONE_PASS,
    SS_BATCH_PRODUCTS,
    SS_BATCH_COEFFICIENTS,
    SS_STOPPING,
    SS_HESSIAN,
    SS_RESTRICTION,
    SS_CLOSED_FORMS,
    SS_SHORTCUTS
} ss_shortcut;

/* A bit for each that is allowed. */
typedef unsigned ss_shortcuts;
enum { SS_ALL_SHORTCUTS = (1 << SS_SHORTCUTS) - 1 };

/* As a sweep has them; they end with NULL. */
static const char *const ss_shortcut_names[SS_SHORTCUTS + 1] = {
    [SS_SPAN] = "span",
    [SS_EMPTY_COLUMNS] = "empty_columns",
    [SS_LEAPS] = "leaps",
    [SS_LAZY_SCALING] = "lazy_scaling",
    [SS_ONE_PASS] = "one_pass",
    [SS_BATCH_PRODUCTS] = "batch_products",
    [SS_BATCH_COEFFICIENTS] = "batch_coefficients",
    [SS_STOPPING] = "stopping",
    [SS_HESSIAN] = "hessian",
    [SS_RESTRICTION] = "restriction",
    [SS_CLOSED_FORMS] = "closed_forms",
};

#endif
