# What tells other builds, and people, about an installation. Every path in it is relative.
include(CMakePackageConfigHelpers)

find_package(fmt REQUIRED) # For its version.
set(templates "${CMAKE_CURRENT_LIST_DIR}/package")
set(generated "${PROJECT_BINARY_DIR}/package")

configure_file("${templates}/required_clang.h.in"
  "${PROJECT_BINARY_DIR}/include/earth/required_clang.h" @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/include/earth/required_clang.h" DESTINATION include/earth)

configure_file("${templates}/EarthConfig.cmake.in" "${generated}/EarthConfig.cmake" @ONLY)
write_basic_package_version_file("${generated}/EarthConfigVersion.cmake"
  COMPATIBILITY SameMinorVersion)
install(FILES "${generated}/EarthConfig.cmake" "${generated}/EarthConfigVersion.cmake"
              "${templates}/EarthDataflow.cmake" "${templates}/EarthKernels.cmake"
              "${templates}/EarthPass.cmake" DESTINATION lib/cmake/Earth)
install(EXPORT EarthRuntime NAMESPACE Earth:: DESTINATION lib/cmake/Earth)
install(EXPORT EarthPipeline NAMESPACE Earth:: DESTINATION lib/cmake/Earth)
install(EXPORT EarthPartitioner NAMESPACE Earth:: DESTINATION lib/cmake/Earth)

foreach(module earth earth-partitioner earth-pass)
  configure_file("${templates}/${module}.pc.in" "${generated}/${module}.pc" @ONLY)
  install(FILES "${generated}/${module}.pc" DESTINATION lib/pkgconfig)
endforeach()

# Compressed, as Debian wants them. The other names of the drivers lead to the same page.
foreach(page earth earthcc)
  configure_file("${PROJECT_SOURCE_DIR}/man/${page}.1.in" "${generated}/${page}.1" @ONLY)
endforeach()
foreach(page earthc++ earth-clang earth-clang++)
  file(CONFIGURE OUTPUT "${generated}/${page}.1" CONTENT ".so man1/earthcc.1\n")
endforeach()
foreach(page earth earthcc earthc++ earth-clang earth-clang++)
  file(ARCHIVE_CREATE OUTPUT "${generated}/${page}.1.gz" PATHS "${generated}/${page}.1"
       FORMAT raw COMPRESSION GZip)
  install(FILES "${generated}/${page}.1.gz" DESTINATION share/man/man1)
endforeach()

install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" "${PROJECT_SOURCE_DIR}/README.md"
        DESTINATION share/doc/earth)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_SOURCE_DIR}/examples"
        DESTINATION share/doc/earth)

# The same targets for a project that has this one as a subdirectory.
if(NOT PROJECT_IS_TOP_LEVEL)
  include("${templates}/EarthPass.cmake")
  foreach(suffix "" _static)
    add_library(earth_use_pass${suffix} INTERFACE)
    add_library(Earth::pass${suffix} ALIAS earth_use_pass${suffix})
    add_dependencies(earth_use_pass${suffix} earth_pass earth_device)
    earth_load_pass(earth_use_pass${suffix} Earth::runtime${suffix} "${PROJECT_BINARY_DIR}"
                    ${EARTH_LLVM_VERSION})
  endforeach()
endif()
