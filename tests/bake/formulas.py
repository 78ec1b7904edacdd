"""Seeded random expressions, each with its value by NumPy and a bound on what float32 may lose of it."""

import dataclasses

import numpy as np

ROUNDING = 4 * np.finfo(np.float32).eps


def smoothstep(low, high, x):
    s = np.clip((x - low) / (high - low), 0, 1)
    return s * s * (3 - 2 * s)


def length(v):
    return np.linalg.norm(v, axis=-1, keepdims=True)


def compared(test):
    return lambda a, b: test(a, b) * 1.0


# A pattern, how tightly it binds, how tightly each operand must, and what it computes.
OPERATORS = [
    *((f"{{}} {symbol} {{}}", 0, (1, 1), compared(test)) for symbol, test in [
        ("<", np.less), ("<=", np.less_equal), (">", np.greater), (">=", np.greater_equal),
        ("==", np.equal), ("!=", np.not_equal)]),
    *[("{} + {}", 1, (1, 2), np.add), ("{}-{}", 1, (1, 2), np.subtract),
      ("{} * {}", 2, (2, 3), np.multiply), ("{}/{}", 2, (2, 3), np.divide),
      ("-{}", 3, (3,), np.negative), ("{}^{}", 4, (5, 3), np.power)] * 3]
CALLS = [
    ("abs", 1, np.abs), ("min", 2, np.minimum), ("max", 2, np.maximum), ("floor", 1, np.floor),
    ("clamp", 3, lambda x, low, high: np.minimum(np.maximum(x, low), high)),
    ("mix", 3, lambda a, b, s: a + (b - a) * s), ("step", 2, compared(np.less_equal)),
    ("smoothstep", 3, smoothstep), ("fract", 1, lambda x: x - np.floor(x)), ("sqrt", 1, np.sqrt),
    ("exp", 1, np.exp), ("log", 1, np.log), ("sin", 1, np.sin), ("cos", 1, np.cos), ("atan2", 2, np.arctan2),
    ("if", 3, lambda c, a, b: np.where(c != 0, a, b))]
FUNCTIONS = [(f"{name}({', '.join(['{}'] * count)})", 5, (0,) * count, function)
             for name, count, function in CALLS]
# The same, with the channels that each operand needs and the result has.
OF_VECTORS = {
    1: [("length({})", 5, (0,), length, [3]), ("{}.y", 5, (5,), lambda v: v[..., 1:2], [3]),
        ("dot({}, {})", 5, (0, 0), lambda a, b: (a * b).sum(-1, keepdims=True), [3, 3])],
    3: [("cross({}, {})", 5, (0, 0), np.cross, [3, 3]),
        ("normalize({})", 5, (0,), lambda v: v / length(v), [3]),
        ("vec({}, {}, {})", 5, (0, 0, 0), lambda *xs: np.concatenate(xs, -1), [1, 1, 1])]}


@dataclasses.dataclass
class Formula:
    text: str
    binding: int
    # The first is the value. In the others, each step's result is moved by about its rounding.
    trials: np.ndarray

    @property
    def value(self):
        return self.trials[0]

    @property
    def slack(self):
        return 4 * np.abs(self.trials - self.value).max(axis=0) + 1e-6


class Formulas:
    TRIALS = 12

    def __init__(self, seed, names):
        """`names` has an array for each name, whose last axis is its channels: 1 or 3."""
        self.random, self.names = np.random.default_rng(seed), names
        self.shape = next(iter(names.values())).shape[:-1]

    def pick(self, items):
        return items[self.random.integers(len(items))]

    def leaf(self, channels):
        if channels == 1 and self.random.random() < 0.3:
            text = self.pick(["2", "3", "0.5", ".25", "1e-1", "1.5E+0", "pi"])
            value = np.float32(np.pi if text == "pi" else text)
        else:
            text = self.pick([name for name, array in self.names.items() if array.shape[-1] == channels])
            value = self.names[text]
        return Formula(text, 5, np.broadcast_to(value, (self.TRIALS, *self.shape, channels)).astype(float))

    def make(self, depth, channels):
        """One that is finite and of a moderate size in every cell."""
        while depth > 0:
            steps = OPERATORS + FUNCTIONS + OF_VECTORS[channels] * 2
            pattern, binding, needs, function, *widths = self.pick(steps)
            widths = widths[0] if widths else self.random.permutation(
                [channels, *self.random.choice([1, channels], len(needs) - 1)])
            operands = [self.make(self.random.integers(depth), width) for width in widths]
            with np.errstate(all="ignore"):
                trials = function(*(operand.trials for operand in operands))
            if not np.all(np.abs(trials) < 1e3):
                continue
            sizes = np.abs(trials)
            if pattern.startswith(("mix", "dot", "cross", "sin", "cos")):  # whose terms may cancel
                sizes = sizes + 1 + sum(np.abs(each.trials).max(-1, keepdims=True) for each in operands) ** 2
            if binding > 0 and not pattern.startswith(("step", "floor")):
                nudges = self.random.uniform(-1, 1, trials.shape)
                nudges[0] = 0
                trials = trials + ROUNDING * sizes * nudges
            texts = [each.text if each.binding >= need else f"({each.text})"
                     for each, need in zip(operands, needs)]
            return Formula(pattern.format(*texts), binding, trials)
        return self.leaf(channels)
