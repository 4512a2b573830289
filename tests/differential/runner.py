"""Compares earthcc with clang on generated programs.

    scripts/differential --seeds 0:5000
    scripts/differential --generator csmith --seeds 0:500
    scripts/differential --shape affine --seeds 0:500
    scripts/differential --generator global --seeds 0:200
    scripts/differential --seeds 17 --print

A seed decides the program, the compiler's flags and the runtime's settings. Each program that fails
is kept with its commands, and the exit status is then 1. See docs/differential.md.
"""

import argparse
import os
import re
import resource
import shutil
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .generator import SHAPES, generate
from .trial import CSMITH_HEADERS, Decided, Outcome, Toolchain, Trial, Verdict

ROOT = Path(__file__).resolve().parents[2]
GENERATORS = ["own", "csmith", "global"]
FAILURES = (Verdict.DIFFERENCE, Verdict.CRASH, Verdict.HANG, Verdict.INVALID)


def seed_range(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?::(\d+))?", text)
    if match and (seeds := range(int(match[1]), int(match[2] or int(match[1]) + 1))):
        return seeds
    raise argparse.ArgumentTypeError(f"'{text}' is not a seed, or FIRST:END with FIRST below END")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--seeds", type=seed_range, default="0:100", help="one, or FIRST:END (default 0:100)")
    add("--generator", action="append", choices=GENERATORS, help="may repeat (default own)")
    add("--shape", choices=[each.__name__ for each in SHAPES], help="of all our own kernels")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), help="programs at once")
    build = ROOT / os.environ.get("EARTH_BUILD_DIR", "build")
    add("--build", type=Path, default=build, help="a build tree or a prefix (default build/)")
    add("--keep", type=Path, help="where failing programs go (default build/differential/)")
    add("--time-limit", type=positive, default=60, help="seconds for each command (default 60)")
    add("--earth-flag", action="append", default=[], help="for earthcc only: --earth-flag=-fFLAG")
    add("--min-threaded", type=int, default=0, metavar="PERCENT", help="of our own programs")
    add("--validate", action="store_true", help="test the programs: sanitizers and -fearth-check")
    add("--print", action="store_true", help="only print our own generator's programs")
    parser.set_defaults(keep=build / "differential")
    return parser


def try_seed(options: argparse.Namespace, tools: Toolchain, generator: str, seed: int) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="earth-differential-") as scratch:
        limit, flags = options.time_limit, options.earth_flag
        trial = Trial(tools, generator, options.shape, seed, Path(scratch), limit, flags)
        try:
            outcome = trial.validate() if options.validate else trial.compare()
        except Decided as decided:
            outcome = decided.outcome
        if outcome.verdict in FAILURES:
            kept = options.keep / f"{generator}-{seed}"
            (trial.directory / "explanation").write_text(outcome.explanation + "\n")
            shutil.copytree(scratch, kept, dirs_exist_ok=True)
            last = (kept / "commands").read_text().splitlines()[-1]
            details = [last, *outcome.explanation.splitlines()[:8]]
            heading = f"{generator} {seed}: {outcome.verdict.value}, kept in {kept}"
            print("\n    ".join([heading, *details]), flush=True)
    return outcome


def run_generator(options: argparse.Namespace, tools: Toolchain, generator: str) -> bool:
    """Prints a summary, and returns whether all went well."""
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(lambda s: try_seed(options, tools, generator, s), options.seeds))
    counts = Counter(outcome.verdict for outcome in outcomes)
    passed = not any(counts[verdict] for verdict in FAILURES)
    tally = ", ".join(f"{verdict.value} {counts[verdict]}" for verdict in Verdict)
    print(f"{generator}: {len(outcomes)} programs: {tally}")
    if options.validate:
        return passed
    threaded = sum(outcome.threaded for outcome in outcomes)
    percent = 100 * threaded / max(len(outcomes) - counts[Verdict.SKIPPED], 1)
    offloaded = sum(outcome.offloaded for outcome in outcomes)
    print(f"{generator}: threaded {threaded} ({percent:.0f}%), on the host device {offloaded}")
    tiled = sum(outcome.tiled for outcome in outcomes)
    print(f"{generator}: tiled {tiled}, ran tiles {sum(each.ran_tiles for each in outcomes)}")
    seconds, seed = max(
        zip((each.compile_seconds for each in outcomes), options.seeds, strict=True)
    )
    print(f"{generator}: slowest build {seconds:.1f} s, of seed {seed}")
    if generator == "own" and percent < options.min_threaded:
        print(f"{generator}: fewer than {options.min_threaded}% were threaded")
        return False
    return passed


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    generators = options.generator or ["own"]
    if options.print:
        if generators != ["own"]:
            parser.error("--print is for our own generator")
        for seed in options.seeds:
            for name, text in generate(seed, options.shape).files.items():
                print(f"//--- {name}\n{text}")
        return 0
    if "csmith" in generators and not (shutil.which("csmith") and CSMITH_HEADERS.is_dir()):
        parser.error("csmith is missing; run: apt-get install csmith libcsmith-dev")
    if "global" in generators and not shutil.which("mpirun"):
        parser.error("mpirun is missing; run: apt-get install openmpi-bin")
    try:
        tools = Toolchain.of(options.build)
        options.keep.mkdir(parents=True, exist_ok=True)
    except (ValueError, OSError) as error:
        parser.error(str(error))
    # Some programs abort on purpose.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    passed = [run_generator(options, tools, generator) for generator in generators]
    return 0 if all(passed) else 1
