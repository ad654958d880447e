# The sweep of result.h5, which holds its even seeds.
problem: {name: quadratic, dim: 2, mu: [0.5, 1]}
n: [4, 8]
seeds: 4
replays: 2
trace: 2
algorithms:
  - esp
  - {name: sgda, iterations: 20, max_n: 4}
