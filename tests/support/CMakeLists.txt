add_library(test_cli STATIC cli.c)
heapduel_target(test_cli)
target_include_directories(test_cli PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test_cli PUBLIC HEAPDUEL_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                           HEAPDUEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_cli PUBLIC hd_support PkgConfig::CMOCKA)
add_dependencies(test_cli heapduel)
