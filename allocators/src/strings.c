#include <heapduel/strings.h>

#include "debug.h"
#include "names.h"

static const struct {
    hd_string_header header;
    char bytes[4];
} empty = {.header.references = HD_STRING_IMMORTAL};

static hd_string_header *header_of(const hd_name *name) {
    return hd_string_header_of((const char *)hd_name_bytes(name));
}

void hd_strings_init(hd_strings *table, const hd_strings_config *config) {
    hd_strings_config chosen = config ? *config : (hd_strings_config){0};
    hd_names_init(&table->names, offsetof(hd_string_header, name), &chosen.backing, chosen.heap);
    table->failures = 0;
}

void hd_strings_destroy(hd_strings *table) {
    if (HD_DEBUG && !table->names.heap) {
        hd_report_leaks(&table->names.backing, "hd_strings", table->names.count);
    }
    hd_names_destroy(&table->names);
}

const char *hd_strings_intern(hd_strings *table, const void *bytes, size_t length) {
    if (!HD_LIKELY(length - 1 < HD_NAME_MAX)) {
        table->failures += length != 0;
        return length ? NULL : empty.bytes;
    }
    uint32_t hash;
    hd_name *name = hd_names_lookup(&table->names, bytes, length, &hash);
    if (name) {
        header_of(name)->references += header_of(name)->references != HD_STRING_IMMORTAL;
    } else if ((name = hd_names_add(&table->names, bytes, length, hash))) {
        header_of(name)->references = table->names.heap ? HD_STRING_IMMORTAL : 1;
    } else {
        table->failures++;
        return NULL;
    }
    return (const char *)hd_name_bytes(name);
}

const char *hd_strings_intern_cstr(hd_strings *table, const char *text) {
    return hd_strings_intern(table, text, strlen(text));
}

void hd_strings_remove(hd_strings *table, const char *string) {
    hd_names_remove(&table->names, &hd_string_header_of(string)->name);
}

bool hd_strings_verify(const hd_strings *table, const char *string) {
    return string == empty.bytes ||
           hd_ledger_verify(table->names.ledger, hd_string_header_of(string), &table->names.backing,
                            "hd_strings");
}

size_t hd_strings_count(const hd_strings *table) {
    return table->names.count;
}

hd_stats hd_strings_stats(const hd_strings *table) {
    return (hd_stats){.used = table->names.record_bytes,
                      .peak = table->names.peak,
                      .capacity = hd_names_capacity(&table->names),
                      .failures = table->failures};
}

bool hd_strings_check(const hd_strings *table) {
    size_t position = 0;
    for (const hd_name *name; (name = hd_names_next(&table->names, &position));) {
        if (header_of(name)->references == 0) {
            return false;
        }
    }
    return hd_names_check(&table->names);
}
