#include "report/terminal.h"

#include "support/columns.h"
#include "support/json.h"
#include "support/text.h"

enum { POINTS_BETWEEN_ROWS = 4 }; // about a doubling of the budget

static void add_policy(Columns *table, const char *name, const json_t *cost) {
    columns_add(table, "%s", name);
    columns_add(table, "%s", text_bytes(json_number(cost, "memory_bytes")).text);
    columns_add(table, "%s", text_count(json_count(cost, "misses")).text);
    columns_add(table, "%s", text_bytes(json_number(cost, "missed_bytes")).text);
    columns_add(table, "%s", text_duration(json_number(cost, "load_ns")).text);
    columns_add(table, "%s", text_duration(json_number(cost, "saved_load_ns")).text);
}

void terminal_print_cache(const json_t *cache, uint64_t budget) {
    Columns *table = columns_new((const char *[]){"resources", ">memory", ">loads", ">loaded",
                                                  ">modelled time", ">saved", NULL});
    add_policy(table, "load each time", json_object_get(cache, "each_time"));
    add_policy(table, "load once a level", json_object_get(cache, "once_a_level"));
    const json_t *curve = json_object_get(cache, "curve");
    size_t index;
    const json_t *point;
    json_array_foreach(curve, index, point) {
        size_t from_end = json_array_size(curve) - 1 - index;
        if (json_count(point, "memory_bytes") == budget) {
            add_policy(table, "lru, as measured", point);
        } else if (from_end > 0 && from_end % POINTS_BETWEEN_ROWS == 0 &&
                   json_count(point, "saved_bytes") > 0) {
            add_policy(table, "lru", point);
        }
    }
    add_policy(table, "keep everything", json_object_get(cache, "keep_everything"));
    columns_print(table, stdout);
    const json_t *model = json_object_get(cache, "load_model");
    printf("  A load is modelled as %s plus %s a second, and is not in the times above.\n\n",
           text_duration(json_number(model, "seek_ns")).text,
           text_bytes(json_number(model, "bytes_a_second")).text);
}
