// Opens a copy of the page, away from its folder, in headless Chromium.
#include "fixture.h"

#include <string.h>
#include <unistd.h>

// Sorts the first table by each of `headings`, and leaves what it finds in the page's title.
static const char DRIVER[] =
    "<script>addEventListener('load', () => {"
    "  const table = document.querySelector('table');"
    "  const order = (title) => {"
    "    [...table.querySelectorAll('button')].find((b) => b.textContent === title).click();"
    "    return [...table.tBodies[0].rows].map((row) => row.cells[0].textContent).join();"
    "  };"
    "  const drawn = [...document.images].filter((image) => image.naturalWidth > 0);"
    "  document.title = [...headings.map(order), drawn.length + ' plots',"
    "    performance.getEntriesByType('resource').length + ' requests'].join(' / ');"
    "});</script>";

static Outcome open_page(const char *page) {
    return shell("timeout 100 \"$(command -v chromium || command -v chromium-browser)\" --headless "
                 "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
                 "--disable-component-update --disable-sync %s --user-data-dir=\"$PWD/profile\" "
                 "--enable-logging=stderr --dump-dom \"file://$PWD/%s\"",
                 geteuid() == 0 ? "--no-sandbox" : "", page);
}

static void need_chromium(void) {
    write_file("probe.html", "<p>started</p><script>odd()</script>");
    Outcome probe = open_page("probe.html");
    if (strstr(probe.out, "<p>started") == NULL) {
        print_message("chromium is not on PATH, or cannot start here\n");
        skip();
    }
    assert_contains(probe.err, ":CONSOLE"); // so an error in the report would be seen
}

static void check_page(const char *files, const char *headings, const char *plots,
                       const char *orders) {
    g_autofree char *driver =
        g_strdup_printf("<script>const headings = [%s]</script>%s", headings, DRIVER);
    write_file("driver.html", driver);
    shell_ok("heapduel report %s -o out && cat out/index.html driver.html > copy.html", files);
    assert_string_equal(shell_ok("printf %%s $(ls out/*.svg | wc -l); rm -r out"), plots);

    Outcome page = open_page("copy.html");
    g_autofree char *title =
        g_strdup_printf("<title>%s / %s plots / 0 requests</title>", orders, plots);
    assert_contains(page.out, title);
    assert_null(strstr(page.err, ":CONSOLE"));
}

static void sorts_and_shows_every_plot(void **state) {
    (void)state;
    need_chromium();
    json_t *document = fixture_new();
    fixture_set(fixture_add(document, "roheap", 1, 1), "{\"status\": \"unfit\"}");
    fixture_add(document, "zone", 2000, 100);
    fixture_add(document, "pool", 30, 100);
    fixture_save(document, "r.json");
    fixture_save(fixture_with_odd_names(), "odd.json");
    check_page("r.json odd.json", "'Time', 'Time', 'Backend'", "14",
               "pool,glibc,zone,roheap / zone,glibc,pool,roheap / glibc,pool,roheap,zone");

    fixture_save(fixture_plan(), "plan.json");
    fixture_save(fixture_plan_with_odd_names(), "odd-plan.json");
    check_page("r.json plan.json odd-plan.json", "'Time saved', 'Time saved', 'Use'", "9",
               "maps,names,shots / shots,names,maps / maps,shots,names");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sorts_and_shows_every_plot)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
