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
include(../examples.cmake)
add_manual_examples(heapduel::allocators examples)

add_executable(limits limits.c limits_other_file.c)
target_link_libraries(limits PRIVATE heapduel::allocators)
add_test(NAME limits COMMAND limits)

add_executable(late_read late_read.c)
target_link_libraries(late_read PRIVATE heapduel::allocators)
