# heapduel_headers(NAME FOLDER): the public headers in FOLDER, as the target heapduel::NAME.
function(heapduel_headers name folder)
  add_library(heapduel_${name} INTERFACE)
  add_library(heapduel::${name} ALIAS heapduel_${name})
  set_target_properties(heapduel_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(heapduel_${name} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}>)
  if(HEAPDUEL_INSTALL)
    install(TARGETS heapduel_${name} EXPORT heapduel INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(DIRECTORY ${folder}/heapduel TYPE INCLUDE)
  endif()
endfunction()

heapduel_headers(annotate harness/record/include)
heapduel_headers(backend harness/backends/include)
