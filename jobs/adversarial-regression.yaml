# Least squares against an adversary who may move each row's features by eps. Does the attack widen
# the gap between the population and the sample? Add `data` to run it on a file of your own.
problem:
  dim: 10
  rows: 1024
  eps: [0, 0.02, 0.06]
  define: |
    min w[dim] in ball(100), b
    miss = w's + b - target
    f = (abs(miss) + eps*|w|)^2
    measure mse = miss^2
n: [25, 100, 400]
seeds: 16
replays: 1
measures: [plain_error, mse, argument_stability]
algorithms: [esp]
