# The library is compiled again, with the tests' sanitizers: as it ships, and with its debug checks.
get_target_property(library_dir heapduel_allocators SOURCE_DIR)
get_target_property(library_sources heapduel_allocators SOURCES)
list(TRANSFORM library_sources PREPEND ${library_dir}/)

function(allocator_tests name debug)
  add_library(${name}_library STATIC ${library_sources})
  heapduel_target(${name}_library)
  target_include_directories(${name}_library PUBLIC ${library_dir}/include)
  target_compile_definitions(${name}_library PUBLIC HD_DEBUG=${debug})
  heapduel_test(${name} LINK ${name}_library SOURCES
    buffer.c class_pool.cpp inline_paths.c lru.c lru_model.c main.c misuse.c model.c pool.c
    roheap.c strings.c zone.c)
endfunction()

allocator_tests(allocators 0)
allocator_tests(allocators_debug 1)

include(consumer/programs.cmake)
add_library_users(allocators_debug_library programs)
foreach(program ${programs})
  heapduel_target(${program})
endforeach()
