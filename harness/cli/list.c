#include "cli/command.h"
#include "profile/bundled.h"
#include "profile/workload.h"
#include "replay/launch.h"
#include "support/columns.h"
#include "support/text.h"

static bool list_workloads(GError **error) {
    g_autoptr(GPtrArray) list = bundled_list(error);
    if (list == NULL) {
        return false;
    }
    Columns *table = columns_new((const char *[]){"workload", "kind", "what it is", NULL});
    for (guint i = 0; i < list->len; i++) {
        const Bundled *bundled = list->pdata[i];
        columns_add(table, "%s%s", bundled->name, bundled->by_default ? " *" : "");
        columns_add(table, "%s", bundled->kind);
        columns_add(table, "%s", bundled->about);
    }
    columns_print(table, stdout);
    puts("\n  * 'heapduel run' takes these when it is given no workload.\n");
    return true;
}

static void add_allocator(Columns *table, const Allocator *allocator) {
    Base base;
    base_init(&base, allocator->name, NULL);
    Report report;
    launch_probe(&base, &report);
    base_clear(&base);
    columns_add(table, "%s", allocator->name);
    columns_add(table, "allocator");
    if (report.outcome == OUTCOME_OK) {
        columns_add(table, "%s, %s", report.version, report.library_path);
    } else {
        columns_add(table, "%s", report.reason);
    }
}

static void list_backends(void) {
    Columns *table = columns_new((const char *[]){"backend", "kind", "what it is", NULL});
    for (const Allocator *const *allocator = allocators; *allocator != NULL; allocator++) {
        add_allocator(table, *allocator);
    }
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        columns_add(table, "%s", strategies[i]->name);
        columns_add(table, "strategy");
        columns_add(table, "%s [%s=]", strategies[i]->summary, strategies[i]->parameters[0].name);
    }
    columns_print(table, stdout);
    puts("\n  A backend may also be STRATEGY+ALLOCATOR, a malloc library's path or a plan's path.\n"
         "  Settings go in brackets: 'pool[size_limit=512]+jemalloc[MALLOC_CONF=tcache:false]'.");
}

static int list(char **arguments, GError **error) {
    (void)arguments;
    if (list_workloads(error)) {
        list_backends();
    }
    return 0;
}

const Command list_command = {
    .name = "list",
    .usage = "",
    .summary = "List the bundled workloads and the backends",
    .examples = "  heapduel list\n",
    .run = list,
};
