// Call stacks and their names.
#include "record/recording.h"
#include "record/subjects/stack_size.h"

static void check_against_libunwind(int depth) {
    shell_ok(RECORD "--depth %d stacks random-paths %d", depth, depth);
    Recording trace = recording_read("t.hdt");
    size_t probes = 0;
    for (const Event *event = trace.events; event < trace.events + trace.count; event++) {
        Location call = recording_location(trace, event);
        if (event->op != EVENT_ALLOC || call.symbol_count == 0 ||
            strcmp(catalog_name(trace.catalog, call.symbols[0].function), "probe") != 0) {
            continue;
        }
        uint32_t locations[CATALOG_MAX_DEPTH];
        uint64_t offsets[CATALOG_MAX_DEPTH];
        size_t count = catalog_unfold_stack(
            trace.catalog, catalog_site(trace.catalog, event->site).stack, locations);
        for (size_t i = 0; i < count; i++) {
            offsets[i] = catalog_location(trace.catalog, locations[i]).offset;
        }
        if (size_for_stack(offsets, count) != event->size) {
            fail_msg("libunwind did not see %s", recording_stack(trace, event));
        }
        probes++;
    }
    assert_int_equal(probes, STACK_PROBES);
}

static void stacks_agree_with_libunwind(void **state) {
    (void)state;
    check_against_libunwind(16);
    check_against_libunwind(3);
    check_against_libunwind(100);
}

static void depth_zero_records_no_stacks(void **state) {
    (void)state;
    shell_ok(RECORD "--depth 0 lives blocks 1");
    Recording trace = recording_read("t.hdt");
    assert_string_equal(recording_stack(trace, recording_find(trace, EVENT_ALLOC, 777)), "");
}

static void assert_starts(const char *text, const char *start) {
    if (!g_str_has_prefix(text, start)) {
        fail_msg("'%s' does not start with '%s'", text, start);
    }
}

static void fibers_have_stacks(void **state) {
    (void)state;
    shell_ok(RECORD "stacks fiber");
    Recording trace = recording_read("t.hdt");
    assert_int_equal(recording_count(trace, EVENT_ALLOC, 777), 10);
    assert_starts(recording_stack(trace, &trace.events[trace.count - 2]),
                  "stacks:allocate stacks:in_fiber");
}

static void generated_code_and_wrong_tables_end_a_stack(void **state) {
    (void)state;
#ifndef __x86_64__
    skip();
#endif
    shell_ok(RECORD "stacks odd-frames");
    Recording trace = recording_read("t.hdt");
    assert_int_equal(recording_count(trace, EVENT_ALLOC, 777), 5);
    assert_string_equal(recording_stack(trace, &trace.events[trace.count - 2]), "stacks:allocate");
}

static const char *stack_of(Recording trace, uint64_t size) {
    return recording_stack(trace, recording_find(trace, EVENT_ALLOC, size));
}

static void plugins_that_share_addresses_keep_their_names(void **state) {
    (void)state;
    shell_ok(RECORD "calls plugins libone.so '$ORIGIN/libtwo.so' libone.so");
    Recording trace = recording_read("t.hdt");
    assert_starts(stack_of(trace, 7001), "libone.so:one libone.so:plugin_run calls:plugins");
    assert_starts(stack_of(trace, 7002), "libtwo.so:two libtwo.so:plugin_run calls:plugins");
    assert_string_equal(stack_of(trace, 7003), stack_of(trace, 7001));
}

static void a_plugin_with_a_relative_path_is_named_after_chdir(void **state) {
    (void)state;
    shell_ok("cp \"$SUBJECTS/libone.so\" mod.so && " RECORD "calls plugins ./mod.so");
    assert_starts(stack_of(recording_read("t.hdt"), 7001), "mod.so:one mod.so:plugin_run");
}

// gcc gives no signature for an inlined function that is private to its file.
#ifdef __clang__
#define PICK_VOICE "audio::(anonymous namespace)::pick_voice()"
#else
#define PICK_VOICE "audio::(anonymous namespace)::pick_voice"
#endif
#define INLINED "game:audio::Mixer::make_voice()<" PICK_VOICE "<audio::play(int) "

static Recording record_after(const char *preparation) {
    shell_ok("cp \"$SUBJECTS/operators\" game && %s && " RECORD "./game inlined", preparation);
    return recording_read("t.hdt");
}

static void dwarf_gives_inlined_functions_and_no_home_folder(void **state) {
    (void)state;
    Recording trace = record_after("true");
    assert_starts(stack_of(trace, 5100), INLINED);
    Location call = recording_location(trace, recording_find(trace, EVENT_ALLOC, 5100));
    for (uint32_t i = 0; i < call.symbol_count; i++) {
        assert_string_equal(catalog_name(trace.catalog, call.symbols[i].file),
                            "game/src/operators.cpp");
    }
    assert_string_equal(
        shell_ok("sed -n '%up;%up;%up' '%s/tests/record/subjects/operators.cpp' | tr -d ' '",
                 call.symbols[0].line, call.symbols[1].line, call.symbols[2].line,
                 HEAPDUEL_SOURCE_DIR),
        "return::operatornew(5100);\nreturnMixer::make_voice();\n::operatordelete(pick_voice());"
        "\n");
    for (uint32_t name = 0; name < catalog_name_count(trace.catalog); name++) {
        assert_null(strstr(catalog_name(trace.catalog, name), "alice"));
    }
}

static void names_come_from_whatever_a_build_has(void **state) {
    (void)state;
    assert_starts(stack_of(record_after("objcopy -R .debug_aranges game"), 5100), INLINED);
    assert_starts(
        stack_of(record_after("objcopy --only-keep-debug game game.debug && strip game && "
                              "objcopy --add-gnu-debuglink game.debug game"),
                 5100),
        INLINED);
    assert_starts(stack_of(record_after("rm game.debug && strip -g game"), 5100),
                  "game:audio::play(int) ");
    assert_starts(stack_of(record_after("strip game"), 5100), "game:? game:?");
    shell_ok("strip \"$SUBJECTS/libone.so\" -o mod.so && " RECORD "calls plugins ./mod.so");
    assert_starts(stack_of(recording_read("t.hdt"), 7001), "mod.so:? mod.so:plugin_run");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(stacks_agree_with_libunwind),
        RECORD_TEST(depth_zero_records_no_stacks),
        RECORD_TEST(fibers_have_stacks),
        RECORD_TEST(generated_code_and_wrong_tables_end_a_stack),
        RECORD_TEST(plugins_that_share_addresses_keep_their_names),
        RECORD_TEST(a_plugin_with_a_relative_path_is_named_after_chdir),
        RECORD_TEST(dwarf_gives_inlined_functions_and_no_home_folder),
        RECORD_TEST(names_come_from_whatever_a_build_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
