"""Checks that a program does the same from earthcc as from clang.

    // RUN: %compare --expect threads %s -lm | FileCheck %s

Builds it with clang, with earthcc, and with earthcc -g, which must make the same decisions. Runs
the last two on 1, 2 and 8 EUs and under EARTH_STRESS, and on the host device, comparing standard
output and exit status with the first. Assembles its PTX if there is a ptxas. Prints earthcc's
remarks and warnings, for FileCheck.

Other arguments go to the compilers, after -O2; clang is spared the -fearth flags.
"""

import argparse
import difflib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TIME_LIMIT_SECONDS = 60
REMARKS = ["-Rpass=earth", "-Rpass-missed=earth", "-fno-caret-diagnostics"]
SETTINGS = [
    {"EARTH_EUS": "1"},
    {"EARTH_EUS": "2"},
    {"EARTH_EUS": "8"},
    {"EARTH_EUS": "1", "EARTH_STRESS": "1"},
    {"EARTH_EUS": "2", "EARTH_STRESS": "2"},
    {"EARTH_EUS": "8", "EARTH_STRESS": "3"},
    {"EARTH_EUS": "3", "EARTH_STRESS": "4", "EARTH_SU": "dedicated"},
    {"EARTH_EUS": "2", "EARTH_DEVICE": "host"},
    {"EARTH_EUS": "1", "EARTH_STRESS": "7", "EARTH_LANES": "16"},
]
# On one EU a loop of up to 4,096 iterations is then one range.
LANE_SETTINGS = [
    {"EARTH_EUS": "1", "EARTH_STRESS": "8", "EARTH_LANES": lanes} for lanes in ("0", "1", "3", "64")
]
KERNEL_SETTINGS = [
    {"EARTH_EUS": "1", "EARTH_DEVICE": "host"},
    {"EARTH_EUS": "2", "EARTH_DEVICE": "host", "EARTH_STRESS": "5"},
    {"EARTH_EUS": "3", "EARTH_DEVICE": "host", "EARTH_STRESS": "6", "EARTH_SU": "dedicated"},
]
NODE_SETTINGS: list[tuple[int, dict[str, str]]] = [
    (1, {}),
    (2, {}),
    (2, {"EARTH_EUS": "2", "EARTH_STRESS": "9"}),
    (3, {"EARTH_EUS": "2"}),
    (4, {"EARTH_SU": "dedicated"}),
]

Finished = subprocess.CompletedProcess[str]


@dataclass
class Builds:
    """The command that runs each build, and what earthcc said."""

    reference: list[str]
    threaded: list[list[str]]
    diagnostics: str


def describe(command: list[str], settings: dict[str, str]) -> str:
    return shlex.join([f"{name}={value}" for name, value in settings.items()] + command)


def run(command: list[str], settings: dict[str, str], status: int = 0) -> Finished:
    try:
        done = subprocess.run(
            command,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="backslashreplace",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        sys.exit(f"{describe(command, settings)}\nstill ran after {TIME_LIMIT_SECONDS} s")
    if done.returncode != status:
        problem = f"exit status {done.returncode}, not {status}"
        sys.exit(f"{describe(command, settings)}\n{problem}\n{done.stderr}")
    return done


def require_equal(expected: list[str], found: list[str], problem: str) -> None:
    if expected != found:
        sys.exit("\n".join([problem, *difflib.unified_diff(expected, found, lineterm="")]))


def decisions(diagnostics: str) -> list[str]:
    return sorted(re.findall(r"^.*(?:remark|warning): .*$", diagnostics, re.MULTILINE))


def build(options: argparse.Namespace, arguments: list[str]) -> Builds:
    cxx = any(argument.endswith(".cpp") for argument in arguments)
    flags = ["-O2", "-ffp-contract=off", *(["-std=c++20"] if cxx else []), *arguments]
    options.scratch.mkdir(parents=True, exist_ok=True)
    loader = []
    if options.loader:
        loader = [str(options.scratch / "loader")]
        run([str(options.llvm / "clang"), options.loader, "-o", *loader], {})
        flags += ["-shared", "-fPIC"]

    headers = str(options.build / "include")
    clang = [str(options.llvm / ("clang++" if cxx else "clang")), "-isystem", headers]
    clang += [flag for flag in flags if not flag.startswith(("-fearth-", "-fno-earth-"))]
    earth = [str(options.build / "bin" / ("earthc++" if cxx else "earthcc")), *flags]
    reference, plain, debug = (str(options.scratch / name) for name in ("clang", "earth", "debug"))
    run([*clang, "-o", reference], {})
    # Remarks make clang track source lines, so only a build without them has none.
    run([*earth, "-fverify-intermediate-code", "-o", plain], {})
    dump = options.scratch / "dump"
    shutil.rmtree(dump, ignore_errors=True)
    said = run([*earth, *REMARKS, f"-fearth-dump={dump}", "-o", debug], {}).stderr
    for ptx in dump.glob("*.ptx") if options.ptxas else []:
        run([options.ptxas, "-arch=sm_90", str(ptx), "-o", str(ptx.with_suffix(".cubin"))], {})
    said_with_g = run([*earth, *REMARKS, "-g", "-Xclang", "-llvm-verify-each", "-o", debug], {})
    require_equal(decisions(said), decisions(said_with_g.stderr), "-g changed the decisions")
    limit = ["prlimit", f"--stack={options.stack_kib * 1024}"] if options.stack_kib else []
    start = limit + loader
    return Builds([*start, reference], [[*start, plain], [*start, debug]], said)


def is_met(expectation: str, counters: dict[str, int], settings: dict[str, str]) -> bool:
    if expectation == "sequential":
        return counters["threads"] == 0 and counters["split_phase"] == 0
    if expectation == "split-phase":
        return counters["split_phase"] > 0
    if expectation == "kernels":
        return (counters["kernels"] > 0) == ("EARTH_DEVICE" in settings)
    if expectation == "no-kernels":
        return counters["kernels"] == 0
    # Elsewhere the runtime may rightly judge that threads would not pay.
    forced = "EARTH_STRESS" in settings and settings["EARTH_EUS"] != "1"
    return counters["threads"] > 0 or not forced or "EARTH_DEVICE" in settings


def settings_to_try(options: argparse.Namespace) -> list[dict[str, str]]:
    if options.lanes:
        return [*SETTINGS, *LANE_SETTINGS]
    if "kernels" not in options.expect:
        return SETTINGS
    stand_in = str(options.build / "tests" / "fake-cuda")
    cuda = {"EARTH_EUS": "2", "EARTH_DEVICE": "cuda", "LD_LIBRARY_PATH": stand_in}
    return [*SETTINGS, *KERNEL_SETTINGS, cuda]


def check_counters(
    options: argparse.Namespace, counters: dict[str, int], settings: dict[str, str]
) -> str | None:
    """Returns what was expected and not found."""
    for expectation in options.expect:
        if not is_met(expectation, counters, settings):
            return str(expectation)
    if options.kernels and "EARTH_DEVICE" in settings and counters["kernels"] != options.kernels:
        return f"{options.kernels} kernels"
    moved = counters["bytes_to_device"] + counters["bytes_from_device"]
    if options.most_bytes and moved > options.most_bytes:
        return f"at most {options.most_bytes} bytes moved"
    return None


def check_runs(options: argparse.Namespace, builds: Builds) -> None:
    expected = run(builds.reference, {}, options.status).stdout.split("\n")
    if expected == [""]:
        sys.exit("the program prints nothing, so there is nothing to compare")
    stats = options.scratch / "stats.json"
    for command in builds.threaded:
        for settings in settings_to_try(options):
            what = describe(command, settings)
            stats.unlink(missing_ok=True)
            done = run(command, settings | {"EARTH_STATS": str(stats)}, options.status)
            require_equal(expected, done.stdout.split("\n"), f"{what}\ndiffers from clang's build")
            counters = json.loads(stats.read_text()) if options.expect else {}
            if counters and (missed := check_counters(options, counters, settings)):
                sys.exit(f"{what}\nexpected {missed}: {counters}\n{builds.diagnostics}")


def check_jobs(options: argparse.Namespace, builds: Builds) -> None:
    expected = run(builds.reference, {}, options.status).stdout.split("\n")
    stats = options.scratch / "stats.json"
    for index, (nodes, settings) in enumerate(NODE_SETTINGS):
        command = [*shlex.split(options.mpirun), str(nodes), *builds.threaded[index % 2]]
        what = describe(command, settings)
        done = run(command, settings | {"EARTH_STATS": str(stats)}, options.status)
        require_equal(expected, done.stdout.split("\n"), f"{what}\ndiffers from clang's build")
        messages = json.loads(stats.read_text())["messages"]
        if (messages > 0) != (nodes > 1) or messages > options.most_messages * nodes:
            sys.exit(f"{what}\nsent {messages} messages\n{builds.diagnostics}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--build", type=Path, required=True, help="the build tree")
    parser.add_argument("--llvm", type=Path, required=True, help="the directory of clang")
    parser.add_argument("--scratch", type=Path, required=True, help="where the programs go")
    parser.add_argument(
        "--expect",
        action="append",
        default=[],
        choices=["threads", "split-phase", "sequential", "kernels", "no-kernels"],
        help="threads: some under stress; split-phase: some in each run; sequential: neither;\n"
        "kernels: some on the host device and on a stand-in for CUDA, and else none",
    )
    parser.add_argument("--kernels", type=int, help="with --expect kernels: exactly this many")
    parser.add_argument("--most-bytes", type=int, help="likewise, to and from the device in all")
    parser.add_argument("--lanes", action="store_true", help="also force several numbers of lanes")
    parser.add_argument("--nodes", action="store_true", help="also run it on 1 to 4 MPI ranks")
    parser.add_argument("--most-messages", type=int, default=10**9, help="for each of those")
    parser.add_argument("--mpirun", default="", help="the launcher, up to the number of ranks")
    parser.add_argument("--ptxas", default="", help="the CUDA toolkit's assembler")
    parser.add_argument("--status", type=int, default=0, help="the exit status; -N for signal N")
    parser.add_argument("--stack-kib", type=int, help="the stack limit of each run")
    parser.add_argument(
        "--loader",
        metavar="FILE.c",
        help="build a shared library, and give its path to this program, which clang builds",
    )
    options, arguments = parser.parse_known_args()
    builds = build(options, arguments)
    print(builds.diagnostics, end="", flush=True)
    check_runs(options, builds)
    if options.nodes and options.mpirun:
        check_jobs(options, builds)


if __name__ == "__main__":
    main()
