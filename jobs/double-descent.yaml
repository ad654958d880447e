# Regression on Gaussian features, on both sides of n = dim, with and without a ridge.
problem:
  dim: 80
  decay: 0
  noise: 0.25
  define: |
    fixed teacher = normal(dim)/sqrt(dim)
    draw s = normal(dim)*range(dim)^(-decay/2)
    draw target = teacher's + noise*normal()
    min w[dim]
    f = (w's - target)^2
n: [10, 20, 30, 40, 50, 60, 68, 74, 78, 80, 82, 86, 94, 110, 140, 200, 320]
seeds: 32
replays: 0
measures: [risk]
algorithms:
  - {name: esp, label: ridgeless}
  - {name: esp, label: ridge, regularization: 10/n}
