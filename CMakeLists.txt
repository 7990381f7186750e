cmake_minimum_required(VERSION 3.20...4.1)
project(shapefit LANGUAGES C CXX)

option(SHAPEFIT_OPENMP "Use OpenMP if the compiler has it" ON)
option(SHAPEFIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "shapefit's kernels use the vector types of GCC and Clang; build with either.")
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

add_compile_options(-Wall -Wextra -fno-math-errno)
add_compile_definitions(EIGEN_MPL2_ONLY EIGEN_DONT_PARALLELIZE)
include_directories(cpp)
if(SHAPEFIT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=undefined -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

# NO_EXTRAS: link-time optimisation could move code between instruction sets.
pybind11_add_module(_core NO_EXTRAS
  cpp/aligner/anchors.cpp
  cpp/aligner/frame.cpp
  cpp/aligner/judge.cpp
  cpp/aligner/level.cpp
  cpp/aligner/model.cpp
  cpp/aligner/patch.cpp
  cpp/aligner/regressor.cpp
  cpp/aligner/tracker.cpp
  cpp/aligner/weights.cpp
  cpp/baselines/asm.cpp
  cpp/baselines/condensation.cpp
  cpp/baselines/triangulated.cpp
  cpp/bdm/ascent.cpp
  cpp/bdm/model.cpp
  cpp/bdm/score.cpp
  cpp/bdm/search.cpp
  cpp/bdm/weak_learner.cpp
  cpp/bindings/aligner.cpp
  cpp/bindings/aligner_training.cpp
  cpp/bindings/arrays.cpp
  cpp/bindings/baselines.cpp
  cpp/bindings/bdm.cpp
  cpp/bindings/bdm_search.cpp
  cpp/bindings/c_api.cpp
  cpp/bindings/hog.cpp
  cpp/bindings/image.cpp
  cpp/bindings/jobs.cpp
  cpp/bindings/lpsm.cpp
  cpp/bindings/module.cpp
  cpp/bindings/platform.cpp
  cpp/bindings/shape.cpp
  cpp/bindings/text.cpp
  cpp/bindings/tracker.cpp
  cpp/hog/cells.cpp
  cpp/hog/integral_histogram.cpp
  cpp/image/filters.cpp
  cpp/image/outliers.cpp
  cpp/image/resample.cpp
  cpp/image/shear.cpp
  cpp/lpsm/costs.cpp
  cpp/lpsm/lower_hull.cpp
  cpp/lpsm/sweep.cpp
  cpp/platform/instruction_set.cpp
  cpp/platform/parallel.cpp
  cpp/shape/placement.cpp)
target_include_directories(_core SYSTEM PRIVATE cpp/third_party/eigen)
if(SHAPEFIT_SANITIZE)
  # Eigen loads a pair of floats as a double. The kernels keep this check.
  target_compile_options(_core PRIVATE -fno-sanitize=alignment)
endif()

set(fused_kernels
  cpp/algebra/kernels.cpp cpp/bdm/kernels.cpp cpp/hog/kernels.cpp cpp/image/filter_kernels.cpp)
set_source_files_properties(${fused_kernels} PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
# An ASM's search, or an Aligner's whole numbers, can magnify rounding. Without fused multiply-adds,
# the kernels that they run round alike on every instruction set.
set(unfused_kernels
  cpp/aligner/kernels.cpp cpp/baselines/kernels.cpp cpp/hog/root_kernels.cpp cpp/image/kernels.cpp
  cpp/image/reduce_kernels.cpp cpp/image/shear_kernels.cpp)
set_source_files_properties(${unfused_kernels} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# Each kernel file is compiled once for every instruction set.
function(add_kernels set)
  add_library(kernels_${set} OBJECT ${fused_kernels} ${unfused_kernels})
  target_compile_definitions(kernels_${set} PRIVATE SHAPEFIT_UNIT_SET=k${set})
  target_compile_options(kernels_${set} PRIVATE ${ARGN})
  if(SHAPEFIT_SANITIZE)
    # This check would keep every vector out of the registers.
    target_compile_options(kernels_${set} PRIVATE -fno-sanitize-address-use-after-scope)
  endif()
  target_link_libraries(_core PRIVATE kernels_${set})
endfunction()

add_kernels(Baseline)
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" SHAPEFIT_X86_64)
if(SHAPEFIT_X86_64)
  add_kernels(Avx2 -mavx2 -mfma)
  add_kernels(Avx512 -mavx2 -mfma -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()

if(SHAPEFIT_OPENMP)
  find_package(OpenMP COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(_core PRIVATE OpenMP::OpenMP_CXX)
  endif()
endif()

set(cython_api ${CMAKE_CURRENT_SOURCE_DIR}/python/shapefit/cython_api)
add_custom_command(OUTPUT cython_api.c DEPENDS ${cython_api}.pyx ${cython_api}.pxd VERBATIM
  COMMAND ${Python_EXECUTABLE} -m cython -3 ${cython_api}.pyx -o cython_api.c)
python_add_library(cython_api MODULE WITH_SOABI ${CMAKE_CURRENT_BINARY_DIR}/cython_api.c)

install(TARGETS _core cython_api DESTINATION shapefit)
