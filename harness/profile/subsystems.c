#include "profile/subsystems.h"

void subsystems_assign(Subsystems *subsystems, const Catalog *catalog, const Survey *survey,
                       G_GNUC_UNUSED const Rules *rules) {
    uint32_t site_count = catalog_site_count(catalog);
    subsystems->names = g_ptr_array_new_with_free_func(g_free);
    subsystems->of_site = g_new0(uint32_t, site_count);
    subsystems->lifetimes = g_new0(uint8_t, site_count);
    subsystems->origins = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(subsystems->origins, g_strdup("unknown"));
    subsystems->origin_of_site = g_new0(uint32_t, site_count);
    subsystems->rules_text = g_strdup("");
    g_autofree uint32_t *number_of_name = g_new0(uint32_t, catalog_name_count(catalog));
    for (uint32_t index = 0; index < site_count; index++) {
        if (survey->sites[index].requests == 0) {
            continue;
        }
        Site site = catalog_site(catalog, index);
        if (number_of_name[site.subsystem] == 0) {
            const char *name =
                site.subsystem != 0 ? catalog_name(catalog, site.subsystem) : "other";
            g_ptr_array_add(subsystems->names, g_strdup(name));
            number_of_name[site.subsystem] = subsystems->names->len;
        }
        subsystems->of_site[index] = number_of_name[site.subsystem] - 1;
        subsystems->lifetimes[index] = (uint8_t)site.lifetime;
    }
}

void subsystems_clear(Subsystems *subsystems) {
    g_clear_pointer(&subsystems->names, g_ptr_array_unref);
    g_clear_pointer(&subsystems->origins, g_ptr_array_unref);
    g_clear_pointer(&subsystems->origin_of_site, g_free);
    g_clear_pointer(&subsystems->rules_text, g_free);
    g_clear_pointer(&subsystems->of_site, g_free);
    g_clear_pointer(&subsystems->lifetimes, g_free);
}
