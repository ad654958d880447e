# One pass of SGDA on a quadratic game whose noise has no variance, with and without clipping.
# The saddle point is x = -1/2, y = 1/2. The distance to it needs no population, so it is taken on the sample.
problem:
  dim: 5
  nu: 1.5
  define: |
    draw z = 1 + student(nu, dim)
    min x[dim]
    max y[dim]
    f = x'z - x'y + |x|^2/2 - |y|^2/2
    measure miss = |x + 0.5|^2
n: [32, 100, 316, 1000, 3162]
seeds: 1000
replays: 0
measures: [empirical_miss]
algorithms:
  - {name: sgda, label: plain, step: 1/t, iterations: n, sampling: shuffle, output: last}
  - {name: sgda, label: clipped, step: 1/t, iterations: n, sampling: shuffle, output: last, clip: 10}
