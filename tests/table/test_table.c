#include "support/cli.h"

static void a_sheet_becomes_rows_and_strings(void **state) {
    (void)state;
    write_file("a.csv", "id;name;note\r\n1;Iron Sword;\r\n;;\r\n2;Iron Sword;\"a;b\"\r\n3\r\n");
    write_file("b.txt", "Iron Sword\tx\n");
    json_t *counts = parse_json(shell_ok("heapduel table a.csv b.txt --json -o t.hdt"));
    assert_int_equal(number_at(counts, "rows"), 5);
    assert_int_equal(number_at(counts, "cells"), 12);
    assert_int_equal(number_at(counts, "empty_cells"), 1);
    assert_int_equal(number_at(counts, "distinct_strings"), 9);
    assert_int_equal(number_at(counts, "distinct_bytes"), 27);
    json_t *info = parse_json(shell_ok("heapduel info t.hdt --json -s 'cells of 8-23 bytes'"));
    assert_string_equal(string_at(info, "kind"), "table");
    assert_int_equal(number_at(info, "subsystems.0.repeated_strings"), 2);
    assert_null(strstr(shell_ok("heapduel export t.hdt"), "Sword"));
    json_t *rows = run_rows("t.hdt --verify -b 'strings[roheap=1]'");
    assert_near(number_at(rows, "0.served_share"), 1, 0);
}

static void the_duel_says_where_sharing_pays(void **state) {
    (void)state;
    shell_ok("seq 10000000 10020000 | sed 's/$/,yes/' >big.csv");
    const char *text = shell_ok("heapduel table big.csv -n 1");
    assert_contains(text, "strings[roheap=1]");
    assert_true(g_regex_match_simple("cells of 1-3 bytes +20,001 +1 .* saves", text, 0, 0));
    assert_false(g_regex_match_simple("cells of 8-23 bytes .* saves", text, 0, 0));
}

static void a_bad_sheet_leaves_the_earlier_trace(void **state) {
    (void)state;
    write_file("bad.csv", "a,b\ncaf\xe9,1\n");
    write_file("kept.hdt", "earlier");
    Outcome outcome = shell("heapduel table bad.csv -o kept.hdt");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "--encoding");
    assert_string_equal(shell_ok("cat kept.hdt"), "earlier");
    shell_ok("heapduel table bad.csv --encoding windows-1252 -o kept.hdt");
    assert_int_equal(shell("heapduel table bad.csv -o bad.csv").status, 2);
}

static void real_sheets_give_their_known_counts(void **state) {
    (void)state;
    const char *folder = outside_data("tables");
    static const char *const fields[] = {"rows", "cells", "empty_cells", "distinct_strings",
                                         "distinct_bytes"};
    g_auto(GStrv) lines = g_strsplit(shell_ok("tail -n +2 '%s/EXPECTED.tsv'", folder), "\n", -1);
    assert_true(g_strv_length(lines) > 20);
    for (char **line = lines; **line != '\0'; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", -1);
        bool named = g_str_equal(cells[4], "gbk") || g_str_equal(cells[4], "cp1252");
        json_t *counts = parse_json(shell_ok("heapduel table --json '%s/%s' %s%s", folder, cells[0],
                                             named ? "--encoding " : "", named ? cells[4] : ""));
        for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
            assert_near(number_at(counts, fields[i]), g_ascii_strtod(cells[6 + i], NULL), 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_becomes_rows_and_strings),
        cmocka_unit_test(the_duel_says_where_sharing_pays),
        cmocka_unit_test(a_bad_sheet_leaves_the_earlier_trace),
        cmocka_unit_test(real_sheets_give_their_known_counts),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
