add_library(test_report_fixture STATIC fixture.c)
heapduel_target(test_report_fixture)
target_link_libraries(test_report_fixture PUBLIC test_cli)

foreach(name answers browser files plans)
  heapduel_test(report_${name} SOURCES ${name}.c LINK test_report_fixture)
endforeach()
set_tests_properties(report_browser PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED")
