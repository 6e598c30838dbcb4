// Opens a copy of the page, away from its folder, in headless Chromium.
#include "fixture.h"

#include <string.h>
#include <unistd.h>

// Leaves what it finds in the page's title.
static const char DRIVER[] =
    "<script>addEventListener('load', () => {"
    "  const table = document.querySelector('table');"
    "  const order = (title) => {"
    "    [...table.querySelectorAll('button')].find((b) => b.textContent === title).click();"
    "    return [...table.tBodies[0].rows].map((row) => row.cells[0].textContent).join();"
    "  };"
    "  const drawn = [...document.images].filter((image) => image.naturalWidth > 0);"
    "  document.title = [order('Time'), order('Time'), order('Backend'), drawn.length + ' plots',"
    "    performance.getEntriesByType('resource').length + ' requests'].join(' / ');"
    "});</script>";

static Outcome open_page(const char *page) {
    return shell("timeout 100 \"$(command -v chromium || command -v chromium-browser)\" --headless "
                 "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
                 "--disable-component-update --disable-sync %s --user-data-dir=\"$PWD/profile\" "
                 "--enable-logging=stderr --dump-dom \"file://$PWD/%s\"",
                 geteuid() == 0 ? "--no-sandbox" : "", page);
}

static void sorts_and_shows_every_plot(void **state) {
    (void)state;
    write_file("probe.html", "<p>started</p><script>odd()</script>");
    Outcome probe = open_page("probe.html");
    if (strstr(probe.out, "<p>started") == NULL) {
        print_message("chromium is not on PATH, or cannot start here\n");
        skip();
    }
    assert_contains(probe.err, ":CONSOLE"); // so an error in the report would be seen

    json_t *document = fixture_new();
    fixture_set(fixture_add(document, "roheap", 1, 1), "{\"status\": \"unfit\"}");
    fixture_add(document, "zone", 2000, 100);
    fixture_add(document, "pool", 30, 100);
    fixture_save(document, "r.json");
    fixture_save(fixture_with_odd_names(), "odd.json");
    write_file("driver.html", DRIVER);
    shell_ok(
        "heapduel report r.json odd.json -o out && cat out/index.html driver.html > copy.html");
    assert_string_equal(shell_ok("ls out/*.svg | wc -l; rm -r out"), "14\n");

    Outcome page = open_page("copy.html");
    assert_contains(page.out, "<title>pool,glibc,zone,roheap / zone,glibc,pool,roheap / "
                              "glibc,pool,roheap,zone / 14 plots / 0 requests</title>");
    assert_null(strstr(page.err, ":CONSOLE"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sorts_and_shows_every_plot)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
