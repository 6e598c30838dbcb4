// late_read STRATEGY reads a block that the strategy has taken back; a memory checker must object.
// With any other word it reads only live blocks.
#include <heapduel/lru.h>
#include <heapduel/strings.h>
#include <heapduel/zone.h>

static const char *victim;
static volatile char sink;

static void read_if(const char *strategy, const char *block) {
    if (strcmp(strategy, victim) == 0) {
        sink = *block;
    }
}

static char *used(char *block) {
    *block = 1;
    sink = *block;
    return block;
}

int main(int argc, char **argv) {
    victim = argc > 1 ? argv[1] : "";
    hd_zone zone;
    hd_zone_init(&zone, &(hd_zone_config){.size = 4096});
    char *level = used(hd_zone_alloc_level(&zone, 32, 0));
    char *temp = used(hd_zone_alloc_temp(&zone, 32, 0));
    hd_zone_change_level(&zone);
    read_if("level", level);
    read_if("temp", temp);
    hd_zone_destroy(&zone);

    hd_roheap heap;
    hd_roheap_init(&heap, NULL);
    char *block = used(hd_roheap_alloc(&heap, 32, 0));
    char *large = used(hd_roheap_alloc(&heap, HD_ROHEAP_PAGE_SIZE + 1, 0));
    hd_roheap_reset(&heap);
    read_if("roheap", block);
    read_if("spare", large);
    hd_roheap_free_all(&heap);

    hd_pool pool;
    hd_pool_init(&pool, &(hd_pool_config){.block_size = 32});
    block = used(hd_pool_take(&pool));
    hd_pool_return(&pool, block);
    read_if("pool", block);
    hd_pool_destroy(&pool);

    hd_strings table;
    hd_strings_init(&table, NULL);
    const char *string = hd_strings_intern_cstr(&table, "Iron Sword");
    hd_strings_release(&table, string);
    read_if("strings", string);
    hd_strings_destroy(&table);

    hd_lru cache;
    hd_lru_init(&cache, &(hd_lru_config){.budget = 1});
    hd_lru_item *item = hd_lru_acquire(&cache, "town", 4, 1, NULL, NULL);
    hd_lru_release(&cache, item);
    hd_lru_clear(&cache);
    read_if("lru", (const char *)item);
    hd_lru_destroy(&cache);
    return 0;
}
