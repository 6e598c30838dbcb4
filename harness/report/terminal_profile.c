#include "report/terminal.h"

#include "support/columns.h"
#include "support/json.h"
#include "support/text.h"

enum { MOST_SUBSYSTEMS = 40, SHOWN_SIZES = 3, SHOWN_SITES = 3 };

static ShortText count_at(const json_t *json, const char *key) {
    return text_count(json_count(json, key));
}

static ShortText bytes_at(const json_t *json, const char *key) {
    return text_bytes(json_number(json, key));
}

static void print_totals(const json_t *info) {
    terminal_print_heading(info);
    static const char *const totals[] = {"allocs",    "reallocs", "frees",  "strings",
                                         "resources", "threads",  "frames", "levels"};
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++) {
        if (json_count(info, totals[i]) > 0 || i == 0) {
            printf("%s%s: %s", i == 0 ? "  " : ", ", totals[i], count_at(info, totals[i]).text);
        }
    }
    puts("\n");
}

static void add_share(Columns *table, double part, double whole, bool applies) {
    columns_add(table, "%s", applies && whole > 0 ? text_percent(part / whole).text : "-");
}

static void add_overview(Columns *table, const json_t *subsystem, const json_t *info) {
    const json_t *spans = json_object_get(subsystem, "lifetimes");
    double requests = json_number(subsystem, "requests");
    bool has_frames = json_count(info, "frames") > 0;
    columns_add(table, "%s", json_string_at(subsystem, "name"));
    columns_add(table, "%s", count_at(subsystem, "requests").text);
    columns_add(table, "%s", bytes_at(subsystem, "bytes").text);
    columns_add(table, "%s", bytes_at(subsystem, "peak_live_bytes").text);
    if (has_frames) {
        columns_add(table, "%.1f", json_number(subsystem, "requests_per_frame"));
    } else {
        columns_add(table, "-");
    }
    add_share(table, json_number(spans, "within_frame"), requests, has_frames);
    add_share(table, json_number(spans, "within_level"), requests, json_count(info, "levels") > 0);
    add_share(table, json_number(spans, "to_the_end"), requests, true);
    add_share(table, json_number(subsystem, "stack_like_share"), 1,
              json_count(subsystem, "frees") > 0);
}

static void print_facts(const json_t *subsystem) {
    if (json_count(subsystem, "cross_thread_frees") > 0) {
        printf("  freed or resized by another thread: %s\n",
               count_at(subsystem, "cross_thread_frees").text);
    }
    if (json_count(subsystem, "strings") > 0) {
        printf("  repeated strings: %s of %s, %s\n", count_at(subsystem, "repeated_strings").text,
               count_at(subsystem, "strings").text,
               bytes_at(subsystem, "repeated_string_bytes").text);
    }
    if (json_count(subsystem, "resources") > 0) {
        printf("  resources asked for again: %s of %s\n",
               count_at(subsystem, "repeated_resources").text,
               count_at(subsystem, "resources").text);
    }
    if (json_count(subsystem, "never_freed") > 0) {
        printf("  never freed: %s, %s\n", count_at(subsystem, "never_freed").text,
               bytes_at(subsystem, "never_freed_bytes").text);
    }
}

static void print_details(const json_t *subsystem) {
    g_autofree char *name = text_printable(json_string_at(subsystem, "name"));
    const char *declared = json_string_at(subsystem, "declared_lifetime");
    printf(*declared != '\0' ? "\n%s (declared %s)\n" : "\n%s%s\n", name, declared);
    double requests = json_number(subsystem, "requests");
    double sized = requests + json_number(subsystem, "reallocs");
    const json_t *sizes = json_object_get(subsystem, "common_sizes");
    for (size_t i = 0; i < MIN(json_array_size(sizes), SHOWN_SIZES); i++) {
        const json_t *entry = json_array_get(sizes, i);
        printf("%s%s B (%s)", i == 0 ? "  sizes: " : ", ", count_at(entry, "size").text,
               text_percent(json_number(entry, "count") / sized).text);
    }
    putchar('\n');
    print_facts(subsystem);
    const json_t *sites = json_object_get(subsystem, "top_sites");
    for (size_t i = 0; i < MIN(json_array_size(sites), SHOWN_SITES); i++) {
        const json_t *site = json_array_get(sites, i);
        g_autofree char *where = text_printable(json_string_at(site, "name"));
        if (json_array_size(sites) > 1 || !g_str_equal(where, "unknown")) {
            printf("  %5s %s\n", text_percent(json_number(site, "requests") / requests).text,
                   where);
        }
    }
}

void terminal_print_profile(const json_t *info) {
    print_totals(info);
    const json_t *subsystems = json_object_get(info, "subsystems");
    size_t shown = MIN(json_array_size(subsystems), MOST_SUBSYSTEMS);
    Columns *table =
        columns_new((const char *[]){"subsystem", ">requests", ">bytes", ">peak live", ">a frame",
                                     ">in frame", ">in level", ">to end", ">stack-like", NULL});
    for (size_t i = 0; i < shown; i++) {
        add_overview(table, json_array_get(subsystems, i), info);
    }
    columns_print(table, stdout);
    if (shown < json_array_size(subsystems)) {
        printf("  and %zu smaller ones, which --json lists\n", json_array_size(subsystems) - shown);
    }
    puts("\nin frame, in level, to end: blocks freed within their frame, else within their level, "
         "or\n"
         "kept until the program ends. stack-like: frees of the subsystem's newest block.");
    for (size_t i = 0; i < shown; i++) {
        print_details(json_array_get(subsystems, i));
    }
}
