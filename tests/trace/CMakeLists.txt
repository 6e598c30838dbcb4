add_library(test_traces STATIC traces.c)
heapduel_target(test_traces)
target_link_libraries(test_traces PUBLIC hd_trace test_cli)

heapduel_test(trace_file SOURCES file.c LINK test_traces)
