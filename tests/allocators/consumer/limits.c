// What depends on the platform: the linker's merging of singletons, the width of size_t, the hash.
#include "spark.h"

#include <heapduel/strings.h>
#include <heapduel/zone.h>

#include <stdio.h>

static bool singleton_is_shared(void) {
    Spark *spark = spark_from_other_file();
    bool shared = hd_pool_owns(Spark_pool(), spark);
    Spark_return(spark);
    hd_pool_destroy(Spark_pool());
    return shared;
}

static bool huge_sizes_are_refused(void) {
    hd_zone zone;
    bool refused = hd_zone_init(&zone, &(hd_zone_config){.size = 4096});
    for (size_t less = 0; less < 64; less++) {
        size_t size = SIZE_MAX - less;
        refused = refused && !hd_zone_alloc_level(&zone, size, 8) &&
                  !hd_zone_alloc_temp(&zone, size, 8) && !hd_zone_alloc_outside(&zone, size, 1);
    }
    hd_zone_destroy(&zone);
    return refused;
}

static bool strings_are_found_again(void) {
    enum { COUNT = 5000 };
    hd_strings table;
    hd_strings_init(&table, NULL);
    for (int i = 0; i < 2 * COUNT; i++) {
        char text[80];
        snprintf(text, sizeof text, "%*d", i % 50, i % COUNT);
        const char *string = hd_strings_intern_cstr(&table, text);
        if (i >= COUNT) {
            hd_strings_release(&table, string);
            hd_strings_release(&table, string);
        }
    }
    bool found = hd_strings_count(&table) == 0 && hd_strings_check(&table);
    hd_strings_destroy(&table);
    return found;
}

int main(void) {
    return !(singleton_is_shared() && huge_sizes_are_refused() && strings_are_found_again());
}
