file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(heapduel ${sources})
heapduel_target(heapduel)
set_target_properties(heapduel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(heapduel PRIVATE
  hd_report
  hd_advise
  hd_record
  hd_table
  hd_support
)

# The build tree has the shape of an install; see support/install.h.
file(MAKE_DIRECTORY ${HEAPDUEL_HELPER_DIR} ${PROJECT_BINARY_DIR}/share/heapduel)
foreach(folder plots workloads)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/heapduel/${folder}
       SYMBOLIC)
endforeach()
