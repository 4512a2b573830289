# The .deb, which scripts/package builds.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME earth)
set(CPACK_PACKAGE_CONTACT "The earth authors" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "C and C++ compiler that turns sequential code into threads")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"earthcc is clang with a pass that turns loops, recursion and independent
calls into non-preemptive threads. The program prints the same output.
The package also has the runtime, the partitioner's libraries, and a testbed
for partitioning dependence graphs.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${EARTH_LLVM_VERSION}, lld-${EARTH_LLVM_VERSION}")
# For programs that link the partitioner or pipelines, and for sanitizers.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, libhwy-dev, libclang-rt-${EARTH_LLVM_VERSION}-dev")
if(TARGET earth_mpi)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", openmpi-bin")
endif()
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# CPack has no setting that leaves one file out of the search for dependencies.
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_BINARY_DIR}/package/options.cmake")
file(WRITE "${CPACK_PROJECT_CONFIG_FILE}"
     "set(SHLIBDEPS_EXECUTABLE [[${CMAKE_CURRENT_LIST_DIR}/shlibdeps]])\n")

# CPack's own way to make these warns about each plugin.
set(control "${PROJECT_BINARY_DIR}/package")
file(WRITE "${control}/shlibs" "libearth 1 earth (>= ${PROJECT_VERSION})\n"
                               "libearth-check 1 earth (>= ${PROJECT_VERSION})\n")
file(WRITE "${control}/triggers" "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${control}/shlibs" "${control}/triggers")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# The libraries hold code from these packages, so their notices must come along.
file(READ "${PROJECT_SOURCE_DIR}/LICENSE" copyright)
foreach(package liburing-dev libisl-dev nlohmann-json3-dev libcli11-dev libfmt-dev
                libhwy-dev liblemon-dev)
  set(notice "/usr/share/doc/${package}/copyright")
  if(EXISTS "${notice}")
    file(READ "${notice}" text)
    string(APPEND copyright "\n\n==== Code from ${package} is compiled in ====\n\n${text}")
  endif()
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/package/copyright" "${copyright}")
install(FILES "${PROJECT_BINARY_DIR}/package/copyright" DESTINATION share/doc/earth)

include(CPack)
