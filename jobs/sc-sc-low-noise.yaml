# Strongly convex, strongly concave, and f has no variance at the saddle point. Every measure
# falls as 1/n. The schedules are those of Li and Liu's Table 1, with SGDA's shortened.
problem: {name: quadratic, dim: 5, mu: 1, radius: 2, noise: sign, shift: 0}
n: {from: 16, to: 1024, points: 7}
seeds: 200
replays: 3
algorithms:
  - esp
  - gda
  - {name: sgda, iterations: n^2, max_n: 512}
  - ppm
  - {name: eg, output: midpoint}
  - ogda
