# What users install is never built with the sanitizers.
if(NOT HEAPDUEL_SANITIZE)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_BINARY_DIR})
  set_tests_properties(install PROPERTIES TIMEOUT 300)
endif()

# Only so that the linter knows how to compile it.
add_library(install_game OBJECT EXCLUDE_FROM_ALL game/game.c)
heapduel_target(install_game)
target_link_libraries(install_game PRIVATE heapduel::allocators heapduel::annotate heapduel::backend)
