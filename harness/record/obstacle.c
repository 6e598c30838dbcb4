#include "record/obstacle.h"

#include "record/protocol.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

// The dynamic loader, run by hand, has no interpreter either, but it is a named library.
static bool is_named_library(Elf *elf, const GElf_Phdr *dynamic) {
    Elf_Data *data =
        elf_getdata_rawchunk(elf, (int64_t)dynamic->p_offset, dynamic->p_filesz, ELF_T_DYN);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) != NULL; i++) {
        if (entry.d_tag == DT_SONAME) {
            return true;
        }
    }
    return false;
}

static const char *format_obstacle(Elf *elf) {
    if (elf_kind(elf) != ELF_K_ELF) {
        return NULL;
    }
    if (gelf_getclass(elf) == ELFCLASS32) {
        return "it is a 32-bit program; record a 64-bit build";
    }
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment) != NULL; i++) {
        if (segment.p_type == PT_INTERP ||
            (segment.p_type == PT_DYNAMIC && is_named_library(elf, &segment))) {
            return NULL;
        }
    }
    return "it is statically linked, so LD_PRELOAD cannot reach its malloc; link it dynamically, "
           "or if it is a launcher, record the program that it starts";
}

static const char *file_obstacle(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return NULL;
    }
    if (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
        ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
        (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0)) {
        return "it is setuid or setgid or has capabilities, so the loader ignores LD_PRELOAD; "
               "record a plain copy of it, made with cp";
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    const char *cause = format_obstacle(elf);
    elf_end(elf);
    close(descriptor);
    return cause;
}

char *obstacle_find(const char *program, unsigned flags) {
    g_autofree char *path = g_find_program_in_path(program);
    if (path == NULL) {
        return NULL;
    }
    const char *cause = file_obstacle(path);
    if (cause == NULL && (flags & EXEC_DROPS_PRELOAD) != 0) {
        cause = "its launcher drops LD_PRELOAD; make the launcher keep that variable, or put "
                "'heapduel record' inside it, in front of the game";
    }
    return cause != NULL ? g_strdup_printf("cannot record %s: %s", program, cause) : NULL;
}

char *obstacle_own_malloc(const char *program, const char *owner) {
    return g_strdup_printf("cannot record %s: the malloc in %s comes before the recorder's; link "
                           "the allocator as a shared library, or put it last in LD_PRELOAD",
                           program, owner);
}

char *obstacle_no_shared_memory(int pid) {
    return g_strdup_printf("cannot record process %d: it cannot share memory with heapduel; run "
                           "'heapduel record' as the same user and inside the same sandbox",
                           pid);
}

char *obstacle_never_connected(const char *program) {
    return g_strdup_printf("cannot record %s: it never loaded the recorder; if it runs in a "
                           "sandbox or as another user, put 'heapduel record' in there too, "
                           "directly in front of the game",
                           program);
}
