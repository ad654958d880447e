# KL-regularized DRO, in its dual form. A smaller lambda lets the adversary lean harder on the worst
# rows, so the risk rests on fewer of them.
problem:
  dim: 10
  rows: 1024
  lambda: [0.3, 1, 3]
  define: |
    min w[dim] in ball(10)
    auxiliary eta in box(0, 30)
    f = eta + lambda*(exp((softplus(-label*w's) - eta)/lambda) - 1) + 0.005*|w|^2
n: [25, 100, 400]
seeds: 16
replays: 1
measures: [primal_error, excess_primal_risk, argument_stability]
algorithms: [esp, sgda]
