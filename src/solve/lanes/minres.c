#include "solve/lanes/minres.h"

#include "base/lanes/vectors.h"
#include "solve/solvers.h"

enum { MOST_PRODUCTS = 2000 };

/* A residual to which A responds by this share of its norm lies in its null space, or nearly. */
static const double FLAT = 1e-6;

/* The last two Givens rotations of the tridiagonal matrix, and its last off-diagonal entry. */
typedef struct {
    ss_lanes cosine, sine, older_cosine, older_sine, beta;
} rotations;

/* If the Lanczos vectors are kept and held orthogonal, `size` products solve the system however
 * ill-conditioned it is. Otherwise five vectors are all the memory. */
static bool keeps_basis(const ss_minres *m)
{
    return m->size <= SS_MINRES_LARGEST_BASIS;
}

static ss_lanes *lanczos_vector(ss_minres *m, int k)
{
    ss_lanes **slot = &m->lanczos[keeps_basis(m) ? k : k % 3];
    if (!*slot)
        *slot = SS_NEW(m->arena, ss_lanes, m->size);
    return *slot;
}

/* Makes `next`, which is A times vector k, orthogonal to the vectors so far. Returns alpha. */
static ss_lanes orthogonalize(ss_minres *m, int k, ss_lanes beta, ss_lanes *next)
{
    const ss_lanes *v = lanczos_vector(m, k);
    if (k > 0)
        ss_add_scaled(next, next, -beta, lanczos_vector(m, k - 1), m->size);
    ss_lanes alpha = ss_dot(v, next, m->size);
    ss_add_scaled(next, next, -alpha, v, m->size);
    for (int i = 0; keeps_basis(m) && i <= k; i++)
        ss_add_scaled(next, next, -ss_dot(m->lanczos[i], next, m->size), m->lanczos[i], m->size);
    return alpha;
}

/* Rotates the new column (beta, alpha, next_beta), and gives its three entries from the top.
 * Returns |A r| / |r| for the residual r so far. */
static ss_lanes rotate(rotations *r, ss_lanes alpha, ss_lanes next_beta, ss_lanes column[3])
{
    ss_lanes diagonal = r->cosine * alpha - r->older_cosine * r->sine * r->beta;
    column[0] = r->older_sine * r->beta;
    column[1] = r->sine * alpha + r->older_cosine * r->cosine * r->beta;
    column[2] = ss_sqrt(diagonal * diagonal + next_beta * next_beta);
    *r = (rotations){diagonal / column[2], next_beta / column[2], r->cosine, r->sine, next_beta};
    ss_lanes below = r->older_cosine * next_beta;
    return ss_sqrt(diagonal * diagonal + below * below);
}

static ss_lanes start(ss_minres *m, ss_mask lanes, ss_lanes *b)
{
    if (!m->lanczos) {
        m->lanczos = SS_NEW(m->arena, ss_lanes *, keeps_basis(m) ? m->size + 1 : 3);
        m->direction[0] = SS_NEW(m->arena, ss_lanes, m->size);
        m->direction[1] = SS_NEW(m->arena, ss_lanes, m->size);
    }
    ss_lanes norm = ss_norm(b, m->size), inverse = 1 / norm, *v = lanczos_vector(m, 0);
    for (int j = 0; j < m->size; j++) {
        v[j] = ss_select(lanes & (norm > 0), b[j] * inverse, 0.0);
        b[j] = m->direction[0][j] = m->direction[1][j] = ss_all(0.0);
    }
    return norm;
}

ss_lanes ss_minres_solve(ss_minres *m, ss_mask lanes, ss_minres_goal goal, ss_lanes *b,
                         ss_lanes *products)
{
    const ss_lanes norm = start(m, lanes, b);
    ss_lanes *u = b, left = ss_all(1.0), matrix_norm = {0};
    rotations r = {.cosine = ss_all(1.0), .older_cosine = ss_all(1.0)};
    lanes &= norm > 0;
    int most_products = keeps_basis(m) ? m->size : MOST_PRODUCTS;
    for (int k = 0; k < most_products && ss_any(lanes); k++) {
        const ss_lanes *v = lanczos_vector(m, k), *newer = m->direction[k % 2];
        ss_lanes *next = lanczos_vector(m, k + 1), *older = m->direction[1 - k % 2], column[3];
        if (!m->multiply(m->context, v, next))
            break;
        *products += ss_select(lanes, 1.0, 0.0);
        ss_lanes alpha = orthogonalize(m, k, r.beta, next);
        ss_lanes response = rotate(&r, alpha, ss_norm(next, m->size), column);
        matrix_norm = ss_max(matrix_norm, column[2]);
        lanes &= (ss_abs(left) > goal.maybe_noise) | (response > FLAT * matrix_norm);
        lanes &= column[2] > 0;
        ss_lanes length = r.cosine * left * norm, per_pivot = 1 / column[2], per_beta = 1 / r.beta;
        left = ss_select(lanes, -r.sine * left, left);
        ss_mask goes_on = lanes & (ss_abs(left) > goal.reduction);
        for (int j = 0; j < m->size; j++) {
            older[j] = (v[j] - column[0] * older[j] - column[1] * newer[j]) * per_pivot;
            u[j] = ss_select(lanes, ss_fma(length, older[j], u[j]), u[j]);
            next[j] = ss_select(goes_on, next[j] * per_beta, 0.0);
        }
        lanes = goes_on;
    }
    return ss_abs(left);
}
