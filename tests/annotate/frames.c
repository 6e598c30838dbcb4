// Frames from present calls.
#include "annotate/games.h"

#define GRAPHICS " -L. -lsdl -lglx -Wl,-rpath,'$ORIGIN'"

static void build_graphics(void) {
    build_game(C_COMPILER, "graphics.c", "-DGLX -shared -fPIC -o libglx.so");
    build_game(C_COMPILER, "graphics.c",
               "-shared -fPIC -o libsdl.so -L. -lglx -Wl,-rpath,'$ORIGIN'");
}

static size_t frames_of(const char *command) {
    shell_ok("%s && " RECORD "%s", command, command);
    return recording_count(recording_read("t.hdt"), EVENT_FRAME, 0);
}

static void each_present_counts_once_however_it_is_bound(void **state) {
    (void)state;
    static const char *const builds[] = {
        "-fPIE -pie -Wl,-z,lazy -o game" GRAPHICS,
        "-fPIE -pie -fno-plt -Wl,-z,relro,-z,now -o game" GRAPHICS,
        "-fno-pie -no-pie -Wl,-z,lazy -o game" GRAPHICS,
        "-fno-pie -no-pie -Wl,-z,relro,-z,now -o game" GRAPHICS,
    };
    build_graphics();
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        build_game(C_COMPILER, "linked.c", builds[i]);
        assert_int_equal(frames_of("./game"), 16);
    }
}

static void libraries_and_plugins_may_come_later(void **state) {
    (void)state;
    build_graphics();
    build_game(C_COMPILER, "presenter.c", "-o game");
    assert_int_equal(frames_of("./game loads ./libsdl.so"), 3);
    build_game(C_COMPILER, "linked.c", "-DPLUGIN -shared -fPIC -o plugin.so" GRAPHICS);
    assert_int_equal(frames_of("./game plugin ./plugin.so play"), 16);
}

static void an_absent_library_stays_absent(void **state) {
    (void)state;
    build_game(C_COMPILER, "presenter.c", "-fPIE -pie -o game");
    assert_int_equal(frames_of("./game probes"), 0);
}

static void annotated_frames_replace_detected_ones(void **state) {
    (void)state;
    build_graphics();
    build_game(C_COMPILER, "linked.c", "-o game" GRAPHICS);
    shell_ok(RECORD "./game annotated");
    assert_story("t.hdt", 101, 102, "a101 f101 | a102 f102 |");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(each_present_counts_once_however_it_is_bound),
        RECORD_TEST(libraries_and_plugins_may_come_later),
        RECORD_TEST(an_absent_library_stays_absent),
        RECORD_TEST(annotated_frames_replace_detected_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
