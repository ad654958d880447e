# An algorithm plug-in. At one constant step SVRG reaches the saddle point of the sample, so its
# strong risk falls as ESP's does, while SGDA's stays at the level of its gradient noise.
problem: {name: logistic, dim: 5, rows: 1024}
n: {from: 256, to: 4096, points: 5}
seeds: 100
replays: 3
algorithms:
  - esp
  - {plugin: svrg.c, step: 0.1, iterations: 20*n}
  - {name: sgda, step: 0.1, iterations: 20*n, output: last}
