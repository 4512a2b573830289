# Compiles kernels to PTX, which the driver compiles for the card at hand. So a program needs no CUDA
# library to link or to start.

# As a script: turns the file PTX into a C++ string literal in the file LITERAL.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${PTX}" text)
  file(WRITE "${LITERAL}" "R\"earth_ptx(${text})earth_ptx\"\n")
  return()
endif()

include_guard(GLOBAL)
find_program(EARTH_NVCC nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)

# earth_add_kernels(TARGET FILE.cu) makes FILE.ptx.inc for TARGET's sources to include: a string
# literal, or without nvcc a null pointer. The kernels get TARGET's include directories and
# definitions.
function(earth_add_kernels target source)
  get_filename_component(source "${source}" ABSOLUTE)
  get_filename_component(stem "${source}" NAME_WE)
  if(NOT EARTH_NVCC)
    message(STATUS "No nvcc found: ${target} will not use a GPU")
    # Apart from nvcc's output, which it would otherwise pass for once nvcc is installed.
    set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}.no-kernels")
    file(GENERATE OUTPUT "${directory}/${stem}.ptx.inc" CONTENT "nullptr\n")
    target_include_directories(${target} PRIVATE "${directory}")
    return()
  endif()
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  set(ptx "${directory}/${stem}.ptx")
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  file(MAKE_DIRECTORY "${directory}")
  # Fusing a multiplication and an addition would give other bits than the host's. A call to a
  # function that lacks EARTH_HOST_DEVICE would be dropped with only a warning.
  add_custom_command(
    OUTPUT "${ptx}.inc"
    BYPRODUCTS "${ptx}"
    COMMAND "${EARTH_NVCC}" --ptx -std=c++20 -arch=compute_75 -fmad=false --expt-relaxed-constexpr
            -Werror=cross-execution-space-call
            "-I$<JOIN:${includes},;-I>" "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
            -MD -MF "${ptx}.d" -MT "${ptx}.inc" "${source}" -o "${ptx}"
    COMMAND "${CMAKE_COMMAND}" "-DPTX=${ptx}" "-DLITERAL=${ptx}.inc"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${source}"
    DEPFILE "${ptx}.d"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${ptx}.inc")
  target_include_directories(${target} PRIVATE "${directory}")
endfunction()
