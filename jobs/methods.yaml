# Ten methods from the literature, each typed as its update: how well do they generalize, and how
# stable are they? Any other problem can take the place of this one.
problem: {name: logistic, dim: 10, rows: 1024}
n: [64, 256, 1024]
seeds: 32
replays: 3
measures: [strong_risk, plain_error, argument_stability]
algorithms:
  - {name: sgda, step: 0.5/sqrt(T), epochs: 5, output: last}

  # Polyak's heavy ball
  - label: momentum
    step: 0.05/sqrt(T)
    epochs: 5
    decay: 0.9
    update: |
      state m = 0*v
      m = decay*m + P(v)
      v = v - h*m

  # Adam with decoupled weight decay (Loshchilov and Hutter)
  - label: adamw
    step: 0.2/sqrt(T)
    epochs: 5
    weight_decay: 0.01
    update: |
      state m = 0*v, q = 0*v
      m = 0.9*m + 0.1*P(v)
      q = 0.999*q + 0.001*P(v)^2
      direction = m/(1 - 0.9^t)/(sqrt(q/(1 - 0.999^t)) + 1e-8)
      v = v - h*(direction + weight_decay*v)

  # k fast steps, then the slow point moves part of the way (Zhang, Lucas, Hinton and Ba)
  - label: lookahead
    step: 1/sqrt(T)
    epochs: 5
    k: 5
    alpha: 0.5
    update: |
      state slow = v
      v = proj(v - h*P(v))
      if mod(t, k) == 0: slow = slow + alpha*(v - slow); v = slow

  # Adaptive steps that keep x slower than y (Li, Yang and He)
  - label: tiada
    step: 0.3
    epochs: 5
    alpha: 0.6
    alpha_y: 0.4
    update: |
      state of_x = 1, of_y = 1
      g = P(v)
      of_x = of_x + |g.x|^2
      of_y = of_y + |g.y|^2
      v.x = v.x - step*g.x/max(of_x, of_y)^alpha
      v.y = v.y - step_y*g.y/of_y^alpha_y

  # Momentum that is corrected on the same batch (Cutkosky and Orabona)
  - label: storm
    step: 0.1/t^(1/3)
    epochs: 5
    a: t^(-2/3)
    update: |
      state d = 0*v, before = v
      d = P(v) + (1 - a)*(d - P(before))
      before = v
      v = v - h*d

  # Gradients that are corrected by their error at a snapshot (Johnson and Zhang)
  - label: svrg
    step: 0.05
    epochs: 5
    period: n
    update: |
      state snapshot = v, full = 0*v
      if mod(t - 1, period) == 0: snapshot = v; full = P_full(v)
      v = v - h*(P(v) - P(snapshot) + full)

  # Sharpness-aware steps (Foret, Kleiner, Mobahi and Neyshabur), for both players
  - label: sam
    step: 0.5/sqrt(T)
    epochs: 5
    rho: 0.05
    update: |
      g = P(v)
      v = v - h*P(v + rho*g/(|g| + 1e-12))

  # Alternating steps, with x drawn to its own running mean (Zhang, Xiao, Sun and Luo)
  - label: smoothed-gda
    step: 0.5/sqrt(T)
    epochs: 5
    pull: 1
    rate: 0.5
    update: |
      state z = v.x
      v.x = v.x - step*(P(v).x + pull*(v.x - z))
      v = proj(v)
      draw
      v.y = v.y - step_y*P(v).y
      z = z + rate*(v.x - z)

  # Stochastic gradient Langevin dynamics (Welling and Teh)
  - label: langevin
    step: 0.5/sqrt(T)
    epochs: 5
    temperature: 1/n
    update: |
      v = v - h*P(v) + sqrt(2*h*temperature)*normal(v)

  # Two values of f along a random direction, in place of a gradient (Nesterov and Spokoiny)
  - label: zeroth-order
    step: 0.1/sqrt(T)
    epochs: 5
    delta: 0.01
    update: |
      u = normal(v)
      g = (f(v + delta*u) - f(v - delta*u))/(2*delta)*u
      v.x = v.x - step*g.x
      v.y = v.y + step_y*g.y
