#include "report/folder.h"

#include "support/error.h"
#include "support/output.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct Folder {
    char *path;
    char *draft;
    GPtrArray *created; // the deepest first
};

Folder *folder_open(const char *path, GError **error) {
    g_autoptr(Folder) folder = g_new0(Folder, 1);
    folder->path = g_strdup(path);
    folder->created = g_ptr_array_new_with_free_func(g_free);
    char *ancestor = g_canonicalize_filename(path, NULL);
    for (; access(ancestor, F_OK) != 0; ancestor = g_path_get_dirname(ancestor)) {
        g_ptr_array_add(folder->created, ancestor);
    }
    g_free(ancestor);
    g_autofree char *draft = g_build_filename(path, ".heapduel-XXXXXX", NULL);
    if (g_mkdir_with_parents(path, 0777) != 0 || g_mkdtemp(draft) == NULL) {
        error_errno(error, "cannot write into the folder %s", path);
        return NULL;
    }
    folder->draft = g_steal_pointer(&draft);
    return g_steal_pointer(&folder);
}

const char *folder_draft(const Folder *folder) {
    return folder->draft;
}

bool folder_write(const Folder *folder, const char *name, const GString *text, GError **error) {
    g_autofree char *path = g_build_filename(folder->draft, name, NULL);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool written = file >= 0 && write_fully(file, text->str, text->len);
    return (file >= 0 && close(file) == 0 && written) ||
           error_errno(error, "cannot write %s/%s", folder->path, name);
}

static GStrv drafted_names(const Folder *folder) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GDir) draft = folder->draft != NULL ? g_dir_open(folder->draft, 0, NULL) : NULL;
    for (const char *name; draft != NULL && (name = g_dir_read_name(draft)) != NULL;) {
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

bool folder_commit(const Folder *folder, GError **error) {
    g_auto(GStrv) names = drafted_names(folder);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *target = g_build_filename(folder->path, *name, NULL);
        if (g_file_test(target, G_FILE_TEST_IS_DIR)) {
            return error_set(error, "cannot write %s: it is a folder", target);
        }
    }
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *draft = g_build_filename(folder->draft, *name, NULL);
        g_autofree char *target = g_build_filename(folder->path, *name, NULL);
        struct stat earlier;
        if (stat(target, &earlier) == 0) {
            chmod(draft, earlier.st_mode & 0777); // a private report stays private
        }
        if (rename(draft, target) != 0) {
            return error_errno(error, "cannot write %s", target);
        }
    }
    return true;
}

void folder_close(Folder *folder) {
    g_auto(GStrv) names = drafted_names(folder);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *draft = g_build_filename(folder->draft, *name, NULL);
        unlink(draft);
    }
    if (folder->draft != NULL) {
        rmdir(folder->draft);
    }
    for (guint i = 0; i < folder->created->len; i++) {
        rmdir(folder->created->pdata[i]);
    }
    g_ptr_array_unref(folder->created);
    g_free(folder->draft);
    g_free(folder->path);
    g_free(folder);
}
