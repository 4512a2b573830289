set(gpu_backend "${PROJECT_SOURCE_DIR}/gpu-backend")

# Further arguments are headers to precompile.
function(earth_compile_as_pass target)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" "${gpu_backend}"
    "${PROJECT_SOURCE_DIR}/earth-runtime/include")
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  # Designated initializers leave out the fields that have defaults.
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
  target_precompile_headers(${target} PRIVATE
    <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ScalarEvolutionExpressions.h> <llvm/IR/Dominators.h>
    <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>
    <llvm/Transforms/Utils/ScalarEvolutionExpander.h> ${ARGN})
endfunction()

add_subdirectory(tiles)

# The plugin takes LLVM's symbols from the clang or opt that loads it, so it links none.
add_library(earth_pass MODULE
  Options.cpp
  Pipelines.cpp
  Plugin.cpp
  Recursion.cpp
  Reporter.cpp
  SourcePlace.cpp
  ThreadFunction.cpp
  ThreadModule.cpp
  analysis/AddressUses.cpp
  analysis/Aliasing.cpp
  analysis/Costs.cpp
  analysis/Effects.cpp
  analysis/FailurePaths.cpp
  analysis/Footprints.cpp
  analysis/HeapCalls.cpp
  analysis/LibraryCalls.cpp
  analysis/LogicalReductions.cpp
  analysis/Movable.cpp
  analysis/OverlapTests.cpp
  analysis/PeriodicFootprints.cpp
  analysis/PointsTo.cpp
  analysis/PrivateMemory.cpp
  analysis/Reductions.cpp
  analysis/Speculation.cpp
  annotations/Annotations.cpp
  annotations/FarMarks.cpp
  annotations/Joins.cpp
  annotations/Markers.cpp
  annotations/OutlineStatements.cpp
  annotations/StatementLocals.cpp
  annotations/UnwindExits.cpp
  check/Accesses.cpp
  check/CheckAnnotations.cpp
  check/Choices.cpp
  check/Constructs.cpp
  check/Folds.cpp
  check/FunctionPromises.cpp
  check/Hooks.cpp
  check/LibraryCall.cpp
  check/LibraryEffects.cpp
  check/Locals.cpp
  check/SameValues.cpp
  check/SharedLocals.cpp
  check/SourceNames.cpp
  copy/AddedCalls.cpp
  copy/Clones.cpp
  copy/CodeCopy.cpp
  copy/Draft.cpp
  copy/Piece.cpp
  copy/Variables.cpp
  emit/DeferredCall.cpp
  emit/Frame.cpp
  emit/PolledScope.cpp
  emit/RuntimeAbi.cpp
  emit/SiteEntry.cpp
  failures/Endings.cpp
  failures/Hopeful.cpp
  failures/Undo.cpp
  failures/Watch.cpp
  global/Captures.cpp
  global/GlobalLoop.cpp
  global/GlobalMemory.cpp
  global/LocalTest.cpp
  global/Lowering.cpp
  global/Migration.cpp
  global/Neighbours.cpp
  global/RemoteLoads.cpp
  global/Scans.cpp
  global/Versions.cpp
  growth/Contenders.cpp
  growth/Growth.cpp
  growth/Rationing.cpp
  interleave/Branchless.cpp
  interleave/Cuts.cpp
  interleave/FarAccesses.cpp
  interleave/Fetches.cpp
  interleave/Gathering.cpp
  interleave/Interleave.cpp
  interleave/Iteration.cpp
  interleave/Rounds.cpp
  kernels/Kernel.cpp
  kernels/KernelArguments.cpp
  kernels/KernelBody.cpp
  kernels/KernelEntry.cpp
  kernels/KernelRanges.cpp
  kernels/KernelWork.cpp
  kernels/Lanes.cpp
  kernels/RowOperations.cpp
  link/Deferral.cpp
  link/Imports.cpp
  link/LinkDiagnostics.cpp
  loops/CarriedLoads.cpp
  loops/Cells.cpp
  loops/Counting.cpp
  loops/Log.cpp
  loops/LoopAttempt.cpp
  loops/LoopBody.cpp
  loops/LoopCandidate.cpp
  loops/LoopDraft.cpp
  loops/LoopEmission.cpp
  loops/LoopIndependence.cpp
  loops/LoopPartition.cpp
  loops/LoopShape.cpp
  loops/OrderedPart.cpp
  loops/Recurrence.cpp
  loops/Scratch.cpp
  loops/ThreadLoops.cpp
  loops/Turns.cpp
  openmp/Constructs.cpp
  openmp/Reach.cpp
  openmp/ReadOpenMp.cpp
  openmp/ThreadState.cpp
  regions/Chains.cpp
  regions/RegionCandidates.cpp
  regions/RegionEmission.cpp
  regions/RegionGraph.cpp
  regions/Steps.cpp
  regions/ThreadRegions.cpp
  remarks/Advice.cpp
  remarks/Blame.cpp
  remarks/Explainer.cpp
  remarks/Heat.cpp
  remarks/SourceText.cpp
  stays/DeviceCopies.cpp
  stays/ResidentMemory.cpp
  stays/StayCalls.cpp
  stays/StayEmission.cpp
  stays/StayPlan.cpp
  stays/Stays.cpp
  ${gpu_backend}/codegen/DeviceSupport.cpp
  ${gpu_backend}/codegen/Libdevice.cpp
  ${gpu_backend}/codegen/Ptx.cpp)
set_target_properties(earth_pass PROPERTIES PREFIX "" OUTPUT_NAME "EarthPass-${EARTH_LLVM_VERSION}")
earth_compile_as_pass(earth_pass)
target_compile_definitions(earth_pass PRIVATE EARTH_VERSION="${PROJECT_VERSION}")
target_compile_options(earth_pass PRIVATE -fno-exceptions)
target_link_libraries(earth_pass PRIVATE earth_pass_tiles earth_schedule)
target_link_options(earth_pass PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS earth_pass LIBRARY DESTINATION lib)
