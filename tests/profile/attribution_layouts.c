// The default grouping and the rules on differently organised games, given as text traces.
#include "support/cli.h"

// Each stack makes one request, and each of its frames is a function of the game.
static void import_stacks(const char *const *stacks) {
    g_autoptr(GString) csv = g_string_new("op,id,size,site\n");
    for (size_t i = 0; stacks[i] != NULL; i++) {
        g_string_append_printf(csv, "alloc,%zu,%zu,%s\n", i + 1, 64 + i, stacks[i]);
    }
    import_trace("t.hdt", csv->str);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void assert_listed(const char *workload, const char *expected) {
    json_t *info = parse_json(shell_ok("heapduel info %s --json", workload));
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    size_t index;
    json_t *subsystem;
    json_array_foreach(member(info, "subsystems"), index, subsystem) {
        g_ptr_array_add(words, g_strdup_printf("%s=%.0f", string_at(subsystem, "name"),
                                               number_at(subsystem, "requests")));
    }
    g_ptr_array_sort(words, by_text);
    g_ptr_array_add(words, NULL);
    g_autofree char *listed = g_strjoinv(", ", (char **)words->pdata);
    assert_string_equal(listed, expected);
}

// `expected` is "NAME=REQUESTS, ..." in sorted order. The printed rules must give the same.
static void assert_divided(const char *rules, const char *expected) {
    write_file("my.rules", rules);
    assert_listed("t.hdt --rules my.rules", expected);
    shell_ok("heapduel info t.hdt --rules my.rules --print-rules > printed.rules");
    assert_listed("t.hdt --rules printed.rules", expected);
}

static void import_folders(void) {
    import_stacks((const char *[]){
        "xmalloc (/g/src/base/mem.c:3) [game+0x10] < quad (/g/src/gfx/batch.c:1) [game+0x20]",
        "glyph (/g/src/gfx/font.c:1) [game+0x30]", "send (/g/src/net/socket.c:1) [game+0x40]",
        "inflate [libz.so.1+0x50] < receive (/g/src/net/peer.c:1) [game+0x60]",
        "cell (/g/src/world/map.c:1) [game+0x70]", NULL});
}

static void groups_by_folder(G_GNUC_UNUSED void **state) {
    import_folders();
    assert_divided("", "gfx=2, libz=1, net=1, world=1");
}

static void groups_a_flat_folder_by_file(G_GNUC_UNUSED void **state) {
    import_stacks((const char *[]){"a (/g/net_client.c:1)", "b (/g/net_server.c:1)",
                                   "c (/g/sound.c:1)", "d (/g/sound.c:9)", "e (/g/menu.c:1)",
                                   NULL});
    assert_divided("", "menu=1, net=2, sound=2");
}

static void looks_inside_a_folder_of_folders(G_GNUC_UNUSED void **state) {
    import_stacks((const char *[]){"a (/g/core/gfx/a.c:1)", "b (/g/core/net/b.c:1)",
                                   "c (/g/play/ai/c.c:1)", "d (/g/play/items/d.c:1)", NULL});
    assert_divided("", "ai=1, gfx=1, items=1, net=1");
}

static void looks_inside_a_namespace_of_namespaces(G_GNUC_UNUSED void **state) {
    import_stacks((const char *[]){"acme::gfx::draw < draw_all", "acme::net::send < pump",
                                   "acme::ai::Brain::think < tick", NULL});
    assert_divided("", "ai=1, gfx=1, net=1");
}

static void a_loose_function_does_not_swallow_its_neighbours(G_GNUC_UNUSED void **state) {
    import_stacks(
        (const char *[]){"engine::gfx::draw", "ui::show", "ai::think", "engine::boot", NULL});
    assert_divided("", "ai=1, engine::boot=1, gfx=1, ui=1");
}

static void rules_take_paths_and_modules(G_GNUC_UNUSED void **state) {
    import_folders();
    assert_divided("subsystem a path src/gfx/\nsubsystem b path map.c\ndefaults off",
                   "a=2, b=1, other=2");
    assert_divided("subsystem a path rc/gfx\nsubsystem b under path net/*.c\ndefaults off",
                   "b=2, other=3");
    assert_divided("subsystem zip module libz\nsubsystem ours module game", "ours=4, zip=1");
    assert_divided("ignore module libz.so.*", "gfx=2, net=1, world=1");
}

static void rules_overrule_what_is_a_wrapper(G_GNUC_UNUSED void **state) {
    import_folders();
    assert_divided("owner xmalloc", "base=1, gfx=1, libz=1, net=1, world=1");
    assert_divided("wrapper inflate", "gfx=2, net=2, world=1");
}

static void an_idle_rule_is_told_of_under_only_if_it_lacks_it(G_GNUC_UNUSED void **state) {
    import_folders();
    write_file("my.rules", "ignore under module libGL*\nsubsystem a function receive\n");
    const char *warnings = shell("heapduel info t.hdt --rules my.rules").err;
    assert_contains(warnings, "line 1: this rule takes no block\n");
    assert_contains(warnings, "line 2: this rule takes no block; without 'under'");
}

// Every block of the parser is freed at once. Those of the tiles are freed or kept.
static void import_parser(bool tiles_stay) {
    generate_trace("t.hdt", "op,id,size,site",
                   "for (i = 1; i <= 300; i++) {"
                   " n = split(\"xml::node < tiles::load,xml::node < level::load,\""
                   "           \"xml::node < level::load,level::load\", sites, \",\");"
                   " for (s = 1; s <= n; s++) print \"alloc,0,64,\" sites[s] \"\\nfree,0,,\";"
                   " print \"alloc,\" i \",64,tiles::load\"; if (!%d) print \"free,\" i \",,\" }",
                   tiles_stay);
}

static void splits_a_parser_only_where_its_owners_data_lives_differently(void **state) {
    (void)state;
    import_parser(true);
    assert_divided("", "level=300, tiles=300, xml for tiles=300, xml=600");
    import_parser(false);
    assert_divided("", "level=300, tiles=300, xml=900");
}

static void splits_the_parser_of_supertux(G_GNUC_UNUSED void **state) {
    const char *rules = shell_ok("heapduel info supertux-levels --print-rules");
    assert_contains(rules, "'sexp for Tile'");
    assert_contains(rules, "'sexp for Sprite'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_by_folder),
        cmocka_unit_test(groups_a_flat_folder_by_file),
        cmocka_unit_test(looks_inside_a_folder_of_folders),
        cmocka_unit_test(looks_inside_a_namespace_of_namespaces),
        cmocka_unit_test(a_loose_function_does_not_swallow_its_neighbours),
        cmocka_unit_test(rules_take_paths_and_modules),
        cmocka_unit_test(rules_overrule_what_is_a_wrapper),
        cmocka_unit_test(an_idle_rule_is_told_of_under_only_if_it_lacks_it),
        cmocka_unit_test(splits_a_parser_only_where_its_owners_data_lives_differently),
        cmocka_unit_test(splits_the_parser_of_supertux),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
