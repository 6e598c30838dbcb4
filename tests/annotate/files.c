// Levels and resources from the files that a game opens.
#include "annotate/games.h"

#include <string.h>

static int enter(void **state) {
    int status = recording_enter(state);
    build_game(C_COMPILER, "opener.c", "-o game");
    shell_ok("mkdir -p data/maps dir.map; printf 12345 >a.map; printf 123 >data/maps/B.MAP; "
             "printf 1234567 >data/maps/c.png; : >empty.png");
    return status;
}

// Returns what heapduel said.
static const char *expect(const char *arguments, const char *story) {
    const char *said = shell_ok(RECORD "%s 2>&1", arguments);
    assert_story("t.hdt", 1, 0, story);
    return said;
}

static void every_form_of_open_is_seen(void **state) {
    (void)state;
    expect("--level-files '*.map' ./game forms a.map",
           "[a.map] | [a.map] | [a.map] | [a.map] | [a.map] | [a.map] | [a.map] | [a.map] | "
           "[a.map] | [a.map] |");
}

static void patterns_match_names_or_the_ends_of_paths(void **state) {
    (void)state;
#define OPENS                                                                                      \
    " ./game read a.map missing no.map read dir.map read $PWD/data/maps/B.MAP read "               \
    "data/maps/c.png"
    expect("--level-files '*.map'" OPENS, "[a.map] [B.MAP]");
    expect("--level-files 'maps/*'" OPENS, "[B.MAP] [c.png]");
    expect("--level-files ./a.map --level-files 'c.*'" OPENS, "[a.map] [c.png]");
    assert_contains(expect("--level-files 'map*' --level-files 'aps/*'" OPENS, ""),
                    "no file that matches --level-files");
    assert_contains(expect(OPENS, ""), "--level-files '*.map'");
}

static void the_same_file_at_once_is_one_level(void **state) {
    (void)state;
    expect("--level-files '*.map' ./game read a.map play 49 read ./a.map play 50 read a.map",
           "[a.map] [a.map]");
}

static void writing_counts_only_where_nothing_is_read(void **state) {
    (void)state;
    expect("--level-files log ./game write log play 50 write log", "[log] [log]");
    expect("--level-files '*.map' ./game write new.map read a.map play 50 write a.map", "[a.map]");
}

static void annotated_levels_replace_detected_ones(void **state) {
    (void)state;
    expect("--level-files '*.map' ./game read a.map level town read data/maps/B.MAP", "[town]");
}

static void a_read_is_a_request_for_the_file(void **state) {
    (void)state;
    expect("--resource-files '*.png' --resource-files a.map ./game read a.map read data/maps/c.png "
           "read ./a.map write a.map read empty.png read data/maps/B.MAP load a.map",
           "R5#0 f5 R7#1 f7 R5#0 f5 R77#2");
    Recording trace = recording_read("t.hdt");
    assert_true(g_str_has_prefix(recording_stack(trace, recording_find(trace, EVENT_RESOURCE, 7)),
                                 "game:reads "));
    assert_null(strstr(shell_ok("heapduel export t.hdt"), "c.png"));
    assert_contains(expect("--resource-files '*.ogg' ./game read a.map", ""),
                    "no file that matches --resource-files");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_open_is_seen),
        cmocka_unit_test(patterns_match_names_or_the_ends_of_paths),
        cmocka_unit_test(the_same_file_at_once_is_one_level),
        cmocka_unit_test(writing_counts_only_where_nothing_is_read),
        cmocka_unit_test(annotated_levels_replace_detected_ones),
        cmocka_unit_test(a_read_is_a_request_for_the_file),
    };
    return cmocka_run_group_tests(tests, enter, recording_leave);
}
