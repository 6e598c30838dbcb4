heapduel_test(stored SOURCES test_stored.c LINK test_cli)
