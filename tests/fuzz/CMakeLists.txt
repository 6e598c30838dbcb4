# libFuzzer targets. Without HEAPDUEL_FUZZ they are only compiled, so that they stay in working order.
#   CC=clang CXX=clang++ cmake -B build-fuzz -DHEAPDUEL_TESTS=ON -DHEAPDUEL_SANITIZE=ON -DHEAPDUEL_FUZZ=ON
#   cmake --build build-fuzz --target fuzz_sheet
#   build-fuzz/tests/fuzz/fuzz_sheet -max_total_time=600 CORPUS tests/fuzz/seeds
option(HEAPDUEL_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

add_library(fuzz_support STATIC fuzz.c)
heapduel_target(fuzz_support)
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_support PUBLIC hd_trace)

# heapduel_fuzzer(NAME STAGE...): NAME.c as fuzz_NAME, guided by the coverage of those libraries.
function(heapduel_fuzzer name)
  if(HEAPDUEL_FUZZ)
    add_executable(fuzz_${name} ${name}.c)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    foreach(target fuzz_${name} ${ARGN})
      target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
      target_compile_definitions(${target} PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
    endforeach()
  else()
    add_library(fuzz_${name} OBJECT ${name}.c)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${ARGN})
  heapduel_target(fuzz_${name})
endfunction()

foreach(name android heaptrack sheet text_trace trace_file)
  heapduel_fuzzer(${name} hd_trace)
endforeach()
