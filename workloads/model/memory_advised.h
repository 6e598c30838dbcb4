// The seam on advice.h, from `heapduel advise campaign --header advice.h`. Included by memory.h.
#pragma once

#include "advice.h"

#define AS_ADVISED(constant, name, lifetime) ADVICE_FOR_##constant,

SEAM advice_subsystem advised(Subsystem subsystem) {
    static const advice_subsystem constants[] = {SUBSYSTEMS(AS_ADVISED)};
    return constants[subsystem];
}

SEAM void memory_start(void) {
    if (!advice_start()) {
        out_of_memory();
    }
}

SEAM void memory_stop(void) {
    advice_stop();
}

SEAM void memory_start_level(const char *name) {
    (void)name;
    advice_start_level();
}

SEAM void memory_end_frame(void) {
    advice_end_frame();
}

SEAM void *memory_alloc(Subsystem subsystem, size_t size) {
    return or_quit(advice_alloc(advised(subsystem), size));
}

SEAM void *memory_realloc(Subsystem subsystem, void *block, size_t old_size, size_t size) {
    return or_quit(advice_realloc(advised(subsystem), block, old_size, size));
}

SEAM void memory_free(Subsystem subsystem, void *block, size_t size) {
    advice_free(advised(subsystem), block, size);
}

SEAM const char *memory_string(Subsystem subsystem, const char *text, size_t length) {
    return or_quit((void *)advice_string(advised(subsystem), text, length));
}

SEAM void memory_release_string(Subsystem subsystem, const char *string, size_t length) {
    advice_release_string(advised(subsystem), string, length);
}

static inline bool call_loader(void *data, size_t size, const char *name, void *loader) {
    (*(Loader **)loader)(data, size, name);
    return true;
}

SEAM Resource memory_acquire(Subsystem subsystem, const char *name, size_t size, Loader *load) {
    advice_resource got = advice_acquire(advised(subsystem), name, size, call_loader, &load);
    return (Resource){or_quit((void *)got.data), got.size, got.item};
}

SEAM void memory_release(Subsystem subsystem, Resource resource) {
    advice_release(advised(subsystem),
                   (advice_resource){resource.data, resource.size, resource.handle});
}
