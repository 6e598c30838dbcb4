add_library(test_traces STATIC traces.c)
heapduel_target(test_traces)
target_link_libraries(test_traces PUBLIC hd_trace test_cli)

heapduel_test(trace_file SOURCES file.c LINK test_traces)
heapduel_test(sheet SOURCES sheet.c LINK test_traces)
heapduel_test(text_trace SOURCES text.c LINK test_traces)
heapduel_test(importers SOURCES importers.c LINK test_traces)
