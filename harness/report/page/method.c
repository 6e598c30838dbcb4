#include "report/facts.h"
#include "report/page/page.h"

static const char *const method[][2] = {
    {"Time.", "Each repetition is a fresh process. A round runs every backend once, in random "
              "order, and the median is shown. A replay's time includes its own loop, which is "
              "shown beside it."},
    {"Verdicts.", "The first backend is the baseline. Another is faster or slower when the "
                  "confidence interval of its ratio excludes 1 and the medians differ by more than "
                  "a tie. Inconclusive means that the repetitions could not tell."},
    {"Memory.", "The footprint is the resident anonymous memory above the start-up level, measured "
                "in a separate pass. Live bytes are what the program asked for and still holds. "
                "Fragmentation is the one over the other."},
    {"Live runs.", "The game itself runs under each allocator. Its time is on the wall clock, from "
                   "start to exit, and its peak RSS includes its code and mapped files."},
    {"Strategies.", "A strategy passes what it cannot serve to its base allocator, and is charged "
                    "for that too. One that served under 5% of both requests and bytes is drawn "
                    "pale and never named as the answer. An unfit one outgrew the memory cap."},
    {"Plans.", "Each subsystem's candidates are raced one at a time, over the best system "
               "allocator. Gains do not add up, so the plan as a whole is measured afresh."},
    {"Plots.", "A bar that ends in an arrowhead is cut off, so that it does not flatten the "
               "others; the figure beside it is its true value."},
};

void section_method(Page *page) {
    page_put(page, "<section id=\"method\">\n<h2>Method and machine</h2>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(method); i++) {
        page_put(page, "<p><b>{}</b> {}</p>\n", method[i][0], method[i][1]);
    }
    for (guint i = 0; i < page->report->sources->len; i++) {
        const ResultFile *source = page->report->sources->pdata[i];
        g_autoptr(GArray) facts = facts_of_source(source);
        if (facts->len > 0) {
            page_put(page, "<h3>{}</h3>\n", source->label);
            page_put_facts(page, facts);
        }
    }
    page_put(page, "</section>\n");
}
