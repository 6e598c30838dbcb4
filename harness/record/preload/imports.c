// Hands the game present.h's wrappers: in the import tables of its modules, and from dlsym.
// dlopen cannot be hooked, so a plugin's table is seen to at the dlsym that follows.
#include "record/preload/allocator.h"
#include "record/preload/present.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_IMPORTS = 32 };

typedef struct {
    void **slot;
    const char *name;
} Import;

// Finds the next module with watched imports. Other calls into the loader must wait until
// dl_iterate_phdr has returned, or they could deadlock with a dlopen.
typedef struct {
    size_t next, index;
    char path[PATH_MAX];
    uintptr_t start, end;
    uintptr_t protected_start, protected_end;
    Import imports[MAX_IMPORTS];
    size_t count;
} Search;

typedef struct {
    uint64_t loads;
    size_t modules;
} Census;

typedef void *(*Lookup)(void *, const char *);

static _Atomic uint64_t loads_seen; // 0 until the program's own modules are done

static Lookup next_dlsym(void) {
    static _Atomic uintptr_t next;
    if (next == 0) {
        next = (uintptr_t)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    }
    return (Lookup)next;
}

static uintptr_t dynamic_value(const ElfW(Dyn) * entry, ElfW(Sxword) tag) {
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) {
        entry++;
    }
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// The loader has added the bias unless the section is read-only.
static const void *dynamic_table(const ElfW(Dyn) * dynamic, ElfW(Sxword) tag, uintptr_t bias) {
    uintptr_t value = dynamic_value(dynamic, tag);
    return (const void *)(value < bias ? value + bias : value);
}

static void search_table(Search *search, const ElfW(Dyn) * dynamic, uintptr_t bias,
                         ElfW(Sxword) table_tag, ElfW(Sxword) size_tag) {
    const ElfW(Rela) *table = dynamic_table(dynamic, table_tag, bias);
    const ElfW(Sym) *symbols = dynamic_table(dynamic, DT_SYMTAB, bias);
    const char *names = dynamic_table(dynamic, DT_STRTAB, bias);
    size_t count = dynamic_value(dynamic, size_tag) / sizeof *table;
    size_t nameless = table_tag == DT_RELA ? dynamic_value(dynamic, DT_RELACOUNT) : 0;
    for (size_t i = nameless; i < count && search->count < MAX_IMPORTS; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        // Relocations in code would not be whole pointers.
        if (symbol->st_shndx == SHN_UNDEF && table[i].r_addend == 0 &&
            present_is_watched(names + symbol->st_name) &&
            bias + table[i].r_offset - search->start < search->end - search->start) {
            search->imports[search->count++] =
                (Import){(void **)(bias + table[i].r_offset), names + symbol->st_name};
        }
    }
}

static int search_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    Search *search = context;
    if (search->index++ < search->next) {
        return 0;
    }
    const ElfW(Dyn) *dynamic = NULL;
    uintptr_t page = (uintptr_t)getpagesize();
    search->start = search->end = search->protected_start = search->protected_end = 0;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC) {
            dynamic = (const void *)start;
        } else if (segment->p_type == PT_GNU_RELRO) {
            search->protected_start = start & -page;
            search->protected_end = (start + segment->p_memsz) & -page;
        } else if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) != 0) {
            search->start = search->start != 0 ? search->start : start;
            search->end = start + segment->p_memsz;
        }
    }
    if (dynamic != NULL) {
        search_table(search, dynamic, module->dlpi_addr, DT_RELA, DT_RELASZ);
        search_table(search, dynamic, module->dlpi_addr, DT_JMPREL, DT_PLTRELSZ);
    }
    snprintf(search->path, sizeof search->path, "%s", search->count > 0 ? module->dlpi_name : "");
    return search->count > 0;
}

// A program that takes a function's address may have a stub for it, which leads back to the slot.
static bool is_stub(const void *function) {
    Dl_info module;
    const ElfW(Sym) *symbol = NULL;
    return dladdr1(function, &module, (void **)&symbol, RTLD_DL_SYMENT) != 0 && symbol != NULL &&
           symbol->st_shndx == SHN_UNDEF;
}

// A slot that is bound lazily still points into its own module.
static void *target_of(Import import, void *plugin) {
    Dl_info own;
    Dl_info held;
    if (dladdr(import.slot, &own) == 0 || dladdr(*import.slot, &held) == 0) {
        return NULL;
    }
    if (held.dli_fbase != own.dli_fbase) {
        return is_stub(*import.slot) ? NULL : *import.slot;
    }
    if (is_stub(*import.slot)) {
        return NULL;
    }
    // By the program's handle: RTLD_DEFAULT would keep the library loaded for good.
    void *target = next_dlsym()(_r_debug.r_map, import.name);
    if (target != NULL && is_stub(target)) {
        target = next_dlsym()(RTLD_NEXT, import.name);
    }
    return target == NULL && plugin != NULL ? next_dlsym()(plugin, import.name) : target;
}

static void redirect(const Search *search, Import import, void *plugin) {
    void *target = target_of(import, plugin);
    void *wrapper = present_wrap(import.name, target);
    size_t page_size = (size_t)getpagesize();
    uintptr_t page = (uintptr_t)import.slot & -page_size;
    bool is_protected = page >= search->protected_start && page < search->protected_end;
    recorder_lock();
    if (wrapper != target &&
        (!is_protected || mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) == 0)) {
        *import.slot = wrapper;
        if (is_protected) {
            mprotect((void *)page, page_size, PROT_READ);
        }
    }
    recorder_unlock();
}

static bool find_module(Search *search, size_t from) {
    search->next = from;
    search->index = search->count = 0;
    return dl_iterate_phdr(search_module, search) != 0;
}

static void redirect_from(size_t first, bool are_plugins) {
    Search search;
    for (size_t from = first; find_module(&search, from); from = search.index) {
        // Waits until it is wholly loaded, and keeps it so. It may have moved meanwhile.
        void *plugin = are_plugins ? dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        struct link_map *map = plugin;
        bool stands = !are_plugins || (plugin != NULL && (uintptr_t)map->l_ld - search.start <
                                                             search.end - search.start);
        for (size_t i = 0; stands && i < search.count; i++) {
            redirect(&search, search.imports[i], plugin);
        }
        if (plugin != NULL) {
            dlclose(plugin);
        }
    }
}

static int count_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    Census *census = context;
    census->loads = module->dlpi_adds;
    census->modules++;
    return census->loads == loads_seen;
}

// New modules are at the end of the loader's list.
static void redirect_new_modules(void) {
    if (this_thread.busy) {
        return;
    }
    Census census = {0};
    dl_iterate_phdr(count_module, &census);
    uint64_t seen = loads_seen;
    if (census.loads <= seen || !atomic_compare_exchange_strong(&loads_seen, &seen, census.loads)) {
        return;
    }
    // Frees the game's last dlerror message in sight of the recorder, as its own dlsym would.
    next_dlsym()(_r_debug.r_map, "dlsym");
    this_thread.busy = true;
    if (recorder_connect()) {
        Detour detour = detour_begin();
        uint64_t fresh = census.loads - seen;
        redirect_from(fresh < census.modules ? census.modules - fresh : 0, seen != 0);
        while (dlerror() != NULL) { // the second call frees the message
        }
        detour_end(detour);
    }
    this_thread.busy = false;
}

__attribute__((constructor)) static void start(void) {
    redirect_new_modules();
}

// NULL where the answer is libc's to give.
static __attribute__((noinline)) void *find_wrapped(void *handle, const char *name) {
    if (handle == RTLD_NEXT) {
        return NULL;
    }
    if (loads_seen != 0) {
        redirect_new_modules();
    }
    if (!present_is_watched(name)) {
        return NULL;
    }
    void *function = next_dlsym()(handle != RTLD_DEFAULT ? handle : _r_debug.r_map, name);
    return present_wrap(name, function);
}

// libc looks at who called it, so this must end in a jump.
EXPORT void *dlsym(void *restrict handle, const char *restrict name) {
    void *wrapped = find_wrapped(handle, name);
    if (wrapped != NULL) {
        return wrapped;
    }
    return next_dlsym()(handle, name);
}
