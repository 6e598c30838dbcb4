// The seam on plain malloc, with annotations: the build that is recorded. Included by memory.h.
#pragma once

#include <stdlib.h>
#include <string.h>

SEAM void enter(Subsystem subsystem) {
    HD_SCOPE_BEGIN(subsystem_name(subsystem), subsystem_lifetime(subsystem));
}

SEAM void memory_start(void) {}

SEAM void memory_stop(void) {}

SEAM void memory_start_level(const char *name) {
    HD_LEVEL(name);
}

SEAM void memory_end_frame(void) {
    HD_FRAME();
}

// The recorder sees malloc by itself, so blocks need only their scope.
SEAM void *memory_alloc(Subsystem subsystem, size_t size) {
    enter(subsystem);
    void *block = malloc(size);
    HD_SCOPE_END();
    return or_quit(block);
}

SEAM void *memory_realloc(Subsystem subsystem, void *block, size_t old_size, size_t size) {
    (void)old_size;
    enter(subsystem);
    void *resized = realloc(block, size);
    HD_SCOPE_END();
    return or_quit(resized);
}

SEAM void memory_free(Subsystem subsystem, void *block, size_t size) {
    (void)subsystem, (void)size;
    free(block);
}

SEAM const char *memory_string(Subsystem subsystem, const char *text, size_t length) {
    char *string = NULL;
    enter(subsystem);
    HD_STRING(NULL, string, text, length, string = malloc(length + 1));
    HD_SCOPE_END();
    return memcpy(or_quit(string), text, length + 1);
}

SEAM void memory_release_string(Subsystem subsystem, const char *string, size_t length) {
    HD_FREE(NULL, string);
    memory_free(subsystem, (void *)string, length + 1);
}

SEAM Resource memory_acquire(Subsystem subsystem, const char *name, size_t size, Loader *load) {
    void *data = NULL;
    enter(subsystem);
    HD_RESOURCE(NULL, data, name, size, load(data = or_quit(malloc(size)), size, name));
    HD_SCOPE_END();
    return (Resource){.data = data, .size = size};
}

SEAM void memory_release(Subsystem subsystem, Resource resource) {
    HD_FREE(NULL, resource.data);
    memory_free(subsystem, (void *)resource.data, resource.size);
}
