# Stands alone: add_subdirectory this folder, or build and install it, and link heapduel::allocators.
cmake_minimum_required(VERSION 3.18)
project(heapduel_allocators LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" alone)
if(alone AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(HEAPDUEL_INSTALL "Install the library and headers" ${alone})
option(HEAPDUEL_ALLOCATORS_DEBUG "Catch misuse of the allocators, and poison free memory" OFF)

add_library(heapduel_allocators STATIC
  src/buffer.c src/chain.c src/debug.c src/lru.c src/names.c src/pool.c src/poolset.c src/roheap.c
  src/strings.c src/zone.c)
add_library(heapduel::allocators ALIAS heapduel_allocators)

target_include_directories(heapduel_allocators PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(heapduel_allocators PUBLIC c_std_11)
set_target_properties(heapduel_allocators PROPERTIES
  EXPORT_NAME allocators POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
if(HEAPDUEL_ALLOCATORS_DEBUG)
  target_compile_definitions(heapduel_allocators PUBLIC HD_DEBUG=1)
endif()
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
  target_compile_options(heapduel_allocators PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wstrict-prototypes
    -Wmissing-prototypes $<$<BOOL:${HEAPDUEL_WERROR}>:-Werror>)
endif()

if(HEAPDUEL_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS heapduel_allocators EXPORT heapduel INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY include/heapduel TYPE INCLUDE)
  install(EXPORT heapduel NAMESPACE heapduel:: FILE heapduel-config.cmake
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/heapduel)
endif()
