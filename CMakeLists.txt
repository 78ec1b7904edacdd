cmake_minimum_required(VERSION 3.21)
project(fieldbake VERSION 0.2.0 LANGUAGES CXX)

option(FIELDBAKE_TESTS "Build the tests" OFF)
option(FIELDBAKE_FUZZ "Build the fuzzers, with clang" OFF)
option(FIELDBAKE_WERROR "Treat compiler warnings as errors" OFF)
option(FIELDBAKE_UNITY "Compile each folder's sources together, which shortens a first build" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths made relative, every checkout shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}"
                                  CCACHE_SLOPPINESS=pch_defines,time_macros "${CCACHE}")
endif()

# A fused multiply-add rounds once where other CPUs round twice, so none may be formed.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${FIELDBAKE_WERROR}>:-Werror>)

# Highway compiles its NEON code with these extensions, and GCC inlines it only into code that has them too. No
# instruction of theirs is used. GCC's notes on old calling conventions concern no code of ours either.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_options(-march=armv8-a+crypto -Wno-psabi)
endif()

# GCC otherwise spends a third of its time collecting garbage that it has room to keep.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=800000>)

# For code that has no hot loop, and so had better compile quickly.
set(seldom_run $<$<CONFIG:Release>:-O1>)

include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/unity.cmake)
set(fieldbake_modules fieldbake_codecs fieldbake_vdb)
add_subdirectory(src)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(fieldbake ${cli_sources})
target_compile_definitions(fieldbake PRIVATE FIELDBAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(fieldbake PRIVATE fieldbake_library CLI11::CLI11)
target_compile_options(fieldbake PRIVATE ${seldom_run})
target_precompile_headers(fieldbake REUSE_FROM standard_headers)
compile_together(fieldbake ${cli_sources})
add_dependencies(fieldbake ${fieldbake_modules})
# The build ID is part of every cache key.
target_link_options(fieldbake PRIVATE LINKER:--build-id LINKER:--as-needed)

include(scripts/cmake/templates.cmake)
include(scripts/cmake/install.cmake)

if(FIELDBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(FIELDBAKE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
