# Convex, strongly concave: AUC maximization with the schedule of Lei, Yang, Yang and Ying. Their
# 1/sqrt(n) for the excess risk shows where the constraint is active; otherwise it falls faster.
problem: {name: auc, dim: 5, radius: [0.2, 2]}
n: {from: 128, to: 8192, points: 7}
seeds: 200
replays: 3
algorithms:
  - {name: sgda, step: 1/sqrt(T), iterations: n}
