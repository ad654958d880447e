problem: {name: quadratic, dim: [2, 5], mu: 1/sqrt(n), noise: sign, radius_x: {from: 1, to: 9, points: 3}}
n: {from: 10, to: 1e3, points: 4}
seeds: {from: 2, to: 1_0}
replays: 3
trace: {points: 5, spacing: linear}
keep_solutions: false
algorithms:
  - esp
  - &slow {name: eg, label: "eg slow", step: 0.003, output: midpoint, regularization: 1/n}
  - name: sgda
    step: [1/t, 0.3/sqrt(T)]
    batch: [full, 4]
    sampling: shuffle
    iterations: n^2
    max_n: 100
