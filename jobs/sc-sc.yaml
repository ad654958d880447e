# Strongly convex, strongly concave, with noise at the saddle point. The size of the plain error
# falls as 1/sqrt(n); its signed mean and the strong, weak and excess risks fall as 1/n.
problem: {name: quadratic, dim: 5, mu: 1, radius: 2, noise: sign, shift: 1}
n: {from: 64, to: 4096, points: 7}
seeds: 400
replays: 3
algorithms:
  - esp
  # Farnia and Ozdaglar: constant steps.
  - {name: gda, step: mu/beta^2}
  - gdmax
  - {name: sgdmax, iterations: 2*n}
  - ppm
  # Lei, Yang, Yang and Ying, without and with smoothness.
  - {name: sgda, label: sgda-lipschitz, step: 1/(mu*t), iterations: n^2, max_n: 512}
  - {name: sgda, label: sgda-smooth, iterations: n}
