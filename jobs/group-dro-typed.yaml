# The problem `groups` as a formula, to start from for a variant of it. group-dro.yaml describes the
# table.
problem:
  data: synthetic-minority.csv
  label: label
  group: group
  mu_x: 0.001
  mu_y: [0.1, 10]
  define: |
    min w[dim] in ball(15)
    max y[groups] in simplex
    share = E(range(groups) == group)
    f = y[group]/share[group]*softplus(-label*w's) + mu_x/2*|w|^2 - mu_y/2*|y|^2
    score accuracy = label*w's > 0
n: [100, 400, 1600]
seeds: 16
replays: 1
measures: [excess_primal_risk, worst_group_accuracy, argument_stability]
algorithms: [esp, mirror]
