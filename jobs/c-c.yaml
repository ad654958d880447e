# Convex, concave: a bilinear game, where the strong and excess risks fall as 1/sqrt(n). So does
# the weak risk at shift 2.5, where a constraint is active; at 0.5 it sees only the bias.
problem: {name: quadratic, dim: 5, mu: 0, radius: 2, noise: sign, shift: [0.5, 2.5]}
n: {from: 64, to: 4096, points: 7}
seeds: 200
replays: 3
algorithms:
  # Zhang, Hong, Wang and Zhang.
  - {name: esp, label: r-esp, regularization: 1/sqrt(n)}
  # Farnia and Ozdaglar.
  - {name: ppm, step: 0.5, iterations: 10*sqrt(n)}
  # Lei, Yang, Yang and Ying, without and with smoothness.
  - {name: sgda, label: sgda-lipschitz, step: T^(-3/4), iterations: n^2, max_n: 512}
  - {name: sgda, label: sgda-smooth, step: 1/sqrt(T), iterations: n}
