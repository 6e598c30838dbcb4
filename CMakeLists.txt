cmake_minimum_required(VERSION 3.18)

# Inside a game's project, there is only the library and the headers. A version is left out there,
# because CMake would make it the version of a game that has none.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(heapduel LANGUAGES C)
  add_subdirectory(allocators)
  include(cmake/Headers.cmake)
  return()
endif()

project(heapduel VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Record a game, replay it against every allocator, learn which one to use")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(HEAPDUEL_TESTS "Build the tests" OFF)
option(HEAPDUEL_BENCHMARKS "Build the benchmarks against peers" OFF)
option(HEAPDUEL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(HEAPDUEL_WERROR "Treat warnings as errors" OFF)
option(HEAPDUEL_INSTALL "Install the library and headers" ON)

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(allocators)
include(cmake/Headers.cmake)
add_subdirectory(harness)
add_subdirectory(workloads)

include(cmake/Install.cmake)
include(cmake/Package.cmake)

if(HEAPDUEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HEAPDUEL_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
