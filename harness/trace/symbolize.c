#include "trace/symbolize.h"

#include "trace/debug_info.h"
#include "trace/spans.h"

#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// From the C++ runtime, whose header is not C.
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

typedef struct {
    Span span;
    const char *name;
} Function;

struct SymbolFile {
    Dwfl *session;
    Dwfl_Module *module;
    GArray *functions; // NULL until the file is read
    DebugInfo *debug_info;
    Dwarf_Addr debug_bias;
    GRegex *home;
    GHashTable *sources; // libdw's path to the one that is stored
};

struct Symbolizer {
    GHashTable *files; // by the file's identity, which a rebuilt plugin does not keep
    GRegex *home;
};

static void close_file(void *data) {
    SymbolFile *file = data;
    g_clear_pointer(&file->debug_info, debug_info_free);
    g_clear_pointer(&file->functions, g_array_unref);
    g_hash_table_unref(file->sources);
    dwfl_end(file->session);
    g_free(file);
}

// Matches a path up to the end of anybody's home folder, or of a folder named after this user.
static GRegex *home_pattern(void) {
    g_autofree char *folder = g_canonicalize_filename(g_get_home_dir(), "/");
    g_autofree char *home = g_regex_escape_string(folder, -1);
    g_autofree char *user = g_regex_escape_string(g_get_user_name(), -1);
    g_autofree char *pattern = g_strdup_printf(
        "^(%s|(/[^/]+){0,2}?/(home|Users|media)/[^/]+|/root|(/[^/]+){0,2}?/%s)/", home, user);
    return g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
}

Symbolizer *symbolizer_new(void) {
    g_unsetenv("DEBUGINFOD_URLS");
    Symbolizer *symbolizer = g_new(Symbolizer, 1);
    symbolizer->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_file);
    symbolizer->home = home_pattern();
    return symbolizer;
}

void symbolizer_free(Symbolizer *symbolizer) {
    g_hash_table_unref(symbolizer->files);
    g_regex_unref(symbolizer->home);
    g_free(symbolizer);
}

SymbolFile *symbolizer_open(Symbolizer *symbolizer, const char *path) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return NULL;
    }
    g_autofree char *identity =
        g_strdup_printf("%ju %ju %jd %ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    SymbolFile *file = g_hash_table_lookup(symbolizer->files, identity);
    if (file == NULL) {
        file = g_new0(SymbolFile, 1);
        file->home = symbolizer->home;
        file->sources = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        file->session = dwfl_begin(&callbacks);
        file->module = dwfl_report_elf(file->session, path, path, -1, 0, true);
        dwfl_report_end(file->session, NULL, NULL);
        g_hash_table_insert(symbolizer->files, g_steal_pointer(&identity), file);
    }
    return file->module != NULL ? file : NULL;
}

// Of several names for one function, the plainest comes last, where span_find looks.
static int compare_functions(const void *left, const void *right) {
    int order = span_compare(left, right);
    return order != 0 ? order
                      : (int)strspn(((const Function *)right)->name, "_") -
                            (int)strspn(((const Function *)left)->name, "_");
}

static void read_file(SymbolFile *file) {
    file->functions = g_array_new(false, false, sizeof(Function));
    for (int i = 0, count = dwfl_module_getsymtab(file->module); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start = 0;
        const char *name =
            dwfl_module_getsym_info(file->module, i, &symbol, &start, NULL, NULL, NULL);
        if (name != NULL && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0 &&
            symbol.st_shndx != SHN_UNDEF) {
            Function function = {{start, start + symbol.st_size}, name};
            g_array_append_val(file->functions, function);
        }
    }
    g_array_sort(file->functions, compare_functions);
    Dwarf *dwarf = dwfl_module_getdwarf(file->module, &file->debug_bias);
    file->debug_info = dwarf != NULL ? debug_info_new(dwarf) : NULL;
}

// Drops a symbol's version, and the suffix of a compiler's copy, such as ".cold".
static uint32_t add_symbol_name(Catalog *catalog, const char *symbol) {
    g_autofree char *bare = g_strndup(symbol, strcspn(symbol, ".@"));
    char *demangled = g_str_has_prefix(bare, "_Z") ? __cxa_demangle(bare, NULL, NULL, NULL) : NULL;
    uint32_t name = catalog_add_name(catalog, demangled != NULL ? demangled : bare);
    free(demangled);
    return name;
}

// `symbol` is the function's name in the symbol table, if it has one.
static uint32_t add_function(Catalog *catalog, const SourceFrame *frame, const char *symbol) {
    if (frame->linkage_name != NULL && g_str_has_prefix(frame->linkage_name, "_Z")) {
        return add_symbol_name(catalog, frame->linkage_name);
    }
    if (symbol != NULL && (frame->name == NULL || g_str_has_prefix(symbol, "_Z"))) {
        return add_symbol_name(catalog, symbol);
    }
    if (frame->name == NULL) {
        return 0;
    }
    g_autofree char *name =
        g_strconcat(frame->scope != NULL ? frame->scope : "", frame->name, NULL);
    // clang names a lambda among template arguments by its source path.
    char *lambda = strstr(name, " at /");
    if (lambda != NULL) {
        g_strlcpy(lambda, ")>", sizeof ")>");
    }
    return catalog_add_name(catalog, name);
}

static const char *source_path(SymbolFile *file, const SourceFrame *frame) {
    char *path = g_hash_table_lookup(file->sources, frame->file);
    if (path == NULL && frame->file != NULL) {
        bool rooted = frame->folder != NULL && g_path_is_absolute(frame->folder);
        g_autofree char *whole = g_canonicalize_filename(frame->file, rooted ? frame->folder : "/");
        path = g_regex_replace_literal(file->home, whole, -1, 0, "", 0, NULL);
        if (!rooted && !g_path_is_absolute(frame->file) && path[0] == '/') {
            memmove(path, path + 1, strlen(path));
        }
        g_hash_table_insert(file->sources, (char *)frame->file, path);
    }
    return path;
}

void symbolize_location(SymbolFile *file, Catalog *catalog, uint32_t location) {
    if (file == NULL) {
        return;
    }
    if (file->functions == NULL) {
        read_file(file);
    }
    uint64_t call = catalog_location(catalog, location).offset - 1;
    const Function *function = span_find(file->functions, call);
    g_autoptr(GArray) frames = g_array_new(false, true, sizeof(SourceFrame));
    if (file->debug_info != NULL) {
        debug_info_find(file->debug_info, call - file->debug_bias, frames);
    }
    if (frames->len == 0 && function == NULL) {
        return;
    }
    g_array_set_size(frames, MAX(frames->len, 1));
    // Of a very deep inlining, the outermost functions say most about who allocates.
    uint32_t first = frames->len - MIN(frames->len, CATALOG_MAX_DEPTH);
    Symbol symbols[CATALOG_MAX_DEPTH];
    for (uint32_t i = first; i < frames->len; i++) {
        const SourceFrame *frame = &g_array_index(frames, SourceFrame, i);
        bool in_table = function != NULL && i + 1 == frames->len;
        symbols[i - first] = (Symbol){
            .function = add_function(catalog, frame, in_table ? function->name : NULL),
            .file = catalog_add_name(catalog, source_path(file, frame)),
            .line = (uint32_t)frame->line,
        };
    }
    catalog_set_symbols(catalog, location, symbols, frames->len - first);
}
