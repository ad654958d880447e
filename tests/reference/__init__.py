"""A second implementation of the mathematics, in plain NumPy, and the tests that compare with it.

It takes nothing from the program but the random draws that `saddlesweep inspect` saves.
"""
