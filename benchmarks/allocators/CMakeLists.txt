add_executable(bench_allocators arena.cpp lru.cpp pool.cpp strings.cpp suite.cpp)
target_link_libraries(bench_allocators PRIVATE
  heapduel::allocators benchmark::benchmark_main PkgConfig::GLIB ${CMAKE_DL_LIBS})
heapduel_target(bench_allocators UNSANITIZED)

# A peer that is not installed has no row.
function(heapduel_peer name found)
  target_compile_definitions(bench_allocators PRIVATE HAVE_${name}=$<BOOL:${found}>)
  if(found)
    target_link_libraries(bench_allocators PRIVATE ${ARGN})
  else()
    message(STATUS "The allocator benchmarks leave out ${name}, which is not installed")
  endif()
endfunction()

find_package(Boost QUIET CONFIG)
find_package(foonathan_memory QUIET)
pkg_check_modules(APR QUIET IMPORTED_TARGET apr-1)
heapduel_peer(BOOST "${Boost_FOUND}" Boost::headers)
heapduel_peer(FOONATHAN "${foonathan_memory_FOUND}" foonathan_memory)
heapduel_peer(APR "${APR_FOUND}" PkgConfig::APR)
