# Convex, concave: a bilinear game with a constraint active at the saddle point. The risks of PPM
# and SGDA fall as 1/sqrt(n), and R-ESP's faster. With --set problem.shift=0.5 the saddle is inside:
# R-ESP's then fall as 1/sqrt(n), and the others circle it, so that their weak risks oscillate in n.
problem: {name: quadratic, dim: 5, mu: 0, radius: 2, noise: sign, shift: 2.5}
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
