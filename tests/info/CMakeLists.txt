heapduel_test(info SOURCES test_info.c LINK test_cli)
