# A network with one hidden layer, trained by SGD on noisy labels: the distance to the run on a
# neighbouring sample, and the generalization gap, along training.
problem:
  dim: 10
  hidden: 16
  define: |
    draw s = normal(dim)
    draw label = sign(s[1] + s[2]*s[3] + 0.5*normal())
    min A[hidden, dim] from normal(hidden, dim)*sqrt(2/dim)
    min b[hidden] from normal(hidden)/sqrt(hidden)
    f = softplus(-label*b'relu(A@s))
n: 100
seeds: 32
replays: 1
measures: [euclidean_stability, plain_error]
trace: {points: 10, spacing: linear}
algorithms:
  - {name: sgda, step: [0.003, 0.01, 0.03], epochs: 50, output: last}
