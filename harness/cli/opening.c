#include "cli/opening.h"

#include "support/error.h"

OpeningOptions opening;

Workload *opening_open(const char *name, GError **error) {
    g_autoptr(Rules) rules = NULL;
    if (opening.rules != NULL && (rules = rules_read(opening.rules, error)) == NULL) {
        return NULL;
    }
    return workload_open(name, &(WorkloadOptions){rules, opening.subsystem}, error);
}

bool opening_check(char **names, GError **error) {
    for (char **name = names; *name != NULL; name++) {
        if (g_strv_contains((const char *const *)name + 1, *name)) {
            return error_usage(error, "the workload %s is listed twice", *name);
        }
        if (!workload_exists(*name, error)) {
            return false;
        }
    }
    return true;
}
