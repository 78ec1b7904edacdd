"""Times one call inside a Python peer, leaving out its start and its inputs."""

import resource
import time
from collections.abc import Callable
from typing import Any


def timed(call: Callable[[], Any], runs: int = 3) -> Any:
    """Prints the least user and wall seconds, and returns what the last call gave."""
    users, walls, results = [], [], list[Any]()
    for _ in range(runs):
        results.clear()
        user, wall = resource.getrusage(resource.RUSAGE_SELF).ru_utime, time.perf_counter()
        results.append(call())
        walls.append(time.perf_counter() - wall)
        users.append(resource.getrusage(resource.RUSAGE_SELF).ru_utime - user)
    print(min(users), min(walls))
    return results[0]
