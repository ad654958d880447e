# Local SGDA: the rows are shared among several agents, which average their iterates after every
# update, or after every hundredth.
problem: {name: logistic, dim: 10, rows: 4096}
n: 1024
seeds: 64
measures: [argument_stability, excess_primal_risk]
algorithms:
  - name: sgda
    step: 0.2
    iterations: 1000
    output: last
    agents: [1, 2, 4, 8, 16, 32, 64]
    local_steps: [1, 100]
