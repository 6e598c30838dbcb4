heapduel_test(model SOURCES test_model.c LINK test_cli)
target_compile_definitions(test_model PRIVATE MODEL="$<TARGET_FILE:heapduel-model>")
