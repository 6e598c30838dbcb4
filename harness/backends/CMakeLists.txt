add_library(hd_backends STATIC
  glibc.c jemalloc.c mimalloc.c tcmalloc.c lru.c own.c pool.c roheap.c strings.c zone.c registry.c)
heapduel_target(hd_backends UNSANITIZED)
target_link_libraries(hd_backends PUBLIC heapduel::allocators heapduel::backend ${CMAKE_DL_LIBS})
set_target_properties(hd_backends PROPERTIES POSITION_INDEPENDENT_CODE ON)
