# shellcheck shell=bash
# The set-up that demo, test and lint share. Sourcing it moves to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
build=${EARTH_BUILD_DIR:-build}
jobs=$(nproc)
# The version that earthcc runs, 19 or 22. The project's own code is compiled by clang 19 with both.
llvm=${EARTH_LLVM_VERSION:-19}

# llvm-N-dev brings all that LLVM's CMake package needs. Its notes about zstd, libedit and curl
# concern static libraries that the pass does not link.
build_packages=(cmake ninja-build clang-19 "clang-$llvm" "lld-$llvm" "llvm-$llvm-dev"
  "libclang-$llvm-dev" libboost-graph-dev libcli11-dev nlohmann-json3-dev libfmt-dev libisl-dev
  liburing-dev coinor-libcbc-dev coinor-libclp-dev libcsv-dev libhwy-dev liblemon-dev
  libpugixml-dev pkg-config)
test_packages=(autoconf automake ccache csmith g++ gdb gnuplot-nox googletest libbenchmark-dev
  libclang-rt-19-dev "libclang-rt-$llvm-dev" libcsmith-dev libeigen3-dev libgmock-dev libgtest-dev
  "libomp-$llvm-dev" libopenmpi-dev librapidcheck-dev libstarpu-dev libstb-dev libtbb-dev
  libpolly-19-dev libxxhash-dev "llvm-$llvm-tools" make man-db meson openmpi-bin python3
  spin)

install_missing() {
  local package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Going on as if these were installed: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "error: sudo is missing; as root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
    apt-get -q -o DPkg::Lock::Timeout=300)
  # One broken third-party source fails the update, though Debian's own lists have arrived.
  "${apt[@]}" update || echo "Going on with the package lists at hand."
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Arguments go to CMake.
configure() {
  local fresh=()
  # CMake refuses to change the generator of a tree, and drops options when the compiler changes.
  grep -qs '^CMAKE_GENERATOR:INTERNAL=Ninja$' "$build/CMakeCache.txt" &&
    grep -q '^CMAKE_CXX_COMPILER:.*clang++-19$' "$build/CMakeCache.txt" &&
    grep -q "^EARTH_LLVM_VERSION:.*=$llvm$" "$build/CMakeCache.txt" || fresh=(--fresh)
  cmake "${fresh[@]}" -S . -B "$build" -G Ninja --log-level=WARNING \
    -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DEARTH_LLVM_VERSION="$llvm" "$@"
}

configure_for_tests() {
  install_missing "${build_packages[@]}" "${test_packages[@]}"
  configure -DEARTH_BUILD_TESTS=ON -DEARTH_BUILD_BENCHMARKS=ON "$@"
}

build_targets() {
  cmake --build "$build" --parallel "$jobs" --target "$@"
}
