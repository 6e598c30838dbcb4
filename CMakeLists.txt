cmake_minimum_required(VERSION 3.18)
project(heapduel VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Record a game, replay it against every allocator, learn which one to use")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(HEAPDUEL_TESTS "Build the tests" OFF)
option(HEAPDUEL_BENCHMARKS "Build the benchmarks against peers" OFF)
option(HEAPDUEL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(HEAPDUEL_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

foreach(part allocators harness workloads)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

if(HEAPDUEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HEAPDUEL_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
