#include "record/preload/modules.h"

#include "record/preload/stack.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MODULES = 8192 };

typedef struct {
    const struct link_map *map;
    uintptr_t start;
    uintptr_t end;
} Module;

uintptr_t modules_loader_start;
uintptr_t modules_loader_size;

static Module modules[MAX_MODULES];
static size_t module_count;

static bool find_module(uintptr_t address, Module *module) {
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0) {
        return false;
    }
    *module = (Module){found.dlfo_link_map, (uintptr_t)found.dlfo_map_start,
                       (uintptr_t)found.dlfo_map_end};
    return true;
}

void modules_reset(void) {
    module_count = 0;
    Module loader;
    if (find_module((uintptr_t)dlsym(RTLD_NEXT, "__tls_get_addr"), &loader)) {
        modules_loader_start = loader.start;
        modules_loader_size = loader.end - loader.start;
    }
}

const char *modules_own_path(void) {
    Module own;
    return find_module((uintptr_t)&module_count, &own) ? own.map->l_name : "";
}

static bool read_link(const char *link, char path[MAX_PATH]) {
    ssize_t length = readlink(link, path, MAX_PATH - 1);
    path[length > 0 ? length : 0] = '\0';
    return length > 0;
}

// The loader has no name for the program, and a relative one is stale after a chdir. The kernel
// knows the file behind the mapping of the module's first segment.
static bool read_mapped_path(const Module *module, char path[MAX_PATH]) {
    const ElfW(Ehdr) *header = (const void *)module->start;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    const ElfW(Phdr) *segment = (const void *)(module->start + header->e_phoff);
    while (segment->p_type != PT_LOAD) {
        segment++;
    }
    uintptr_t page = (uintptr_t)getpagesize();
    uintptr_t end = (module->map->l_addr + segment->p_vaddr + segment->p_filesz + page - 1) & -page;
    char link[64];
    snprintf(link, sizeof link, "/proc/self/map_files/%lx-%lx", module->start, end);
    return read_link(link, path);
}

static void find_path(const Module *module, char path[MAX_PATH]) {
    const char *name = module->map->l_name;
    if (name[0] == '/' || !(read_mapped_path(module, path) ||
                            (name[0] == '\0' && read_link("/proc/self/exe", path)))) {
        snprintf(path, MAX_PATH, "%s", name);
    }
}

void modules_program_path(char path[MAX_PATH]) {
    Module program;
    if (find_module((uintptr_t)_r_debug.r_map->l_ld, &program)) {
        find_path(&program, path);
    }
}

void modules_announce(uintptr_t address) {
    for (size_t i = 0; i < module_count; i++) {
        if (address > modules[i].start && address <= modules[i].end) {
            return;
        }
    }
    Module *module = &modules[module_count];
    if (module_count < MAX_MODULES && find_module(address - 1, module)) {
        module_count++;
        static ModulePayload payload; // a fiber's stack may be too small for it
        payload.bias = module->map->l_addr;
        find_path(module, payload.path);
        ring_send(RECORD_MODULE, module->start, module->end, 0, &payload,
                  offsetof(ModulePayload, path) + strlen(payload.path));
    }
}

void modules_check_unload(const void *block) {
    Detour detour = detour_begin();
    recorder_lock();
    for (size_t i = 0; i < module_count; i++) {
        Module *module = &modules[i];
        if (module->map == block) {
            stack_forget(module->start, module->end);
            ring_put(ring_reserve(1), RECORD_UNLOAD, module->start, 0, 0, 0);
            *module = modules[--module_count];
            break;
        }
    }
    recorder_unlock();
    detour_end(detour);
}
