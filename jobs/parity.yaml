# Demographic parity, by its Lagrangian: the mean scores of two groups may differ by `slack`.
# Without `group` they are the two labels, so all that the model learns counts against it.
problem:
  dim: 10
  rows: 1024
  slack: [0.1, 0.3, 1]
  define: |
    min w[dim] in ball(10)
    max y[2] in box(0, 10)
    gap = w's*((group == 1)/E(group == 1) - (group == 2)/E(group == 2))
    f = softplus(-label*w's) + y[1]*(gap - slack) + y[2]*(-gap - slack)
    measure parity = abs(E(w's > 0 and group == 1)/E(group == 1) - E(w's > 0 and group == 2)/E(group == 2))
n: [50, 400]
seeds: 16
replays: 1
measures: [primal_risk, parity, empirical_parity, argument_stability]
algorithms: [esp, sgda]
