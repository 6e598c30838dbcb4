#include "measure/library.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

static bool section_defines(Elf *elf, Elf_Scn *section, const char *name) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == NULL || header.sh_type != SHT_DYNSYM) {
        return false;
    }
    Elf_Data *symbols = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol) != NULL; i++) {
        const char *found = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (symbol.st_shndx != SHN_UNDEF && found != NULL && strcmp(found, name) == 0) {
            return true;
        }
    }
    return false;
}

bool library_defines(const char *path, const char *symbol) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    bool defined = false;
    for (Elf_Scn *section = NULL; !defined && (section = elf_nextscn(elf, section)) != NULL;) {
        defined = section_defines(elf, section, symbol);
    }
    elf_end(elf);
    close(descriptor);
    return defined;
}
