// The sheet reader against libcsv: bench_sheet [SHEET...]
// Both open a file in memory, split it and add up its cells. libcsv knows no encodings and detects
// no delimiter, so it gets the text as UTF-8 and is told the delimiter; the reader is timed on that
// same text, and on the file as it was saved. Two generated sheets of 100 MB come last.
#include "trace/sheet.h"
#include "support/columns.h"
#include "support/error.h"
#include "support/output.h"
#include "support/text.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef HAVE_LIBCSV
#include <csv.h>
#endif

enum { ROUNDS = 5, LEAST_ROUND_BYTES = 2000000, GENERATED_BYTES = 100000000 };

typedef struct {
    size_t cells;
    size_t bytes;
    char delimiter;
} Tally;

typedef void Parser(const char *path, Tally *tally);

static void parse_with_reader(const char *path, Tally *tally) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Sheet) sheet = sheet_open(path, (SheetOptions){0}, &error);
    for (const SheetRow *row; sheet != NULL && (row = sheet_next(sheet, &error));) {
        size_t bytes = 0;
        for (size_t i = 0; i < row->count; i++) {
            bytes += row->cells[i].size;
        }
        tally->cells += row->count;
        tally->bytes += bytes;
        tally->delimiter = sheet_delimiter(sheet);
    }
    if (error != NULL) {
        notice("%s", error->message);
        exit(ERROR_FAILED);
    }
}

#ifdef HAVE_LIBCSV
static void count_cell(void *text, size_t size, void *context) {
    (void)text;
    Tally *tally = context;
    tally->cells++;
    tally->bytes += size;
}

static void parse_with_libcsv(const char *path, Tally *tally) {
    static char text[1 << 16];
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)tally->delimiter);
    int descriptor = open(path, O_RDONLY);
    for (ssize_t size; (size = read(descriptor, text, sizeof text)) > 0;) {
        csv_parse(&parser, text, (size_t)size, count_cell, NULL, tally);
    }
    csv_fini(&parser, count_cell, NULL, tally);
    csv_free(&parser);
    close(descriptor);
}
#else
static Parser *const parse_with_libcsv = NULL;
#endif

typedef struct {
    Parser *parser;
    char path[32];
    double ns[ROUNDS];
} Contender;

static int hold_in_memory(Contender *contender, const char *bytes, size_t size) {
    int descriptor = memfd_create("sheet", 0);
    write_fully(descriptor, bytes, size);
    g_snprintf(contender->path, sizeof contender->path, "/proc/self/fd/%d", descriptor);
    return descriptor;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void race(Columns *table, const char *name, const char *saved, size_t saved_size) {
    gsize size = saved_size;
    bool is_wide = saved_size >= 2 && memcmp(saved, "\xff\xfe", 2) == 0;
    g_autofree char *narrow =
        is_wide ? g_convert(saved, (gssize)saved_size, "UTF-8", "UTF-16", NULL, &size, NULL) : NULL;
    enum { READER, AS_SAVED, LIBCSV, CONTENDERS };
    Contender contenders[CONTENDERS] = {{.parser = parse_with_reader},
                                        {.parser = parse_with_reader},
                                        {.parser = parse_with_libcsv}};
    int descriptors[CONTENDERS];
    for (int i = 0; i < CONTENDERS; i++) {
        bool converted = narrow != NULL && i != AS_SAVED;
        descriptors[i] = hold_in_memory(&contenders[i], converted ? narrow : saved,
                                        converted ? size : saved_size);
    }
    Tally tally = {0};
    size_t repeats = LEAST_ROUND_BYTES / (size + 1000) + 1;
    for (int round = 0; round < ROUNDS; round++) {
        for (Contender *one = contenders; one < contenders + CONTENDERS; one++) {
            gint64 start = g_get_monotonic_time();
            for (size_t i = 0; i < repeats && one->parser != NULL; i++) {
                one->parser(one->path, &tally);
            }
            one->ns[round] = (double)(g_get_monotonic_time() - start) * 1e3 / (double)repeats;
        }
    }
    columns_add(table, "%s", name);
    columns_add(table, "%s", text_bytes((double)size).text);
    double medians[CONTENDERS];
    for (int i = 0; i < CONTENDERS; i++) {
        qsort(contenders[i].ns, ROUNDS, sizeof(double), compare_doubles);
        medians[i] = contenders[i].ns[ROUNDS / 2];
        close(descriptors[i]);
    }
    columns_add(table, "%s", text_duration(medians[READER]).text);
    columns_add(table, "%s", text_duration(medians[AS_SAVED]).text);
    if (contenders[LIBCSV].parser == NULL) {
        columns_add_rest(table, "not installed");
        return;
    }
    columns_add(table, "%s", text_duration(medians[LIBCSV]).text);
    columns_add(table, "%.1fx", medians[LIBCSV] / medians[READER]);
}

// Of 100 cells, `empty` are empty and `numbers` are numbers; the rest is text, a quarter quoted.
static void race_generated(Columns *table, const char *name, int empty, int numbers) {
    static const char *const texts[] = {"Iron Sword", "fx/hit_small.png",
                                        "\xe9\x93\x81\xe5\x89\x91",
                                        "\"Deals damage, and slows the \"\"target\"\"\""};
    enum { COLUMNS = 30 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t cell = 1; text->len < GENERATED_BYTES; cell++) {
        int choice = g_rand_int_range(random, 0, 100);
        if (choice >= empty + numbers) {
            g_string_append(text, texts[g_rand_int_range(random, 0, G_N_ELEMENTS(texts))]);
        } else if (choice >= empty) {
            for (int digits = g_rand_int_range(random, 1, 6); digits > 0; digits--) {
                g_string_append_c(text, (char)g_rand_int_range(random, '1', '9' + 1));
            }
        }
        g_string_append(text, cell % COLUMNS == 0 ? "\r\n" : ",");
    }
    race(table, name, text->str, text->len);
}

int main(int argc, char **argv) {
    Columns *table = columns_new((const char *[]){"sheet", ">as UTF-8", ">reader", ">as saved",
                                                  ">libcsv", ">speed-up", NULL});
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *saved = NULL;
        g_autofree char *name = g_path_get_basename(argv[i]);
        gsize size = 0;
        if (!g_file_get_contents(argv[i], &saved, &size, &error)) {
            notice("%s", error->message);
            return ERROR_FAILED;
        }
        race(table, name, saved, size);
    }
    race_generated(table, "generated, sparse numbers", 50, 45);
    race_generated(table, "generated, mostly text", 10, 30);
    columns_print(table, stdout);
    return 0;
}
