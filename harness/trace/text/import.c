#include "trace/import.h"

#include "support/progress.h"
#include "support/text.h"
#include "trace/input.h"
#include "trace/text/cell.h"
#include "trace/text/layout.h"
#include "trace/text/stacks.h"

#include <inttypes.h>
#include <xxhash.h>

// A first time this late is a clock's reading, not the time since the game started.
#define LEAST_CLOCK_READING_US (UINT64_C(3600) * G_USEC_PER_SEC)

enum { PROGRESS_ROWS = 1 << 16 };

// What a subsystem's rows have said of its lifetime so far.
typedef struct {
    uint8_t declared; // one bit for each Lifetime
    bool left_empty;
} Declarations;

typedef struct {
    const Import *import;
    Sheet *sheet;
    Layout layout;
    const SheetRow *row;
    GError **error;

    Catalog *catalog;
    StackParser *stacks;
    GArray *subsystems; // Declarations, by name
    uint64_t thread;
    bool has_clock;
    uint64_t first_time_us;
    uint64_t time_us;
    bool uses_id_zero;
    uint64_t null_frees;
    char *incomplete;
    bool strings_inferred;
} Reading;

static inline Cell raw_field(const Reading *reading, Field field) {
    size_t column = reading->layout.columns[field];
    return column < reading->row->count ? reading->row->cells[column] : (Cell){"", 0};
}

static inline Cell field_of(const Reading *reading, Field field) {
    return cell_trim(raw_field(reading, field));
}

static uint32_t name_of(Reading *reading, Field field) {
    Cell cell = field_of(reading, field);
    return cell.size == 0 ? 0 : stack_parser_name(reading->stacks, cell_read_name(cell));
}

// Reports a field's value with what is wrong about it, and returns false.
static bool refuse(const Reading *reading, Field field, const char *problem) {
    Cell cell = field_of(reading, field);
    const char *path = reading->import->path;
    if (cell.size == 0) {
        return input_error(reading->error, path, reading->row->line,
                           "the %s is empty, and this row needs one", field_words[field]);
    }
    return input_error(reading->error, path, reading->row->line, "%s '%s' %s", field_words[field],
                       input_excerpt(cell.text, cell.size).text, problem);
}

static bool refuse_word(const Reading *reading, Field field, const char *const *words) {
    Cell cell = field_of(reading, field);
    g_autofree char *typed = g_ascii_strdown(input_excerpt(cell.text, cell.size).text, -1);
    const char *closest = text_closest(typed, words);
    g_autofree char *all = g_strjoinv(", ", (char **)words);
    g_autofree char *problem = closest != NULL
                                   ? g_strdup_printf("is not known; did you mean '%s'?", closest)
                                   : g_strdup_printf("is not one of %s", all);
    return refuse(reading, field, problem);
}

static bool read_unusual_number(const Reading *reading, Field field, Cell cell, uint64_t *value) {
    // An address may be printed as a signed number.
    if (field == FIELD_ID && cell.size > 1 && cell.text[0] == '-' &&
        cell_digits((Cell){cell.text + 1, cell.size - 1}, 10, value)) {
        *value = 0 - *value;
        return true;
    }
    return cell_formatted_number(cell, sheet_delimiter(reading->sheet), field == FIELD_TIME,
                                 value) ||
           refuse(reading, field,
                  "is not plainly a whole number from 0 to 2^64; write all its digits and no "
                  "marks, as in 4096 or 0x1000");
}

// Leaves `value` as it is if the field is empty and not `needed`.
static inline bool read_number(const Reading *reading, Field field, bool needed, uint64_t *value) {
    Cell cell = field_of(reading, field);
    return (cell.size == 0 && !needed) || cell_number(cell, value) ||
           read_unusual_number(reading, field, cell, value);
}

// Also as printf's %p writes an address: sixteen bare digits on Windows, and glibc's word for NULL.
static inline bool read_id(const Reading *reading, uint64_t *id) {
    Cell cell = field_of(reading, FIELD_ID);
    if (cell.size == strlen("(nil)") && memcmp(cell.text, "(nil)", cell.size) == 0) {
        *id = 0;
        return true;
    }
    return (cell.size == 16 && cell.text[0] == '0' && cell_digits(cell, 16, id)) ||
           cell_number(cell, id) || read_unusual_number(reading, FIELD_ID, cell, id);
}

static bool read_time(Reading *reading) {
    uint64_t time_us = 0;
    Cell cell = field_of(reading, FIELD_TIME);
    if (cell.size == 0) {
        return true;
    }
    if (!cell_number(cell, &time_us) && !read_unusual_number(reading, FIELD_TIME, cell, &time_us)) {
        return false;
    }
    if (!reading->has_clock && time_us >= LEAST_CLOCK_READING_US) {
        reading->first_time_us = time_us;
        g_ptr_array_add(reading->import->notes, g_strdup_printf("time_us starts at %" PRIu64
                                                                ", which is taken as the start "
                                                                "of the run",
                                                                time_us));
    }
    reading->has_clock = true;
    reading->time_us = MAX(reading->time_us, time_us - MIN(time_us, reading->first_time_us));
    return true;
}

static void read_thread(Reading *reading) {
    Cell cell = field_of(reading, FIELD_THREAD);
    if (cell.size != 0 && !cell_number(cell, &reading->thread) &&
        !(g_ascii_isdigit(cell.text[0]) &&
          cell_formatted_number(cell, sheet_delimiter(reading->sheet), false, &reading->thread))) {
        reading->thread = XXH3_64bits(cell.text, cell.size);
    }
}

// An empty lifetime is the one that the subsystem's earlier rows declared, if they all agree.
static Lifetime settle_lifetime(Reading *reading, Site site, bool is_empty) {
    if (site.subsystem >= reading->subsystems->len) {
        g_array_set_size(reading->subsystems, site.subsystem + 1);
    }
    Declarations *so_far = &g_array_index(reading->subsystems, Declarations, site.subsystem);
    if (is_empty) {
        so_far->left_empty = true;
        return __builtin_popcount(so_far->declared) == 1 ? (Lifetime)__builtin_ctz(so_far->declared)
                                                         : LIFETIME_UNDECLARED;
    }
    if (so_far->declared == 0 && so_far->left_empty) {
        g_autofree char *name = text_printable(catalog_name(reading->catalog, site.subsystem));
        g_ptr_array_add(reading->import->notes,
                        g_strdup_printf("the subsystem '%s' first gets a lifetime on line %" PRIu64
                                        "; its earlier rows have none",
                                        name, reading->row->line));
    }
    so_far->declared |= (uint8_t)(1 << site.lifetime);
    return site.lifetime;
}

static bool read_site(Reading *reading, TraceEntry *entry) {
    Site site = {.subsystem = name_of(reading, FIELD_SUBSYSTEM)};
    Cell lifetime = field_of(reading, FIELD_LIFETIME);
    if (lifetime.size != 0) {
        int word = cell_word(lifetime, lifetime_words);
        if (word < 0) {
            return refuse_word(reading, FIELD_LIFETIME, lifetime_words);
        }
        site.lifetime = (Lifetime)MIN(word, LIFETIME_TEMP);
    }
    if (site.subsystem != 0) {
        site.lifetime = settle_lifetime(reading, site, lifetime.size == 0);
    }
    Cell stack = cell_read_name(field_of(reading, FIELD_SITE));
    if (stack.size != 0 && !stack_parser_read(reading->stacks, stack, &site.stack)) {
        return refuse(reading, FIELD_SITE, "uses a number that no earlier row spells out");
    }
    entry->site = catalog_add_site(reading->catalog, site);
    return true;
}

static inline bool read_truth(const Reading *reading, Field field, bool *value) {
    static const char *const truths[] = {"0", "1", "false", "true", "no", "yes", NULL};
    Cell cell = field_of(reading, field);
    uint64_t truth = cell.size == 0 ? 0 : (uint64_t)cell_word(cell, truths);
    if (truth == UINT64_MAX && !(cell_formatted_number(cell, ',', false, &truth) && truth <= 1)) {
        return refuse_word(reading, field, truths);
    }
    *value = truth % 2 == 1;
    return true;
}

static bool read_inferred(Reading *reading) {
    if (reading->strings_inferred) {
        return true;
    }
    bool read = read_truth(reading, FIELD_INFERRED, &reading->strings_inferred);
    if (reading->strings_inferred) {
        trace_writer_set_strings_inferred(reading->import->writer);
    }
    return read;
}

static bool read_request(Reading *reading, TraceEntry *entry) {
    if (!read_number(reading, FIELD_ALIGN, false, &entry->align)) {
        return false;
    }
    if ((entry->align & (entry->align - 1)) != 0 || entry->align > TRACE_MAX_ALIGN) {
        return refuse(reading, FIELD_ALIGN, "is not a power of two up to 2^30");
    }
    if (!read_truth(reading, FIELD_ZEROED, &entry->zeroed)) {
        return false;
    }
    reading->uses_id_zero |= entry->id == 0;
    if (entry->op == EVENT_ALLOC) {
        return true;
    }
    // Blanks are part of a string.
    Cell key =
        entry->op == EVENT_STRING ? raw_field(reading, FIELD_KEY) : field_of(reading, FIELD_KEY);
    entry->key = XXH3_64bits(key.text, key.size);
    return key.size != 0 || entry->size == 0 || refuse(reading, FIELD_KEY, "");
}

static bool read_call(Reading *reading, TraceEntry *entry) {
    read_thread(reading);
    entry->thread = reading->thread;
    if (!read_id(reading, &entry->id) ||
        !read_number(reading, FIELD_TOUCHED, false, &entry->touched)) {
        return false;
    }
    entry->new_id = entry->id;
    if (entry->op == EVENT_FREE) {
        if (entry->touched != TOUCHED_UNKNOWN) {
            trace_writer_set_touched(reading->import->writer, entry->id, entry->touched);
        }
        return true;
    }
    if (!read_number(reading, FIELD_SIZE, true, &entry->size)) {
        return false;
    }
    if (entry->size > (entry->op == EVENT_STRING ? TRACE_MAX_STRING_SIZE : TRACE_MAX_BLOCK_SIZE)) {
        return refuse(reading, FIELD_SIZE, "is past the limit: 1 TiB, or 16 MiB for a string");
    }
    return read_site(reading, entry) &&
           (entry->op == EVENT_REALLOC || read_request(reading, entry));
}

static bool add(Reading *reading, const TraceEntry *entry) {
    switch (trace_writer_add(reading->import->writer, entry)) {
    case TRACE_ADDED:
        return true;
    case TRACE_UNKNOWN_ID:
        if (entry->op == EVENT_FREE && entry->id == 0 && !reading->uses_id_zero) {
            reading->null_frees++;
            return true;
        }
        return refuse(reading, FIELD_ID,
                      entry->op == EVENT_FREE
                          ? "is not live: this is a double free, or the id is unknown"
                          : "is not live: it was freed already, or is unknown");
    case TRACE_ID_LIVE:
        return refuse(reading, FIELD_ID, "is live already: it must be freed before its next use");
    case TRACE_NOT_REALLOCABLE:
        return refuse(reading, FIELD_ID, "is a string or a resource, which realloc cannot resize");
    case TRACE_PAST_LIMIT:
        return input_error(reading->error, reading->import->path, reading->row->line,
                           TRACE_LIMITS_MESSAGE);
    default:
        return trace_writer_finish(reading->import->writer, 0, NULL, reading->error);
    }
}

static bool check_shape(const Reading *reading) {
    const SheetRow *row = reading->row;
    if (row->unclosed_quote) {
        return input_error(reading->error, reading->import->path, row->line,
                           "a quote is never closed; is the file cut short?");
    }
    for (size_t i = reading->layout.width; i < row->count; i++) {
        if (cell_trim(row->cells[i]).size != 0) {
            return input_error(reading->error, reading->import->path, row->line,
                               "the row has more cells than the header; put quotes around a cell "
                               "that holds the delimiter");
        }
    }
    return true;
}

// Rows without an op that are no mistake: comments, and the header again where files were joined.
static bool is_remark(const Reading *reading) {
    Cell first = cell_trim(reading->row->cells[0]);
    return (first.size > 0 && first.text[0] == '#') ||
           cell_word(field_of(reading, FIELD_OP), field_words) == FIELD_OP;
}

static bool read_row(Reading *reading) {
    int op = cell_word(field_of(reading, FIELD_OP), op_words);
    if (op < 0 && is_remark(reading)) {
        return true;
    }
    if (op < 0 && field_of(reading, FIELD_OP).size + field_of(reading, FIELD_ID).size +
                          field_of(reading, FIELD_SIZE).size !=
                      0) {
        return refuse_word(reading, FIELD_OP, op_words);
    }
    if (!check_shape(reading) || !read_time(reading) || !read_inferred(reading)) {
        return false;
    }
    Cell incomplete = field_of(reading, FIELD_INCOMPLETE);
    if (incomplete.size != 0 && reading->incomplete == NULL) {
        incomplete = cell_read_name(incomplete);
        reading->incomplete = g_strndup(incomplete.text, incomplete.size);
    }
    if (op < 0) {
        return true;
    }
    TraceEntry entry = {.op = (EventOp)op, .touched = TOUCHED_UNKNOWN, .time_us = reading->time_us};
    if (op == EVENT_LEVEL) {
        entry.key = name_of(reading, FIELD_KEY);
    }
    return (op >= EVENT_FRAME || read_call(reading, &entry)) && add(reading, &entry);
}

static bool read_rows(Reading *reading) {
    for (uint64_t rows = 1; (reading->row = sheet_next(reading->sheet, reading->error)); rows++) {
        if (!read_row(reading)) {
            return false;
        }
        if (rows % PROGRESS_ROWS == 0) {
            progress_show(input_name(reading->import->path), sheet_share_read(reading->sheet));
        }
    }
    if (reading->null_frees != 0) {
        g_ptr_array_add(reading->import->notes,
                        g_strdup_printf("frees of id 0, taken as free(NULL) and left out: %s",
                                        text_count(reading->null_frees).text));
    }
    return *reading->error == NULL;
}

bool import_text(const Import *import, GError **error) {
    g_autoptr(Sheet) sheet = sheet_open(import->path, import->sheet, error);
    GError *problem = NULL;
    Reading reading = {.import = import, .sheet = sheet, .error = &problem};
    if (sheet == NULL || !layout_read(&reading.layout, sheet, import, error)) {
        return false;
    }
    reading.catalog = trace_writer_catalog(import->writer);
    reading.stacks = stack_parser_new(reading.catalog);
    reading.subsystems = g_array_new(false, true, sizeof(Declarations));
    bool done = read_rows(&reading) &&
                trace_writer_finish(import->writer, reading.time_us, reading.incomplete, &problem);
    if (!done) {
        g_propagate_error(error, problem);
    }
    stack_parser_free(reading.stacks);
    g_array_unref(reading.subsystems);
    g_free(reading.incomplete);
    return done;
}
