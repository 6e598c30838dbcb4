#include "support/install.h"

#include <glib.h>

// An install has bin/ beside lib/ and share/; a build tree has the program itself beside them.
static char *locate(const char *tree, const char *name) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program != NULL ? program : ".");
    g_autofree char *in_build = g_build_filename(folder, "lib", "heapduel", NULL);
    const char *root = g_file_test(in_build, G_FILE_TEST_IS_DIR) ? "." : "..";
    g_autofree char *relative = g_build_filename(root, tree, "heapduel", name, NULL);
    return g_canonicalize_filename(relative, folder);
}

char *install_helper_path(const char *name) {
    return locate("lib", name);
}

char *install_data_path(const char *name) {
    return locate("share", name);
}
