# What the baselines run on. They are faster on these than on a distribution's older packages.
name: saddlesweep-bench
channels: [conda-forge, nodefaults]
dependencies: [python, numpy, numba, jax, h5py, scikit-learn, cvxpy]
