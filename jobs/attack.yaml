# Plain against adversarial training of a linear classifier, both scored under the same attack.
problem: {name: classifier, attack: linf, eps: [0, 0.02], score_eps: 0.02}
n: {from: 50, to: 1600, points: 6}
seeds: 40
replays: 0
measures: [robust_accuracy, accuracy, excess_primal_risk]
algorithms:
  - esp
  - {name: sgda, iterations: 10*n, step: [0.03, 0.1, 0.3, 1]}
