#include "report/palette.h"

// Paul Tol's "muted" scheme, then Okabe and Ito's: each is made for colour-blind readers. Plots
// also name every backend beside its marks, so colours may repeat once these run out.
static const struct {
    const char *owner;
    uint32_t colour;
} palette[] = {
    {"glibc", 0x332288},  {"jemalloc", 0x44AA99}, {"mimalloc", 0xCC6677}, {"tcmalloc", 0x999933},
    {"roheap", 0x882255}, {"pool", 0x117733},     {"zone", 0x88CCEE},     {"strings", 0xDDCC77},
    {"lru", 0xAA4499},    {NULL, 0xE69F00},       {NULL, 0x0072B2},       {NULL, 0xD55E00},
    {NULL, 0x000000},     {NULL, 0x56B4E9},       {NULL, 0x009E73},       {NULL, 0xCC79A7},
};

uint32_t palette_of_strategy(const json_t *subsystem) {
    size_t i = 0;
    while (palette[i].owner != NULL &&
           g_ascii_strcasecmp(palette[i].owner, plan_strategy_measured(subsystem)) != 0) {
        i++;
    }
    return palette[i].colour;
}

void palette_assign(Findings *report) {
    g_autoptr(GHashTable) colours = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; palette[i].owner != NULL; i++) {
        g_hash_table_insert(colours, (char *)palette[i].owner, (void *)&palette[i].colour);
    }
    for (guint i = 0; i < report->matchups->len; i++) {
        const Matchup *matchup = report->matchups->pdata[i];
        for (Entry *entry = matchup->entries; entry < matchup->entries + matchup->count; entry++) {
            const uint32_t *colour = g_hash_table_lookup(colours, entry->name);
            if (colour == NULL) {
                colour = &palette[g_hash_table_size(colours) % G_N_ELEMENTS(palette)].colour;
                g_hash_table_insert(colours, (char *)entry->name, (void *)colour);
            }
            entry->colour = *colour;
        }
    }
}
