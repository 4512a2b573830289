"""Makes a deterministic program with no undefined behaviour, and true annotations, from a seed."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from .affine import affine
from .program import Program
from .recursion import building, recursion
from .sequences import nest, region, tasks, time_steps

# A shape adds one kernel to a program. The numbers are relative frequencies.
SHAPES: dict[Callable[[Program], None], int] = {
    nest: 10,
    time_steps: 2,
    region: 3,
    tasks: 1,
    recursion: 4,
    building: 1,
    affine: 4,
}
# So that even these short loops span many tiles.
TILE_SIZES = (2, 3, 4, 5, 8)


@dataclass(frozen=True)
class Generated:
    # The text of each file, by name.
    files: dict[str, str]
    earth_flags: list[str]


def generate(seed: int, only_shape: str | None = None) -> Generated:
    rng = Random(seed)
    cxx = rng.random() < 0.25
    program = Program(rng, cxx, uses_vector=cxx and rng.random() < 0.1)
    weights = [weight * (only_shape in (None, each.__name__)) for each, weight in SHAPES.items()]
    shapes = rng.choices(list(SHAPES), weights, k=rng.choice([1, 2, 2]))
    for shape in shapes:
        program.budget = rng.choice([3, 6, 9])
        shape(program)
    files = program.files(split=rng.random() < 0.2)
    has_small_tiles = affine in shapes and program.chance(0.95)
    flags = [f"-fearth-tile-size={rng.choice(TILE_SIZES)}"] if has_small_tiles else []
    return Generated(files, flags)
