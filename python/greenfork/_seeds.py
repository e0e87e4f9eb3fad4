import numpy as np

# Larger whole numbers lose digits in JavaScript.
LIMIT = 2**53


def episode_seed(given: int | None, generator: np.random.Generator) -> int:
    """The seed of `reset`, or else the next of those that the last one began."""
    return int(generator.integers(LIMIT)) if given is None else given % LIMIT
