"""Prints the times for the expression of combine.yaml, and the largest difference from fieldbake's result."""

import numpy as np

from benchmarks.baselines.timing import timed

a, b, c = (np.load(f"{name}.npy") for name in "abc")
result = timed(lambda: np.sqrt(np.abs(a * b + c)) * 0.5 + np.maximum(a, b) * (c - 0.25))
result -= np.load("result.npy")
print(max(result.max(), -result.min()))
