"""Prints the times for the walls and the goal of way.npy, and the largest difference from its lengths."""

import numpy as np
import skfmm  # type: ignore[import]

from benchmarks.baselines.timing import timed

ours = np.load("way.npy")
level = np.where(ours == 0, 0.0, 1.0).view(np.ma.MaskedArray)
level.mask = ours < 0
print(np.abs(timed(lambda: skfmm.distance(level, order=2)) - ours).max())
