"""Builds one program with clang and with earthcc, and compares what the two do."""

import difflib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from random import Random

from .generator import generate
from .global_memory import generate_global

CSMITH_HEADERS = Path("/usr/include/csmith")
CSMITH_LIMITS = ["--max-funcs", "4", "--max-block-depth", "4", "--max-array-dim", "2"]
# Csmith does not promise that its programs end. Nearly all that do take a few milliseconds.
CSMITH_SECONDS = 0.5
MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 "
    "--mca oob_tcp_if_include lo --mca btl self,tcp --mca btl_tcp_if_include lo -n"
)


class Verdict(Enum):
    SAME = "same"
    SKIPPED = "skipped"
    DIFFERENCE = "difference"
    CRASH = "compiler crash"
    HANG = "hang"
    # Clang rejects the program, or its build crashes: the generator is at fault.
    INVALID = "invalid program"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    threaded: bool = False
    offloaded: bool = False
    tiled: bool = False
    ran_tiles: bool = False
    compile_seconds: float = 0
    explanation: str = ""


class Decided(Exception):
    """Ends a trial early."""

    def __init__(self, verdict: Verdict, explanation: str = "") -> None:
        self.outcome = Outcome(verdict, explanation=explanation)


@dataclass(frozen=True)
class Toolchain:
    build: Path
    clang: Path

    @staticmethod
    def of(build: Path) -> "Toolchain":
        """Finds the clang that a build tree or a prefix was made for."""
        plugins = sorted(build.glob("lib/EarthPass-*.so"), key=lambda path: path.stat().st_mtime)
        if not plugins or not (build / "bin" / "earthcc").exists():
            raise ValueError(f"{build} has no bin/earthcc and lib/EarthPass-N.so; build them first")
        name = os.environ.get("EARTH_CLANG") or plugins[-1].stem.replace("EarthPass", "clang")
        if not (clang := shutil.which(name)):
            raise ValueError(f"{name} was not found; install it, or set EARTH_CLANG to its path")
        return Toolchain(build.resolve(), Path(clang).absolute())

    def reference(self, cxx: bool) -> list[str]:
        mode = ["--driver-mode=g++"] if cxx else []
        return [str(self.clang), *mode, "-isystem", str(self.build / "include")]

    def earth(self, cxx: bool) -> list[str]:
        return [str(self.build / "bin" / ("earthc++" if cxx else "earthcc"))]


@dataclass(frozen=True)
class Finished:
    # None if it ran out of time.
    status: int | None
    output: str
    errors: str


@dataclass
class Trial:
    toolchain: Toolchain
    generator: str
    shape: str | None
    seed: int
    directory: Path
    time_limit: float
    earth_flags: list[str]

    def compare(self) -> Outcome:
        # A string seeds a stream that is unrelated to the generator's.
        rng = Random(f"flags {self.seed}")
        cxx, flags = self._write_program()
        flags += [rng.choice(["-O1", "-O2", "-O3", "-Os"]), *rng.choice([[], ["-g"]])]
        lto = rng.choice([[], [], [], ["-flto"], ["-flto=thin"]])
        flags += [*lto, "-fuse-ld=lld"] if lto else []
        self._build([*self.toolchain.reference(cxx), *flags, "-o", "clang"], Verdict.INVALID)
        expected = self._run_reference("./clang")
        earth = [*self.toolchain.earth(cxx), *flags, "-fverify-intermediate-code"]
        earth += ["-Rpass=earth", *self.earth_flags, "-o", "earth"]
        started = time.monotonic()
        tiled = "tiled nest" in self._build(earth, Verdict.CRASH)
        seconds = time.monotonic() - started
        threaded = offloaded = False
        for settings in _settings(rng):
            counters = self._run_earth(expected, settings)
            if "EARTH_STRESS" in settings:
                threaded |= counters.get("threads", 0) + counters.get("split_phase", 0) > 0
            offloaded |= counters.get("kernels", 0) > 0
        if self.generator == "global":
            for ranks in (2, rng.choice([1, 3, 4])):
                launcher = (*MPIRUN.split(), str(ranks))
                self._run_earth(expected, {"EARTH_EUS": rng.choice("112")}, launcher)
        # On one EU and with no stress, nothing but tiles makes threads.
        ran_tiles = tiled and self._run_earth(expected, {"EARTH_EUS": "1"}).get("threads", 0) > 0
        return Outcome(Verdict.SAME, threaded, offloaded, tiled, ran_tiles, seconds)

    def validate(self) -> Outcome:
        """Tests the generator: no undefined behaviour, and no false annotation."""
        cxx, flags = self._write_program()
        sanitize = ["-fsanitize=undefined,address", "-fno-sanitize-recover=all"]
        clang = [*self.toolchain.reference(cxx), *flags, *sanitize, "-o", "clang"]
        self._build(clang, Verdict.INVALID)
        sanitized = self._run_reference("./clang", {"ASAN_OPTIONS": "detect_leaks=0"})
        earth = [*self.toolchain.earth(cxx), *flags, "-fearth-check", *self.earth_flags]
        self._build([*earth, "-o", "earth"], Verdict.CRASH)
        for errors in (sanitized.errors, self._run_reference("./earth").errors):
            if re.search("runtime error|Sanitizer|false annotation", errors):
                raise Decided(Verdict.INVALID, errors)
        return Outcome(Verdict.SAME)

    def _write_program(self) -> tuple[bool, list[str]]:
        """Returns whether it is C++, and the arguments that compile it."""
        flags = ["-w", "-ffp-contract=off"]
        if self.generator == "csmith":
            # Volatile accesses would keep nearly every loop sequential.
            options = [*CSMITH_LIMITS, *(["--no-volatiles"] if self.seed % 4 else [])]
            command = ["csmith", "--seed", str(self.seed), *options, "--output", "main.c"]
            self._build(command, Verdict.INVALID)
            lenient = "-Wno-error=incompatible-pointer-types"
            return False, ["main.c", f"-I{CSMITH_HEADERS}", lenient, *flags]
        if self.generator == "global":
            (self.directory / "main.c").write_text(generate_global(self.seed))
            return False, ["main.c", *flags]
        program = generate(self.seed, self.shape)
        files, self.earth_flags = program.files, program.earth_flags + self.earth_flags
        for name, text in files.items():
            (self.directory / name).write_text(text)
        return "main.cpp" in files, [*files, "-lm", *flags]

    def _build(self, command: list[str], verdict: Verdict) -> str:
        """Returns the diagnostics."""
        done = self._execute(command, {}, self.time_limit)
        if done.status is None:
            raise Decided(Verdict.HANG, f"still compiling after {self.time_limit} s")
        if done.status != 0:
            raise Decided(verdict, done.errors)
        return done.errors

    def _run_reference(self, program: str, settings: dict[str, str] | None = None) -> Finished:
        csmith = self.generator == "csmith"
        done = self._execute(
            [program], settings or {}, CSMITH_SECONDS if csmith else self.time_limit
        )
        if done.status is None or (done.status < 0 and done.status != -signal.SIGABRT):
            problem = "does not end" if done.status is None else f"dies of signal {-done.status}"
            raise Decided(Verdict.SKIPPED if csmith else Verdict.INVALID, f"{program} {problem}")
        return done

    def _run_earth(
        self, expected: Finished, settings: dict[str, str], launcher: tuple[str, ...] = ()
    ) -> dict[str, int]:
        """Returns the runtime's counters, which a program that aborts does not write."""
        stats = self.directory / "stats.json"
        stats.unlink(missing_ok=True)
        command = [*launcher, "./earth"]
        found = self._execute(command, settings | {"EARTH_STATS": str(stats)}, self.time_limit)
        if found.status is None:
            raise Decided(Verdict.HANG, f"still running after {self.time_limit} s")
        if (found.status, found.output) != (expected.status, expected.output):
            sides = [[*run.output.split("\n"), f"status {run.status}"] for run in (expected, found)]
            lines = difflib.unified_diff(sides[0], sides[1], "clang", "earthcc", lineterm="", n=1)
            raise Decided(Verdict.DIFFERENCE, "\n".join([*lines, found.errors]))
        return dict(json.loads(stats.read_text())) if stats.exists() else {}

    def _execute(self, command: list[str], settings: dict[str, str], seconds: float) -> Finished:
        shown = [f"{name}={value}" for name, value in settings.items() if name != "EARTH_STATS"]
        with (self.directory / "commands").open("a") as log:
            print(shlex.join(shown + command), file=log)
        with subprocess.Popen(
            command,
            cwd=self.directory,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="backslashreplace",
            process_group=0,  # So that a compiler's children end with it.
        ) as process:
            try:
                output, errors = process.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return Finished(None, "", "")
        return Finished(process.returncode, output, errors)


def _settings(rng: Random) -> list[dict[str, str]]:
    def stressed(eus: int, **others: str) -> dict[str, str]:
        return {"EARTH_EUS": str(eus), "EARTH_STRESS": str(rng.randrange(1, 1000)), **others}

    return [
        {"EARTH_EUS": "2"},
        stressed(1, EARTH_LANES=rng.choice(["1", "3", "16", "64"])),
        stressed(2),
        stressed(8, EARTH_SU=rng.choice(["shared", "dedicated"])),
        {"EARTH_EUS": rng.choice("12"), "EARTH_DEVICE": "host"},
        stressed(3, EARTH_DEVICE="host"),
    ]
