#include "replay/worker/prove.h"

#include "replay/worker/worker.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

static struct link_map *library_of(const char *function) {
    Dl_info info;
    struct link_map *library = NULL;
    dladdr1(dlsym(RTLD_DEFAULT, function), &info, (void **)&library, RTLD_DL_LINKMAP);
    return library;
}

bool prove_same_library(const char *function) {
    return library_of(function) == library_of("malloc");
}

void prove_allocator(const Job *job, Report *report) {
    void *handle = dlopen(job->library, RTLD_NOW | RTLD_NOLOAD);
    struct link_map *wanted = NULL;
    if (handle == NULL || dlinfo(handle, RTLD_DI_LINKMAP, &wanted) != 0) {
        worker_fail(OUTCOME_MISSING, "the library was not loaded");
    }
    struct link_map *server = library_of("malloc");
    if (server != wanted) {
        worker_fail(OUTCOME_FAILED, "the library loads but does not serve malloc; %s does",
                    server->l_name);
    }
    snprintf(report->library_path, sizeof report->library_path, "%s", server->l_name);
    for (const char *const *name =
             (const char *[]){"posix_memalign", "realloc", "calloc", "free", NULL};
         *name != NULL; name++) {
        if (!prove_same_library(*name)) {
            snprintf(report->lacks, sizeof report->lacks, "%s", *name);
        }
    }
    if (job->allocator >= 0) {
        allocators[job->allocator]->version(report->version, sizeof report->version);
    }
}
