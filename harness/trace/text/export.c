#include "trace/export.h"

#include "support/error.h"
#include "trace/text/cell.h"
#include "trace/text/stacks.h"
#include "trace/text/words.h"

#include <string.h>

enum { BATCH = 1024, FLUSH_BYTES = 1 << 16, MOST_NUMBERS_BYTES = 16 + 8 * (CELL_MAX_DIGITS + 1) };

typedef struct {
    const Catalog *catalog;
    const TraceHeader *header;
    GString *out;
    StackSpeller *stacks;
    bool *declares_lifetime; // by subsystem
    // By site: its three cells from its second use on, or NULL before the first.
    const char **site_cells;
    GStringChunk *site_text;
    bool first_row;
} Export;

static void write_header(Export *export) {
    int count = export->header->strings_inferred     ? FIELDS
                : export->header->incomplete != NULL ? FIELD_INFERRED
                                                     : FIELD_INCOMPLETE;
    for (int i = 0; i < count; i++) {
        g_string_append_printf(export->out, "%s%c", field_words[i], i + 1 < count ? ',' : '\n');
    }
}

static void write_site(Export *export, uint32_t number) {
    GString *out = export->out;
    if (export->site_cells[number] != NULL) {
        g_string_append(out, export->site_cells[number]);
        return;
    }
    Site site = catalog_site(export->catalog, number);
    size_t start = out->len;
    cell_write_name(out, catalog_name(export->catalog, site.subsystem));
    // An empty cell would take on the lifetime that the subsystem's other rows declare.
    bool says = site.lifetime != LIFETIME_UNDECLARED || export->declares_lifetime[site.subsystem];
    g_string_append_printf(out, ",%s,", says ? lifetime_words[site.lifetime] : "");
    size_t stack_start = out->len;
    const char *spelling = NULL;
    if (site.stack != 0) {
        g_string_append_printf(out, "#%u",
                               stack_speller_number(export->stacks, site.stack, &spelling));
    }
    export->site_cells[number] = g_string_chunk_insert(export->site_text, out->str + start);
    if (spelling != NULL) {
        cell_write_name(g_string_truncate(out, stack_start), spelling);
    }
}

static char *write_optional(char *at, bool present, uint64_t number) {
    at = present ? cell_write_number(at, number) : at;
    *at = ',';
    return at + 1;
}

// The cells from op to time_us, each with its comma.
static void write_numbers(Export *export, const Event *event) {
    char text[MOST_NUMBERS_BYTES];
    bool is_call = !event_is_mark(event);
    bool is_sized = is_call && event->op != EVENT_FREE;
    char *at = write_optional(stpcpy(text, op_words[event->op]), false, 0);
    at = write_optional(at, is_call, (uint64_t)event->slot + 1);
    at = write_optional(at, is_sized, event->size);
    at = write_optional(at, is_sized && event->align_log2 != 0, UINT64_C(1) << event->align_log2);
    at = write_optional(at, is_sized && event->zeroed, 1);
    at = write_optional(at, is_sized && event->touched != TOUCHED_UNKNOWN, event->touched);
    at = write_optional(at, is_call, (uint64_t)event->thread + 1);
    at = write_optional(at, export->header->run_time_us != 0, event->time_us);
    g_string_append_len(export->out, text, at - text);
}

static void end_row(Export *export) {
    const char *incomplete = export->header->incomplete;
    bool inferred = export->header->strings_inferred;
    if (incomplete != NULL || inferred) {
        g_string_append_c(export->out, ',');
        if (export->first_row && incomplete != NULL) {
            cell_write_name(export->out, incomplete[0] != '\0' ? incomplete : "yes");
        }
    }
    if (inferred) {
        g_string_append(export->out, export->first_row ? ",yes" : ",");
    }
    g_string_append_c(export->out, '\n');
    export->first_row = false;
}

static void write_event(Export *export, const Event *event) {
    GString *out = export->out;
    write_numbers(export, event);
    if (event->op <= EVENT_REALLOC) {
        write_site(export, event->op == EVENT_REALLOC ? event->call_site : event->site);
    } else {
        g_string_append_c(out, ',');
        g_string_append_c(out, ',');
    }
    g_string_append_c(out, ',');
    if (event->op == EVENT_LEVEL) {
        cell_write_name(out, catalog_name(export->catalog, event->key));
    } else if (event->op == EVENT_STRING || event->op == EVENT_RESOURCE) {
        char key[1 + CELL_MAX_DIGITS] = {op_words[event->op][0]};
        g_string_append_len(out, key, cell_write_number(key + 1, (uint64_t)event->key + 1) - key);
    }
    end_row(export);
}

// A trace without events has no row to carry its run time and its ending, so it gets a bare one.
static void write_bare_row(Export *export) {
    for (int i = 0; i < FIELD_KEY; i++) {
        if (i == FIELD_TIME) {
            g_string_append_printf(export->out, "%" G_GUINT64_FORMAT, export->header->run_time_us);
        }
        g_string_append_c(export->out, ',');
    }
    end_row(export);
}

static bool flush(GString *out, FILE *stream, const char *name, GError **error) {
    bool written = fwrite(out->str, 1, out->len, stream) == out->len ||
                   error_errno(error, "cannot write to %s", name);
    g_string_truncate(out, 0);
    return written;
}

static bool write_rows(Export *export, TraceReader *reader, FILE *stream, const char *name,
                       GError **error) {
    Event events[BATCH];
    uint64_t left = trace_reader_length(reader);
    write_header(export);
    if (left == 0 && (export->header->run_time_us != 0 || export->header->incomplete != NULL)) {
        write_bare_row(export);
    }
    while (left > 0) {
        size_t count = trace_reader_read(reader, events, BATCH, error);
        if (count == 0) {
            return false;
        }
        left -= count;
        if (left == 0) {
            events[count - 1].time_us = export->header->run_time_us;
        }
        for (size_t i = 0; i < count; i++) {
            write_event(export, &events[i]);
            if (export->out->len >= FLUSH_BYTES && !flush(export->out, stream, name, error)) {
                return false;
            }
        }
    }
    return flush(export->out, stream, name, error);
}

bool export_text(TraceReader *reader, FILE *stream, const char *name, GError **error) {
    const Catalog *catalog = trace_reader_catalog(reader);
    Export export = {
        .catalog = catalog,
        .header = trace_reader_header(reader),
        .out = g_string_new(NULL),
        .stacks = stack_speller_new(catalog),
        .declares_lifetime = g_new0(bool, catalog_name_count(catalog)),
        .site_cells = g_new0(const char *, catalog_site_count(catalog)),
        .site_text = g_string_chunk_new(1 << 16),
        .first_row = true,
    };
    for (uint32_t i = 0; i < catalog_site_count(catalog); i++) {
        Site site = catalog_site(catalog, i);
        export.declares_lifetime[site.subsystem] |=
            site.subsystem != 0 && site.lifetime != LIFETIME_UNDECLARED;
    }
    trace_reader_rewind(reader);
    bool written = write_rows(&export, reader, stream, name, error);
    g_string_free(export.out, true);
    stack_speller_free(export.stacks);
    g_free(export.declares_lifetime);
    g_free(export.site_cells);
    g_string_chunk_free(export.site_text);
    return written;
}
