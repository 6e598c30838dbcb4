add_library(faulty_malloc MODULE faulty_malloc.c)
heapduel_target(faulty_malloc UNSANITIZED)
target_compile_options(faulty_malloc PRIVATE -fno-builtin)

add_library(free_list MODULE ${PROJECT_SOURCE_DIR}/docs/examples/free_list.c)
heapduel_target(free_list UNSANITIZED)
target_link_libraries(free_list PRIVATE heapduel::backend)

heapduel_test(verify SOURCES test_verify.c random_trace.c LINK test_cli)
target_compile_definitions(test_verify PRIVATE FAULTY_MALLOC="$<TARGET_FILE:faulty_malloc>"
                                               FREE_LIST="$<TARGET_FILE:free_list>")
add_dependencies(test_verify faulty_malloc free_list)

heapduel_test(footprint SOURCES test_footprint.c LINK test_cli)
heapduel_test(replay_strategies SOURCES test_strategies.c LINK test_cli)
heapduel_test(batcher SOURCES test_batcher.c random_trace.c LINK test_cli hd_replay)
