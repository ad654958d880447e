# A problem plug-in on a CSV. The table is synthetic: three groups of unequal size, each with its
# own slopes, and Gaussian noise.
problem:
  plugin: group-robust.c
  data: synthetic-groups.csv
  columns: [one, dose, age, response, group]
n: {from: 256, to: 4096, points: 5}
seeds: 200
replays: 3
algorithms:
  - esp
  - {name: sgda, step: 1/(mu*(t+20)), iterations: 20*n}
