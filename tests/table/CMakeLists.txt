heapduel_test(table SOURCES test_table.c LINK test_cli)
