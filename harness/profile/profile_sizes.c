#include "profile/profile_sizes.h"

enum { MOST_OTHER_SIZES = 4096, REQUESTS_WORTH_A_TABLE = 256 };

static unsigned octave_of(uint64_t size) {
    return size <= 1 ? 0 : g_bit_storage(size - 1);
}

void size_counter_add_slowly(SizeCounter *counter, uint64_t size) {
    if (counter->other == NULL) {
        counter->other = g_hash_table_new(NULL, NULL);
    }
    if (++counter->requests == REQUESTS_WORTH_A_TABLE) {
        counter->small = g_new0(uint64_t, SMALL_SIZES);
    }
    counter->octaves[octave_of(size)]++;
    gsize count = GPOINTER_TO_SIZE(g_hash_table_lookup(counter->other, GSIZE_TO_POINTER(size)));
    if (count > 0 || g_hash_table_size(counter->other) < MOST_OTHER_SIZES) {
        g_hash_table_insert(counter->other, GSIZE_TO_POINTER(size), GSIZE_TO_POINTER(count + 1));
    }
}

static void offer(SizeCount common[COMMON_SIZES], SizeCount entry) {
    for (int i = 0; i < COMMON_SIZES && entry.count > 0; i++) {
        if (entry.count > common[i].count ||
            (entry.count == common[i].count && entry.size < common[i].size)) {
            SizeCount displaced = common[i];
            common[i] = entry;
            entry = displaced;
        }
    }
}

void size_counter_finish(SizeCounter *counter, SubsystemProfile *profile) {
    if (counter->other == NULL) {
        return;
    }
    memcpy(profile->octaves, counter->octaves, sizeof profile->octaves);
    for (uint64_t size = 0; counter->small != NULL && size < SMALL_SIZES; size++) {
        void *early = g_hash_table_lookup(counter->other, GSIZE_TO_POINTER(size));
        g_hash_table_remove(counter->other, GSIZE_TO_POINTER(size));
        profile->octaves[octave_of(size)] += counter->small[size];
        offer(profile->common_sizes,
              (SizeCount){size, counter->small[size] + GPOINTER_TO_SIZE(early)});
    }
    GHashTableIter each;
    void *size;
    void *count;
    g_hash_table_iter_init(&each, counter->other);
    while (g_hash_table_iter_next(&each, &size, &count)) {
        offer(profile->common_sizes, (SizeCount){GPOINTER_TO_SIZE(size), GPOINTER_TO_SIZE(count)});
    }
    g_hash_table_unref(counter->other);
    g_free(counter->small);
}
