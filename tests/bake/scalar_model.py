"""The scalar model as a sparse matrix, written from its description, and levels to try it on."""

import itertools

import numpy as np
import scipy.sparse
import scipy.sparse.csgraph
import scipy.sparse.linalg


class Model:
    """Arrays are indexed [y, x] or [z, y, x]. `absorbs` marks the walls that do not insulate."""

    def __init__(self, walls, absorbs=False, border="absorb", conductivity=1.0, decay_length=None):
        self.walls = walls
        shape, dimensions = walls.shape, walls.ndim
        weights = {2: [0, 3 / 16, 1 / 16], 3: [0, 9 / 98, 3 / 98, 1 / 98]}[dimensions]
        own = np.broadcast_to(conductivity / np.max(conductivity), shape).astype(float)
        cells = np.arange(walls.size).reshape(shape)

        def beside(array, offset, outside):
            wide = np.pad(array, 1, "wrap") if border == "wrap" else np.pad(array, 1, constant_values=outside)
            return wide[tuple(slice(1 + d, 1 + d + n) for d, n in zip(offset, shape))]

        kept = np.ones(shape)
        self.mean = scipy.sparse.csr_matrix((walls.size, walls.size))
        for offset in filter(any, itertools.product((-1, 0, 1), repeat=dimensions)):
            other = beside(cells, offset, -1)
            cut = walls | beside(walls & ~np.asarray(absorbs), offset, border == "insulate")
            for between in set(itertools.product(*[(0, d) for d in offset])) - {offset}:
                cut |= beside(walls, between, False)
            far = np.where(other < 0, own, beside(own, offset, 0))
            weight = ~cut * weights[np.count_nonzero(offset)] * 2 * own * far / np.maximum(own + far, 1e-300)
            kept -= weight
            inside = (other >= 0) & (weight > 0)
            self.mean += scipy.sparse.csr_matrix((weight[inside], (cells[inside], other[inside])),
                                                 self.mean.shape)
        self.mean += scipy.sparse.diags((kept * ~walls).ravel())
        if decay_length:
            self.mean /= 1 + {2: 10 / 16, 3: 50 / 98}[dimensions] * (np.cosh(1 / decay_length) - 1)

    def steady(self, pins):
        field = np.where(self.walls, 0.0, pins).ravel()
        is_open = ~self.walls.ravel()
        links = self.mean.multiply(is_open).tocsr()
        links.eliminate_zeros()
        _, rooms = scipy.sparse.csgraph.connected_components(links, directed=False)
        free = np.flatnonzero(is_open & (field == 0) & np.isin(rooms, rooms[field != 0]))
        if free.size:
            matrix = scipy.sparse.identity(free.size) - self.mean[free][:, free]
            field[free] = scipy.sparse.linalg.spsolve(matrix.tocsc(), self.mean[free] @ field)
        return field.reshape(pins.shape)

    def tick(self, field, pins, epsilon=0.001):
        pinned = (pins != 0) & ~self.walls
        mean = (self.mean @ np.where(pinned, pins, field).ravel()).reshape(field.shape)
        return np.where(pinned, pins, np.where(abs(mean) > epsilon, mean, 0))


def maze(shape, random):
    """A tree of corridors, one cell wide, between walls one cell thick."""
    walls = np.ones(shape, bool)
    path = [(0,) * len(shape)]
    walls[path[0]] = False
    while path:
        here = path[-1]
        ways = [here[:axis] + (here[axis] + step,) + here[axis + 1:]
                for axis in range(len(shape)) for step in (-2, 2) if 0 <= here[axis] + step < shape[axis]]
        ways = [way for way in ways if walls[way]]
        if ways:
            path.append(ways[int(random.random() * len(ways))])
            walls[path[-1]] = walls[tuple((a + b) // 2 for a, b in zip(here, path[-1]))] = False
        else:
            path.pop()
    return walls


def scattered_pins(walls, count, random):
    pins = np.zeros(walls.shape)
    cells = random.permutation(np.flatnonzero(~walls))[:count]
    pins.flat[cells] = random.uniform(-3, 10, cells.size)
    return pins
