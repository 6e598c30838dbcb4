# A game's project: the manual's examples, on the library alone.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C CXX)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)

if(heapduel_ROOT)
  find_package(heapduel REQUIRED)
else()
  add_subdirectory(../../../allocators allocators)
endif()

enable_testing()
include(programs.cmake)
add_library_users(heapduel::allocators programs)
