# Local SGDA on several agents, which mix their iterates every 50 updates, with all the others or on
# a ring. Every agent makes the same number of passes over its own rows.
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
    local_steps: 10
    topology: [full, ring]
