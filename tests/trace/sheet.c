// The sheet reader, on small cases, random sheets and real ones.
#include "trace/sheet.h"
#include "support/cli.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

// Each row as "LINE:cell|cell ", then the error if there is one.
static char *read_bytes(const char *bytes, size_t size, SheetOptions options) {
    assert_true(g_file_set_contents("s.txt", bytes, (gssize)size, NULL));
    GString *found = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Sheet) sheet = sheet_open("s.txt", options, &error);
    for (const SheetRow *row; sheet != NULL && (row = sheet_next(sheet, &error));) {
        g_string_append_printf(found, "%" PRIu64 ":", row->line);
        for (size_t i = 0; i < row->count; i++) {
            g_string_append_len(found, row->cells[i].text, (gssize)row->cells[i].size);
            g_string_append_c(found, i + 1 < row->count ? '|' : ' ');
        }
    }
    unlink("s.txt");
    return g_string_free(g_string_append(found, error != NULL ? error->message : ""), false);
}

static void follows_excel(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", ""},
        {"a,b\r\nc\rd,e,f\n\n,,\n\"\",\ng,", "1:a|b 2:c 3:d|e|f 7:g| "},
        {"\"a,\"\"b\"\"\r\nc\",d\ne,f", "1:a,\"b\"\r\nc|d 3:e|f "},
        {"5\" nail,\"a\"b\"c, \"d\"\n", "1:5\" nail|ab\"c| \"d\" "},
        {"a,\"open\nb,c\n", "1:a|\"open 2:b|c "},
        {"\xef\xbb\xbf\"a\"\tb, c, d\n1\t2\n", "1:a|b, c, d 2:1|2 "},
        {"x;y\n1,5;2,5\n3,5;4,5\n", "1:x|y 2:1,5|2,5 3:3,5|4,5 "},
        {"id,tags\n1,a;b;c\n2,d;e;f\n", "1:id|tags 2:1|a;b;c 3:2|d;e;f "},
        {"Items, by price\nx;y\n1;2\n", "1:Items, by price 2:x|y 3:1|2 "},
        {"\"a;b;c\",d\n\"e;f;g\",h\n", "1:a;b;c|d 2:e;f;g|h "},
        {"text\none\ntwo; three\nfour\nfive\n", "1:text 2:one 3:two; three 4:four 5:five "},
        {"sep=|\r\na,b|c\n", "2:a,b|c "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = read_bytes(cases[i][0], strlen(cases[i][0]), (SheetOptions){0});
        assert_string_equal(found, cases[i][1]);
    }
}

#define BYTES(literal) literal, sizeof(literal) - 1

static void takes_options_and_names_faults(void **state) {
    (void)state;
    static const struct {
        const char *bytes;
        size_t size;
        SheetOptions options;
        const char *part;
    } cases[] = {
        {BYTES("\xff\xfex\0\t\0\x63\x52"), {"gbk", NULL}, "1:x|\xe5\x89\xa3 "},
        {BYTES("\xfe\xff\0x\0,\0y"), {0}, "1:x|y "},
        {BYTES("\x83\x7c|b"), {"Shift-JIS", "pipe"}, "1:\xe3\x83\x9d|b "},
        {BYTES("caf\xe9;a,b"), {"windows-1252", ","}, "1:caf\xc3\xa9;a|b "},
        {BYTES("a\n\"b\r\ncaf\xe9\"\n"), {0}, "1:a s.txt, line 3: this is not UTF-8 text"},
        {BYTES("a\xe5\x89"), {0}, "--encoding"},
        {BYTES("x\0,\0y\0"), {0}, "--encoding"},
        {BYTES("PK\x03\x04\x14"), {0}, "save the sheet as text"},
        {BYTES("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), {0}, "save the sheet as text"},
        {BYTES("a"), {"klingon", NULL}, "--encoding 'klingon'"},
        {BYTES("a"), {NULL, "::"}, "--delimiter '::'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = read_bytes(cases[i].bytes, cases[i].size, cases[i].options);
        assert_contains(found, cases[i].part);
    }
}

static void refuses_rows_past_the_limits(void **state) {
    (void)state;
    g_autofree char *text = g_strnfill(SHEET_MAX_ROW_BYTES + 1, 'x');
    g_autofree char *longest = read_bytes(text, SHEET_MAX_ROW_BYTES, (SheetOptions){0});
    assert_int_equal(strlen(longest), SHEET_MAX_ROW_BYTES + strlen("1: "));
    g_autofree char *too_long = read_bytes(text, SHEET_MAX_ROW_BYTES + 1, (SheetOptions){0});
    assert_contains(too_long, "line 1: a row may have at most 16 MiB");
    memset(text, ',', SHEET_MAX_COLUMNS);
    g_autofree char *too_wide = read_bytes(text, SHEET_MAX_COLUMNS, (SheetOptions){0});
    assert_contains(too_wide, "at most 1048576 cells");
}

// Appends a cell as Excel saves it to `file`, and as it is to `expected`. Returns its line ends.
static uint64_t add_random_cell(GRand *random, GString *file, GString *expected) {
    static const char *const pieces[] = {"a", "12", " ",    "\xe5\x89\xa3", "\xf0\x9f\x8e\xae",
                                         ",", "\"", "\r\n", "x\n"};
    g_autoptr(GString) cell = g_string_new(NULL);
    uint64_t lines = 0;
    int most = g_rand_int_range(random, 0, 3000) == 0 ? 60000 : 4;
    for (int count = g_rand_int_range(random, 0, most); count > 0; count--) {
        const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];
        lines += strchr(piece, '\n') != NULL;
        g_string_append(cell, piece);
    }
    g_string_append_printf(expected, "|%s", cell->str);
    const char *quote = strpbrk(cell->str, ",\"\n") != NULL ? "\"" : "";
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(file, ",%s%s%s", quote, cell->str, quote);
    return lines;
}

static void rows_survive_every_buffer_boundary(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GString) file = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    for (uint64_t line = 1; file->len < 4000000; line++) {
        g_string_append(file, "r");
        g_string_append_printf(expected, "%" PRIu64 ":r", line);
        for (int cells = g_rand_int_range(random, 0, line % 999 ? 5 : 300); cells > 0; cells--) {
            line += add_random_cell(random, file, expected);
        }
        g_string_append(file, line % 5 == 0 ? "\n" : line % 5 == 1 ? "\r" : "\r\n");
        g_string_append(expected, " ");
    }
    g_autofree char *found = read_bytes(file->str, file->len, (SheetOptions){0});
    assert_true(strcmp(found, expected->str) == 0);
    gsize size = 0;
    g_autofree char *wide = g_convert(file->str, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    g_autofree char *found_wide = read_bytes(wide, size, (SheetOptions){0});
    assert_true(strcmp(found_wide, expected->str) == 0);
}

static void assert_cell(Cell cell, const char *expected) {
    g_autofree char *text = g_strndup(cell.text, cell.size);
    assert_string_equal(text, expected);
}

static void csv_spectrum_gives_its_cells(void **state) {
    (void)state;
    const char *folder = outside_data("tables/csv-spectrum");
    g_auto(GStrv) paths = g_strsplit(shell_ok("ls '%s'/*.csv", folder), "\n", -1);
    for (char **path = paths; **path != '\0'; path++) {
        json_t *records = parse_json(shell_ok("cat '%.*sjson'", (int)strlen(*path) - 3, *path));
        g_autoptr(Sheet) sheet = sheet_open(*path, (SheetOptions){0}, NULL);
        for (size_t i = 0; i <= json_array_size(records); i++) {
            json_t *record = json_array_get(records, i == 0 ? 0 : i - 1);
            const SheetRow *row = sheet_next(sheet, NULL);
            assert_int_equal(row->count, json_object_size(record));
            const Cell *cell = row->cells;
            const char *name = NULL;
            json_t *value = NULL;
            json_object_foreach(record, name, value) {
                assert_cell(*cell++, i == 0 ? name : json_string_value(value));
            }
        }
        assert_null(sheet_next(sheet, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_excel),
        cmocka_unit_test(takes_options_and_names_faults),
        cmocka_unit_test(refuses_rows_past_the_limits),
        cmocka_unit_test(rows_survive_every_buffer_boundary),
        cmocka_unit_test(csv_spectrum_gives_its_cells),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
