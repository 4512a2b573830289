"""End-to-end tests. Run one with `ctest --test-dir build -R lit/hazards/signals -V`.

RUN lines are bash. FileCheck, not, count, split-file and LLVM's other tools are on the path.

%earthcc %earthcxx %earth   our commands; %bin is their directory and %build its parent
%clang %clangxx             the plain compilers, with <earth.h> in its sequential meaning
%opt                        opt with %plugin loaded
%compare                    compare_with_clang.py; see its --help
%built                      the program that the last %compare built with earthcc
%on_cuda                    runs a program with a stand-in for the CUDA driver, and a time limit
%mpirun                     followed by a number, starts ranks on loopback, with a time limit
%run                        runs a program with a time limit
%project                    the source tree
%one_cpu                    the number of a CPU that tests may use

Every compiler here finds the headers in Inputs/.
The features `direct-io` and `io-uring` say whether the file system and the kernel allow those,
and `mpi` whether the back end was built and has a launcher.
"""

import ctypes
import os
import platform
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import lit.formats

here = Path(config.source_dir) / "tests" / "lit"
build = Path(config.build_dir)
llvm = Path(config.llvm_tools_dir)
plugin = build / "lib" / f"EarthPass-{config.llvm_version}.so"

config.name = "earth"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.available_features.add(platform.machine())
if config.ptxas:
    config.available_features.add("cuda-toolkit")
    config.environment["CUDA_PATH"] = str(Path(config.ptxas).resolve().parent.parent)
config.test_source_root = str(here)
config.test_exec_root = str(build / "tests" / "lit")
config.environment["PATH"] = os.pathsep.join([str(llvm), config.environment["PATH"]])
config.environment["CPATH"] = str(here / "Inputs")


def allows_direct_io() -> bool:
    with tempfile.NamedTemporaryFile(dir=build) as file:
        try:
            os.close(os.open(file.name, os.O_RDONLY | os.O_DIRECT))
        except OSError:
            return False
    return True


def allows_io_uring() -> bool:
    io_uring_setup, parameters = 425, ctypes.create_string_buffer(120)
    ring = int(ctypes.CDLL(None).syscall(io_uring_setup, 1, parameters))
    if ring >= 0:
        os.close(ring)
    return ring >= 0


if allows_direct_io():
    config.available_features.add("direct-io")
if allows_io_uring():
    config.available_features.add("io-uring")


def command(*words: object) -> str:
    return shlex.join(str(word) for word in words)


mpirun = (
    "timeout 60 mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 "
    "--mca oob_tcp_if_include lo --mca btl self,tcp --mca btl_tcp_if_include lo -n"
)
compare = command(sys.executable, here / "compare_with_clang.py", "--build", build, "--llvm", llvm)
if (build / "lib" / "libearth-mpi.so").exists() and shutil.which("mpirun"):
    config.available_features.add("mpi")
    compare += " " + command(f"--mpirun={mpirun}")
substitutions = {
    "earthcc": command(build / "bin" / "earthcc"),
    "earthcxx": command(build / "bin" / "earthc++"),
    "earth": command(build / "bin" / "earth"),
    "bin": command(build / "bin"),
    "build": command(build),
    "clang": command(llvm / "clang", "-isystem", build / "include"),
    "clangxx": command(llvm / "clang++", "-isystem", build / "include"),
    "opt": command(llvm / "opt", f"-load-pass-plugin={plugin}"),
    "plugin": command(plugin),
    "cmake": command(config.cmake),
    "python": command(sys.executable),
    "compare": compare + " " + command(f"--ptxas={config.ptxas}") + " --scratch %t.builds",
    "built": "%t.builds/earth",
    "mpirun": mpirun,
    "run": "timeout 60",
    "on_cuda": command("env", f"LD_LIBRARY_PATH={build / 'tests' / 'fake-cuda'}", "timeout", 60),
    "project": command(config.source_dir),
    "one_cpu": command(min(os.sched_getaffinity(0))),
    # Lit fills these in afterwards, with no quotes of its own.
    **{name: f'"%{name}"' for name in ("s", "S", "t")},
}
config.substitutions += [(rf"%{name}\b", text) for name, text in substitutions.items()]
