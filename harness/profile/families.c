#include "profile/families.h"

#include "profile/names.h"

#include <string.h>

// A folder or prefix with this share of the game's functions stands for the whole game, and a
// library with this share is the game itself.
static const double whole_game = 0.7;
static const double game_library = 0.4;
// A folder or namespace with this share of them in inner ones holds subsystems.
static const double many_inside = 0.4;

// Folders and namespaces that hold subsystems rather than being one.
static const char *const containers[] = {
    "src",    "source",      "sources", "include",    "inc",        "code",   "lib",
    "libs",   "engine",      "modules", "runtime",    "deps",       "vendor", "external",
    "extern", "third_party", "usr",     "thirdparty", "3rdparty",   "opt",    "local",
    "build",  "_deps",       "tmp",     "systems",    "subsystems", NULL};

// First words that say what a function does, not whose it is.
static const char *const verbs[] = {"add",   "alloc", "build", "check",  "process",  "create",
                                    "do",    "get",   "init",  "load",   "make",     "new",
                                    "on",    "parse", "read",  "run",    "set",      "setup",
                                    "spawn", "start", "try",   "update", "operator", NULL};

typedef struct {
    Calls *calls;
    GArray *families;
    GHashTable *numbers; // of families
    GHashTable *counts;  // functions, by the kind of test and the start of the text
    GHashTable *inside;  // the same, of those in an inner folder or namespace
    double totals[TEST_DECLARED];
} Finder;

static bool is_among(const char *const *words, const char *text, size_t start, size_t end) {
    for (; *words != NULL; words++) {
        if (strlen(*words) == end - start &&
            g_ascii_strncasecmp(*words, text + start, end - start) == 0) {
            return true;
        }
    }
    return false;
}

static size_t part_end(TestKind kind, const char *text, size_t from) {
    if (kind == TEST_PREFIX) {
        return name_word_end(text, from);
    }
    return from + 1 + strcspn(text + from + 1, "/");
}

static char *count_key(TestKind kind, const char *text, size_t length) {
    return g_strdup_printf("%d%.*s", kind, (int)length, text);
}

static void count_one(GHashTable *counts, TestKind kind, const char *text, size_t length) {
    char *key = count_key(kind, text, length);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, key, GUINT_TO_POINTER(count + 1));
}

// Tells a namespace from a class by its small letter, or by a class inside it.
static bool starts_with_namespace(const char *name) {
    const char *colons = strstr(name, "::");
    return colons != NULL && (g_ascii_islower(name[0]) || strstr(colons + 2, "::") != NULL);
}

static bool goes_deeper(TestKind kind, const char *rest) {
    if (kind == TEST_PREFIX) {
        return g_str_has_prefix(rest, "::") && starts_with_namespace(rest + 2);
    }
    return kind == TEST_PATH && rest[0] == '/' && strchr(rest + 1, '/') != NULL;
}

static void count_starts(Finder *finder, TestKind kind, const char *text) {
    finder->totals[kind] += text[0] != '\0';
    for (size_t end = 0, parts = 0; text[end] != '\0' && parts < 32; parts++) {
        end = part_end(kind, text, end);
        count_one(finder->counts, kind, text, end);
        if (goes_deeper(kind, text + end)) {
            count_one(finder->inside, kind, text, end);
        }
    }
}

static double share_in(const Finder *finder, GHashTable *counts, TestKind kind, const char *text,
                       size_t length) {
    g_autofree char *key = count_key(kind, text, length);
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) / MAX(finder->totals[kind], 1);
}

static double share(const Finder *finder, TestKind kind, const char *text, size_t length) {
    return share_in(finder, finder->counts, kind, text, length);
}

static bool is_too_wide(const Finder *finder, TestKind kind, const char *text, size_t length) {
    return share(finder, kind, text, length) >= whole_game ||
           share_in(finder, finder->inside, kind, text, length) >= many_inside;
}

// Takes over `name` and `pattern`.
static uint32_t family(Finder *finder, char *name, TestKind kind, char *pattern) {
    char *key = count_key(kind, pattern, strlen(pattern));
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(finder->numbers, key));
    if (number == 0) {
        GStringChunk *text = finder->calls->text;
        Family entry = {.name = g_string_chunk_insert(text, name[0] != '\0' ? name : pattern),
                        .test = {kind, false, g_string_chunk_insert(text, pattern)}};
        number = finder->families->len;
        g_array_append_val(finder->families, entry);
    }
    g_hash_table_insert(finder->numbers, key, GUINT_TO_POINTER(number));
    g_free(name);
    g_free(pattern);
    return number;
}

static uint32_t function_family(Finder *finder, const Function *function) {
    return family(finder, g_strdup(function->name), TEST_FUNCTION, pattern_literal(function->name));
}

// The path from `start` to `end` names it; its pattern is the path up to there, and `tail`.
static uint32_t path_family(Finder *finder, const char *path, size_t start, size_t end,
                            const char *tail) {
    g_autofree char *head = g_strndup(path, end);
    g_autofree char *literal = pattern_literal(head);
    return family(finder, g_strdup(head + start), TEST_PATH, g_strconcat(literal, tail, NULL));
}

static uint32_t folder_family(Finder *finder, const char *path) {
    for (size_t start = path[0] == '/', end; path[start] != '\0'; start = end + 1) {
        end = start + strcspn(path + start, "/");
        if (path[end] == '\0') {
            break;
        }
        if (end > start && !is_among(containers, path, start, end) &&
            !is_too_wide(finder, TEST_PATH, path, end)) {
            return path_family(finder, path, start, end, "");
        }
    }
    return 0;
}

// Files such as net_client.c and net_server.c go together.
static uint32_t file_family(Finder *finder, const char *path) {
    if (path[0] == '\0' || share(finder, TEST_PATH, path, strlen(path)) >= whole_game) {
        return 0;
    }
    const char *slash = strrchr(path, '/');
    size_t start = slash != NULL ? (size_t)(slash - path) + 1 : 0;
    size_t end = start + strcspn(path + start, "_.");
    if (path[end] == '_' && share(finder, TEST_FUNCTION, path, end + 1) < whole_game) {
        return path_family(finder, path, start, end, "[_.]*");
    }
    end = start + strcspn(path + start, ".");
    return path_family(finder, path, start, end, path[end] == '.' ? ".*" : "");
}

// The shortest start of the name that does not stand for the whole game. A namespace is taken
// whole, and of a class or a C function only the first word.
static uint32_t prefix_family(Finder *finder, const char *name, bool namespace_only) {
    for (size_t start = 0; name[start] != '\0';) {
        const char *colons = strstr(name + start, "::");
        bool is_namespace = starts_with_namespace(name + start);
        size_t end = is_namespace ? (size_t)(colons - name) : name_word_end(name, start);
        if (namespace_only && !is_namespace) {
            break;
        }
        bool is_container = is_namespace && is_among(containers, name, start, end);
        if (!is_container && !is_too_wide(finder, TEST_PREFIX, name, end)) {
            if (name[end] == '\0' || (colons == NULL && is_among(verbs, name, start, end))) {
                break;
            }
            size_t shown = end - start == 1 && name[end] == '_' ? end + 1 : end;
            return family(finder, g_strndup(name + start, shown - start), TEST_PREFIX,
                          g_strndup(name, is_namespace ? end + 2 : end));
        }
        start = end + strspn(name + end, ":_");
    }
    return 0;
}

static bool is_library(const Finder *finder, const Function *function) {
    const char *module = function->module;
    return strstr(module, ".so") != NULL &&
           (share(finder, TEST_MODULE, module, strlen(module)) < game_library ||
            function->is_wrapper);
}

static uint32_t find_family(Finder *finder, const Function *function) {
    if (is_library(finder, function)) {
        return family(finder, g_strdup(function->module_stem), TEST_MODULE,
                      pattern_literal(function->module_stem));
    }
    if (function->is_wrapper || strcmp(function->name, "_start") == 0) {
        return 0;
    }
    if (strcmp(function->name, "main") == 0) {
        return function_family(finder, function);
    }
    uint32_t number = folder_family(finder, function->path);
    number = number != 0 || !function->named ? number : prefix_family(finder, function->name, true);
    number = number != 0 ? number : file_family(finder, function->path);
    if (number == 0 && !function->named) {
        number = function_family(finder, function);
        g_array_index(finder->families, Family, number).is_address = true;
    }
    number = number != 0 ? number : prefix_family(finder, function->name, false);
    return number != 0 ? number : function_family(finder, function);
}

static void count_game_function(Finder *finder, const Function *function) {
    count_starts(finder, TEST_PATH, function->path);
    count_starts(finder, TEST_PREFIX, function->named ? function->name : "");
    // The share of files with the same prefix is kept under the kind that has no other use here.
    const char *slash = strrchr(function->path, '/');
    const char *bar = strchr(slash != NULL ? slash : function->path, '_');
    g_autofree char *files = bar != NULL
                                 ? g_strndup(function->path, (size_t)(bar - function->path) + 1)
                                 : g_strdup(function->path);
    count_starts(finder, TEST_FUNCTION, files);
}

GArray *families_find(Calls *calls) {
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) inside = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Finder finder = {calls, g_array_new(false, true, sizeof(Family)), numbers, counts, inside, {0}};
    g_array_set_size(finder.families, 1);
    for (guint i = 0; i < calls->functions->len; i++) {
        const Function *function = calls_function(calls, i);
        count_starts(&finder, TEST_MODULE, function->is_wrapper ? "" : function->module);
    }
    for (guint i = 0; i < calls->functions->len; i++) {
        const Function *function = calls_function(calls, i);
        if (!function->is_wrapper && !is_library(&finder, function) &&
            strcmp(function->name, "main") != 0 && strcmp(function->name, "_start") != 0) {
            count_game_function(&finder, function);
        }
    }
    for (guint i = 0; i < calls->functions->len; i++) {
        calls_function(calls, i)->family = find_family(&finder, calls_function(calls, i));
    }
    return finder.families;
}
