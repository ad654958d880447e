# Distributionally robust classification: the excess CVaR and chi-square risk of the exact minimizer
# on the sample, against n.
problem: {name: dro, dim: 10, rows: 8192, ambiguity: [cvar, chi2], alpha: 0.7, lambda: 0.5}
n: {from: 32, to: 2048, points: 7}
seeds: 200
replays: 0
measures: [excess_primal_risk]
algorithms: [esp]
