set(subjects ${CMAKE_CURRENT_BINARY_DIR}/subjects)

add_library(test_recording STATIC recording.c)
heapduel_target(test_recording)
target_compile_definitions(test_recording PRIVATE SUBJECTS_DIR="${subjects}")
target_link_libraries(test_recording PUBLIC test_cli hd_record)

foreach(topic calls lives obstacles sequence stacks)
  heapduel_test(record_${topic} SOURCES ${topic}.c LINK test_recording)
endforeach()

# subject(NAME SOURCE [SHARED] [LINK ...]): a program or library to record, built as if in
# somebody's home folder.
function(subject name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SHARED" "" "LINK")
  set(target subject_${name})
  if(arg_SHARED)
    add_library(${target} SHARED subjects/${source})
  else()
    add_executable(${target} subjects/${source})
  endif()
  heapduel_target(${target} UNSANITIZED)
  target_compile_options(${target} PRIVATE
    -O2 -g -fno-builtin -fno-optimize-sibling-calls $<$<COMPILE_LANGUAGE:CXX>:-fsized-deallocation>
    -fdebug-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/subjects=/home/alice/game/src)
  target_link_options(${target} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(${target} PRIVATE Threads::Threads ${arg_LINK})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} BUILD_RPATH $ORIGIN
    RUNTIME_OUTPUT_DIRECTORY ${subjects} LIBRARY_OUTPUT_DIRECTORY ${subjects})
  add_dependencies(test_recording ${target})
endfunction()

subject(calls calls.c)
subject(lives lives.c)
subject(lives-static lives.c LINK -static)
subject(stacks stacks.c LINK PkgConfig::UNWIND)
subject(own_malloc own_malloc.c)
subject(operators operators.cpp)
subject(own_operators own_operators.cpp SHARED)
subject(operators-own operators.cpp LINK subject_own_operators)
subject(cxx_plugin cxx_plugin.cpp SHARED)
target_compile_definitions(subject_cxx_plugin PRIVATE ALIGNED)
subject(cxx_inside cxx_plugin.cpp SHARED LINK -static-libstdc++)
subject(one plugin.c SHARED)
subject(two plugin.c SHARED)
target_compile_definitions(subject_one PRIVATE NAME=one FRAME_SIZE=16)
target_compile_definitions(subject_two PRIVATE NAME=two FRAME_SIZE=64)

foreach(allocator jemalloc mimalloc)
  find_library(RECORD_TEST_${allocator} NAMES lib${allocator}.so.2 ${allocator})
  if(RECORD_TEST_${allocator})
    subject(operators-${allocator} operators.cpp LINK ${RECORD_TEST_${allocator}})
  endif()
endforeach()
