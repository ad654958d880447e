# Adversarial training of a linear classifier: the generalization gap of the robust loss against n
# and the size eps of the attack. ESP is the exact minimizer of the robust loss on the sample.
problem: {name: classifier, dim: 10, rows: 8192, attack: l2, eps: [0, 0.05, 0.1, 0.2],
          score_eps: 0.1}
n: {from: 32, to: 2048, points: 7}
seeds: 400
replays: 0
measures: [plain_error, robust_accuracy]
algorithms: [esp]
