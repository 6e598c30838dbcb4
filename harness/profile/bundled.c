#include "profile/bundled.h"

#include "support/install.h"

static void bundled_free(void *item) {
    Bundled *bundled = item;
    g_free(bundled->name);
    g_free(bundled->path);
    g_free(bundled->kind);
    g_free(bundled->about);
    g_free(bundled);
}

GPtrArray *bundled_list(GError **error) {
    g_autofree char *folder = install_data_path("workloads");
    g_autofree char *index_path = g_build_filename(folder, "index.ini", NULL);
    g_autoptr(GKeyFile) index = g_key_file_new();
    if (!g_key_file_load_from_file(index, index_path, G_KEY_FILE_NONE, error)) {
        g_prefix_error(error, "cannot read %s: ", index_path);
        return NULL;
    }
    GPtrArray *list = g_ptr_array_new_with_free_func(bundled_free);
    g_auto(GStrv) names = g_key_file_get_groups(index, NULL);
    for (char **name = names; *name != NULL; name++) {
        Bundled *bundled = g_new(Bundled, 1);
        *bundled = (Bundled){
            .name = g_strdup(*name),
            .path = g_strdup_printf("%s/%s.hdt", folder, *name),
            .kind = g_key_file_get_string(index, *name, "kind", NULL),
            .about = g_key_file_get_string(index, *name, "about", NULL),
            .by_default = g_key_file_get_boolean(index, *name, "default", NULL),
        };
        g_ptr_array_add(list, bundled);
    }
    return list;
}
