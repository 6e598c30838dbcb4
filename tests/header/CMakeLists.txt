# Gives TARGET the advice.h of the stored plan PLAN.json.
function(adopt target plan)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/for-${target})
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/advice.h DEPENDS heapduel ${plan}.json
    COMMAND heapduel advise --plan ${CMAKE_CURRENT_SOURCE_DIR}/${plan}.json --header ${folder}/advice.h)
  target_sources(${target} PRIVATE ${folder}/advice.h)
  target_include_directories(${target} PRIVATE ${folder})
  target_link_libraries(${target} PRIVATE heapduel::allocators)
endfunction()

model_game(heapduel-model-advised memory_advised.h)
heapduel_target(heapduel-model-advised)
adopt(heapduel-model-advised campaign)

pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua>=5.4)
foreach(host lua-plain lua-advised)
  add_executable(${host} ${PROJECT_SOURCE_DIR}/docs/examples/lua/host.c)
  heapduel_target(${host})
  target_link_libraries(${host} PRIVATE heapduel::annotate PkgConfig::LUA)
endforeach()
target_compile_definitions(lua-advised PRIVATE ADVISED)
adopt(lua-advised lua)

heapduel_test(header_calls SOURCES test_calls.c)
adopt(test_header_calls campaign)

heapduel_test(header SOURCES test_header.c LINK test_cli)
target_compile_definitions(test_header PRIVATE
  C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}")
add_dependencies(test_header heapduel-model-malloc heapduel-model-advised lua-plain lua-advised)
