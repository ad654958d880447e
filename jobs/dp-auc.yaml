# DP-SGDA on AUC maximization: what the noise costs in AUC, and what it does to stability. A replay
# has the same noise as the run that it is compared with.
problem: {name: auc, rows: 8192}
n: 1000
seeds: 48
measures: [unseen_auc, argument_stability, plain_error]
algorithms:
  - name: sgda
    batch: 20
    step: 0.3
    iterations: n/2
    clip: 0.5
    # In units of clip/batch, so that each keeps its noise multiplier under another batch size.
    sigma: [0.12*clip/batch, 0.4*clip/batch, 1.2*clip/batch, 4*clip/batch, 12*clip/batch, 40*clip/batch]
    output: [last, average]
