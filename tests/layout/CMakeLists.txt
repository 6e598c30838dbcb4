heapduel_test(layout SOURCES test_layout.c LINK test_cli)
