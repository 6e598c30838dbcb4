#include "support/cli.h"

#define HERE HEAPDUEL_SOURCE_DIR "/tests/header/"
#define BUILT HEAPDUEL_BUILD_DIR "/tests/header/"
#define LIBRARY HEAPDUEL_SOURCE_DIR "/allocators/"
#define GAME HEAPDUEL_SOURCE_DIR "/docs/examples/lua/game.lua"
#define STRICT                                                                                     \
    " -O2 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wundef -Werror -trigraphs"   \
    " -I'" LIBRARY "include' "

static void compile_as_c_and_cxx(const char *source) {
    write_file("both.c", source);
    shell_ok(C_COMPILER " -std=c11" STRICT "-c both.c -o c.o && " CXX_COMPILER " -std=c++11" STRICT
                        "-c -x c++ both.c -o cxx.o");
}

static void odd_names_stay_text_and_files_share_one_state(void **state) {
    (void)state;
    const char *header = shell_ok("heapduel advise --plan '" HERE "odd_names.json' --header a.h &&"
                                  "! LC_ALL=C grep '[^ -~]' a.h && cat a.h");
    assert_contains(header, "Change: Weapon::fire\n");
    assert_contains(header, "not listed: 6\n");
    assert_contains(header, "Leave on malloc: Hud::keep\n");
    assert_contains(header, "{ADVICE_ON_ROHEAP, 0, 0, 0}, /* ADVICE_FOR_A_B_2 */");
    compile_as_c_and_cxx("#include \"a.h\"\n"
                         "#ifdef __cplusplus\n"
                         "extern \"C\" void *take() { return advice_alloc(ADVICE_FOR_A_B, 8); }\n"
                         "#else\n"
                         "void *take(void);\n"
                         "int main(void) {\n"
                         "    void *block = advice_start() ? take() : NULL;\n"
                         "    advice_free(ADVICE_FOR_A_B, block, 8);\n"
                         "    return !block || advice_alloc(ADVICE_FOR_A_B, 8) != block;\n"
                         "}\n"
                         "#endif\n");
    shell_ok(C_COMPILER " -I'" LIBRARY "include' c.o cxx.o '" LIBRARY "'src/*.c && ./a.out");
}

static void an_empty_plan_and_a_full_one_compile(void **state) {
    (void)state;
    write_file("empty.json", "{\"format\": 1, \"base\": \"glibc\", \"subsystems\": []}");
    const char *plans[] = {"empty.json", HERE "campaign.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(plans); i++) {
        shell_ok("heapduel advise --plan '%s' --header a.h", plans[i]);
        compile_as_c_and_cxx("#include \"a.h\"\n"
                             "void *grow(advice_subsystem any, void *block) {\n"
                             "    if (advice_start()) { advice_start_level(); advice_stop(); }\n"
                             "    return advice_realloc(any, block, 8, 80);\n"
                             "}\n");
    }
}

static void fresh_advice_gives_the_header_of_its_plan(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size,subsystem", "%s",
                   "for (i = 1; i < 500; i++) print \"alloc,1,32,shots\\nfree,1,,\"");
    shell_ok("heapduel advise t.hdt -b glibc -n 2 -o p.json --header fresh.h &&"
             "heapduel advise --plan p.json --header stored.h && cmp fresh.h stored.h &&"
             "grep ADVICE_FOR_SHOTS fresh.h");
}

static void mistakes_replace_no_file(void **state) {
    (void)state;
    write_file("old.h", "old");
    write_file("new.json", "{\"format\": 99}");
    const struct {
        const char *arguments, *message;
        int status;
    } mistakes[] = {
        {"--header old.h", "usage", 2},
        {"--plan new.json", "--header", 2},
        {"campaign --plan new.json --header old.h", "no workload", 2},
        {"campaign -o old.h --header ./old.h", "both name", 2},
        {"campaign --rules old.h --header old.h", "would replace", 2},
        {"--plan old.h --header old.h", "would replace", 2},
        {"--plan new.json --header old.h", "new.json", 1},
        {"campaign --header nowhere/a.h", "nowhere", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        Outcome outcome = shell("heapduel advise %s", mistakes[i].arguments);
        assert_int_equal(outcome.status, mistakes[i].status);
        assert_contains(outcome.err, mistakes[i].message);
        assert_string_equal(outcome.out, "");
    }
    assert_string_equal(shell_ok("cat old.h"), "old");
}

static void games_compute_the_same_with_a_header(void **state) {
    (void)state;
    assert_string_equal(shell_ok("'" HEAPDUEL_BUILD_DIR "/heapduel-model-advised' campaign"),
                        shell_ok("'" HEAPDUEL_BUILD_DIR "/heapduel-model-malloc' campaign"));
    const char *plain = shell_ok("'" BUILT "lua-plain' '" GAME "' 2");
    assert_contains(plain, "checksum");
    assert_string_equal(shell_ok("'" BUILT "lua-advised' '" GAME "' 2"), plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(odd_names_stay_text_and_files_share_one_state),
        cmocka_unit_test(an_empty_plan_and_a_full_one_compile),
        cmocka_unit_test(fresh_advice_gives_the_header_of_its_plan),
        cmocka_unit_test(mistakes_replace_no_file),
        cmocka_unit_test(games_compute_the_same_with_a_header),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
