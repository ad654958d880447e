# Weakly convex, weakly concave: training longer generalizes worse. With rho = -mu and step c/t,
# the mean error is (prod over t of (1 + c rho/t) - 1)/(rho n), which grows as T^(c rho).
problem: {name: quadratic, dim: 5, mu: -0.5, coupling: 0, radius: 1000, noise: sign}
n: {from: 10, to: 1000, points: 5}
seeds: 400
replays: 3
algorithms:
  - {name: gda, step: 1/t, iterations: [25, 100, 400, 1600], output: last}
  - {name: sgda, step: 1/t, iterations: [25, 100, 400, 1600], output: last}
