heapduel_test(statistics SOURCES test_statistics.c LINK test_cli hd_measure)
heapduel_test(results SOURCES test_results.c LINK test_cli)
