# A version of paper.yaml that takes seconds. The mean error of every algorithm tends to 25/n.
problem: {name: quadratic, dim: 50, mu: 1, radius: 100}
n: [5, 7, 10, 15, 22, 32, 46, 68, 100, 150, 220, 320]
seeds: 100
replays: 3
algorithms:
  - esp
  - {name: gda, step: 1/t, iterations: n^2}
  - {name: sgda, step: 1/t, iterations: n^4, max_n: 32}
  - {name: ppm, step: 0.003, iterations: n^2}
  - {name: eg, step: 0.003, iterations: n^2}
  - {name: ogda, step: 0.003, iterations: n^2}
