# A network with one hidden layer, trained against five steps of projected gradient ascent on each
# row. Compare robust_accuracy with empirical_robust_accuracy for its robust overfitting.
problem:
  dim: 10
  rows: 1024
  hidden: 16
  eps: [0, 0.05]
  define: |
    min A[hidden, dim] from normal(hidden, dim)*sqrt(2/dim), a[hidden]
    min B[classes, hidden] from normal(classes, hidden)/sqrt(hidden), b[classes]
    net(u) = B@relu(A@u + a) + b
    loss(u) = logsumexp(net(u)) - net(u)[class]
    up(u) = clamp(u + eps/2*sign(grad(loss, u)), s - eps, s + eps)
    worst = stop(repeat(up, s, 5))
    f = loss(worst)
    score accuracy = argmax(net(s)) == class
    score robust_accuracy = argmax(net(worst)) == class
n: [50, 400]
seeds: 8
replays: 1
measures: [plain_error, accuracy, robust_accuracy, empirical_robust_accuracy, argument_stability]
algorithms:
  - {name: sgda, step: 0.2, batch: 8, iterations: 1000, output: last}
