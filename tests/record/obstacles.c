// Programs that cannot be recorded, and wrong usage.
#include "record/recording.h"

#include <elf.h>
#include <unistd.h>

static void assert_refused(const char *arguments, int status, const char *message) {
    write_file("t.hdt", "earlier");
    Outcome outcome = shell(RECORD "%s", arguments);
    assert_int_equal(outcome.status, status);
    assert_contains(outcome.err, message);
    assert_string_equal(shell_ok("cat t.hdt; ls -A | grep -c -e hdt -e heapduel"), "earlier1\n");
}

static void a_static_program_is_named(void **state) {
    (void)state;
    assert_refused("lives-static blocks 1", 1, "lives-static: it is statically linked");
    assert_refused("sh -c 'lives-static blocks 1; true'", 1, "statically linked");
    assert_refused("env lives-static blocks 1", 1, "statically linked");
}

static void a_32_bit_program_is_named(void **state) {
    (void)state;
    Elf32_Ehdr header = {
        .e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_machine = EM_386,
        .e_version = EV_CURRENT,
    };
    assert_true(g_file_set_contents("old", (const char *)&header, sizeof header, NULL));
    shell_ok("chmod +x old");
    assert_refused("./old", 1, "32-bit program; record a 64-bit build");
}

static void a_setuid_program_is_named(void **state) {
    (void)state;
    if (getuid() != 0) {
        skip(); // only root can give a file away
    }
    shell_ok("cp \"$SUBJECTS/lives\" game && chown 65534 game && chmod u+s game");
    assert_refused("./game blocks 1", 1, "setuid");
}

static void a_launcher_that_drops_the_preload_is_named(void **state) {
    (void)state;
    assert_refused("env -u LD_PRELOAD lives blocks 1", 1, "lives: its launcher drops LD_PRELOAD");
    assert_refused("bash -c 'LD_PRELOAD= lives blocks 1; ls'", 1, "drops LD_PRELOAD");
    assert_refused("sh -c 'unset LD_PRELOAD; exec lives blocks 1'", 1, "drops LD_PRELOAD");
}

static void a_program_that_never_loads_the_recorder_is_named(void **state) {
    (void)state;
    shell_ok("echo \"#!$SUBJECTS/lives-static blocks\" >script && chmod +x script");
    assert_refused("./script", 1, "./script: it never loaded the recorder");
    assert_refused("env ./script", 1, "./script: it never loaded the recorder");
    assert_null(strstr(shell(RECORD "env ./absent").err, "cannot record"));
}

static void an_unrecordable_helper_does_not_cost_the_games_trace(void **state) {
    (void)state;
    Outcome outcome = shell(RECORD "sh -c 'lives-static blocks 1; lives blocks 500'");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "statically linked");
    assert_int_equal(recording_read("t.hdt").count, 1000);
}

static void a_malloc_inside_the_program_is_named(void **state) {
    (void)state;
    assert_refused("own_malloc", 1, "comes before the recorder's");
}

static void wrong_usage_is_explained_before_the_game_starts(void **state) {
    (void)state;
    assert_refused("./absent", 1, "cannot start ./absent: No such file");
    assert_refused("--depth 129 true", 2, "--depth must be from 0 to 128");
    assert_refused("--delay=-1 true", 2, "take seconds");
    assert_refused("--delay 1 --on-signal true", 2, "give one of them");
    assert_contains(shell("heapduel record -o no/t.hdt touch ran").err, "cannot write no/t.hdt");
    assert_contains(shell("heapduel record -o . touch ran").err, "cannot write .");
    shell_ok("test ! -e ran");
}

static void the_trace_never_replaces_the_game_or_its_arguments(void **state) {
    (void)state;
    shell_ok("mkdir bin && cp \"$SUBJECTS/lives\" bin/game && echo true >start");
    assert_int_equal(shell("heapduel record -o bin/game ./bin/game blocks 1").status, 2);
    assert_int_equal(shell("PATH=$PATH:bin; heapduel record -o bin/game game blocks 1").status, 2);
    assert_contains(shell("heapduel record -o start sh start").err, "would replace the input");
    assert_string_equal(shell_ok("cmp \"$SUBJECTS/lives\" bin/game && cat start"), "true\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(a_static_program_is_named),
        RECORD_TEST(a_32_bit_program_is_named),
        RECORD_TEST(a_setuid_program_is_named),
        RECORD_TEST(a_launcher_that_drops_the_preload_is_named),
        RECORD_TEST(a_program_that_never_loads_the_recorder_is_named),
        RECORD_TEST(an_unrecordable_helper_does_not_cost_the_games_trace),
        RECORD_TEST(a_malloc_inside_the_program_is_named),
        RECORD_TEST(wrong_usage_is_explained_before_the_game_starts),
        RECORD_TEST(the_trace_never_replaces_the_game_or_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
