// The text trace, through `heapduel import` and `heapduel export`.
#include "trace/traces.h"

#include <string.h>

// Returns what the import said.
static const char *import(const char *text) {
    write_file("t.csv", text);
    return shell_ok("heapduel import --format csv t.csv -o t.hdt 2>&1");
}

static void exports_every_op(void **state) {
    (void)state;
    import("op,id,size,align,thread,subsystem,key\n"
           "level,,,,,,town\n"
           "alloc,1,64,16,1,bullets,\n"
           "realloc,1,0,,1,bullets,\n"
           "string,2,10,,1,items,Iron Sword\n"
           "resource,3,1048576,,1,maps,town.map\n"
           "free,1,,,1,,\n"
           "frame,,,,,,\n");
    assert_string_equal(
        shell_ok("heapduel export t.hdt"),
        "op,id,size,align,zeroed,touched,thread,time_us,subsystem,lifetime,site,key\n"
        "level,,,,,,,,,,,town\n"
        "alloc,1,64,16,,,1,,bullets,,,\n"
        "realloc,1,0,,,,1,,bullets,,,\n"
        "string,2,10,,,,1,,items,,,s1\n"
        "resource,3,1048576,,,,1,,maps,,,r1\n"
        "free,1,,,,,1,,,,,\n"
        "frame,,,,,,,,,,,\n");
}

static void export_then_import_changes_nothing(void **state) {
    (void)state;
    const size_t lengths[] = {0, 0, 1, 3000, 3000, 3000, 3000, 40000};
    for (uint32_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        const char *incomplete = i % 3 == 1 ? "killed, \"by\" a signal" : NULL;
        g_array_unref(write_random_trace("a.hdt", i, lengths[i], incomplete));
        shell_ok("heapduel export a.hdt | tee a.csv | heapduel import --format csv - -o b.hdt");
        assert_same_after_export("a.hdt", "b.hdt");
        shell_ok("heapduel export b.hdt | cmp - a.csv");
        assert_int_equal(shell("head -1 a.csv | grep -q incomplete").status, incomplete == NULL);
        assert_int_equal(shell("grep -qE '(^|,)\"?[-=+@]' a.csv").status, 1);
    }
}

static void reads_files_as_people_save_them(void **state) {
    (void)state;
    static const char *const texts[] = {
        "op,id,size\nalloc,16,1024\nfree,16\n",
        "Heap log, level 1\r\n\r\nSize;Notes;ID;Op\r\n1024;a, b;0X10;ALLOC\r\n;;;\r\n;;16;Free",
        "# op, id, size\n alloc , 0x10 , 1024 \n# done\nop,id,size\nfree, 16, 1024\nfree,0\n",
        "op\tid\tsize\talign\nalloc\t16.0\t1,024\t0\nfree\t1.6e+01\t\t\n",
        "op,id,size\nalloc,-16,1 024\nfree,0xfffffffffffffff0\n",
        "op,id,size\nalloc,000001F4A2B0C0D0,1024\nfree,(nil)\nfree,0x1f4a2b0c0d0\n",
        "op,id,size\nalloc,0000000000000010,1024\nfree,0000000000000000\nfree,16\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        import(texts[i]);
        assert_string_equal(rows_of("t.hdt", "1-4"), "alloc,1,1024, free,1,,\n");
    }
    write_file("t.csv", "op:id:size:subsystem\nalloc:1:8:caf\xe9\n");
    shell_ok("heapduel import t.csv --delimiter : --encoding windows-1252 -o t.hdt");
    assert_string_equal(rows_of("t.hdt", "9"), "caf\xc3\xa9\n");
    assert_contains(import("op,id,size,subsytem\nalloc,1,8,a\n"), "did you mean 'subsystem'?");
}

static void a_string_is_its_key_and_size(void **state) {
    (void)state;
    import("op,id,size,key\nstring,1,6,secret\nstring,2,6,secret\nstring,3,7,secret\n"
           "string,4,0,\nresource,5,6,secret\nresource,6,9,secret\n");
    assert_string_equal(rows_of("t.hdt", "12"), "s1 s1 s2 s3 r1 r1\n");
    g_autoptr(TraceReader) reader = open_trace("t.hdt");
    assert_int_equal(catalog_name_count(trace_reader_catalog(reader)), 1);
}

static void a_declared_lifetime_holds_for_later_rows(void **state) {
    (void)state;
    const char *said = import("op,id,size,subsystem,lifetime\n"
                              "alloc,1,8,a,\nalloc,2,8,a,Frame\nalloc,3,8,a,\nalloc,4,8,b,\n"
                              "alloc,5,8,a,global\nalloc,6,8,a,\n");
    assert_string_equal(rows_of("t.hdt", "9,10"), "a,none a,temp a,temp b, a,global a,none\n");
    assert_contains(said, "'a' first gets a lifetime on line 3");
}

static void reads_threads_times_and_touches(void **state) {
    (void)state;
    import("op,id,size,thread,time_us,touched,zeroed\n"
           "alloc,1,9000,main,1700000000000000,,TRUE\nalloc,2,8,audio,1700000000000500.25,99,no\n"
           "free,1,,,1700000000000400,4096,\nfree,2,,main,,,\n");
    assert_string_equal(rows_of("t.hdt", "5-8"), "1,4096,1,0 ,8,2,500 ,,2,500 ,,1,500\n");
}

static void reads_labels_and_readable_stacks(void **state) {
    (void)state;
    import("op,id,size,site\nalloc,1,8,load 50%41\n"
           "alloc,2,8,new (C:\\a (x86)\\b.c:42) | fire [game+0x1f] < main\n"
           "alloc,3,8,load 50%41\n");
    g_autoptr(TraceReader) reader = open_trace("t.hdt");
    const Catalog *catalog = trace_reader_catalog(reader);
    Location frame = catalog_location(catalog, 2);
    assert_string_equal(catalog_name(catalog, frame.symbols[0].file), "C:\\a (x86)\\b.c");
    assert_int_equal(frame.symbols[0].line, 42);
    assert_string_equal(catalog_name(catalog, frame.symbols[1].function), "fire");
    assert_string_equal(catalog_name(catalog, frame.module), "game");
    assert_string_equal(rows_of("t.hdt", "11"),
                        "#1 @1 load 50%2541 "
                        "#2 @2 new (C:\\a %28x86%29\\b.c:42) | fire [game+0x1f] < @3 main #1\n");
}

static void names_each_fault_and_its_line(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"free,1\nfree,1", "t.csv, line 4: id '1' is not live: this is a double free"},
        {"alloc,0,8\nfree,0\nfree,0", "line 5: id '0' is not live"},
        {"realloc,7,8", "line 3: id '7' is not live"},
        {"alloc,1,8", "line 3: id '1' is live already"},
        {"string,2,1,,,a\nrealloc,2,9", "line 4: id '2' is a string"},
        {"string,2,5", "line 3: the key is empty"},
        {"resource,2,5", "line 3: the key is empty"},
        {"alloc,2", "line 3: the size is empty"},
        {",2,8", "line 3: the op is empty"},
        {"aloc,2,8", "did you mean 'alloc'?"},
        {"alloc,2,-8", "size '-8' is not"},
        {"alloc,2,1.024", "size '1.024' is not"},
        {"alloc,2,1.5", "size '1.5' is not"},
        {"alloc,1.40737E+14,8", "id '1.40737E+14' is not"},
        {"alloc,18446744073709551616,8", "is not plainly"},
        {"alloc,2,1099511627777", "past the limit"},
        {"alloc,2,8,24", "align '24' is not a power of two"},
        {"alloc,2,8,,forever", "lifetime 'forever' is not one of"},
        {"alloc,2,8,,,,#9", "site '#9' uses a number"},
        {"level,,,,,\"town\nfree,1", "line 3: a quote is never closed"},
        {"level,,,,,a,b,c", "line 3: the row has more cells"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text =
            g_strconcat("op,id,size,align,lifetime,key,site\nalloc,1,8\n", rows[i][0], NULL);
        write_file("t.csv", text);
        assert_import_fails("t.csv", rows[i][1]);
    }
    static const char *const files[][2] = {
        {"", "t.csv is empty"},
        {"alloc,1,8\n", "no header row"},
        {"op,id,szie\n", "no column 'size'; is 'szie' meant"},
        {"op,id,size,ID\n", "two columns are named 'id'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_file("t.csv", files[i][0]);
        assert_import_fails("t.csv", files[i][1]);
    }
    assert_import_fails("absent.csv", "cannot open absent.csv");
}

static void guards_its_files(void **state) {
    (void)state;
    import("op,id,size\nalloc,1,8\n");
    assert_int_equal(shell("heapduel import t.csv -o ./t.csv").status, 2);
    assert_int_equal(shell("heapduel import t.csv").status, 2);
    assert_int_equal(shell("heapduel import --format xml t.csv -o x.hdt").status, 2);
    assert_contains(shell("heapduel import t.csv -o /dev/full").err, "No space left");
    assert_contains(shell("heapduel export t.hdt > /dev/full").err, "No space left");
    assert_contains(shell("heapduel export t.csv").err, "not a heapduel trace");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exports_every_op),
        cmocka_unit_test(export_then_import_changes_nothing),
        cmocka_unit_test(reads_files_as_people_save_them),
        cmocka_unit_test(a_string_is_its_key_and_size),
        cmocka_unit_test(a_declared_lifetime_holds_for_later_rows),
        cmocka_unit_test(reads_threads_times_and_touches),
        cmocka_unit_test(reads_labels_and_readable_stacks),
        cmocka_unit_test(names_each_fault_and_its_line),
        cmocka_unit_test(guards_its_files),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
