#include "trace/format/pack.h"

#include <glib.h>

// In events. The pack may lie in another core's cache.
enum { LOOK_AHEAD = 128 };

size_t pack_take(EventPack *pack, Event *events, size_t capacity) {
    size_t count = MIN(capacity, pack->count - pack->taken);
    const PackedEvent *packed = &pack->events[pack->taken];
    uint64_t time_us = pack->time_us;
    uint32_t thread = pack->thread;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch((const char *)&packed[i] + LOOK_AHEAD * sizeof(PackedEvent));
        if (G_UNLIKELY((packed[i].size_and_flags & PACKED_WHOLE) != 0)) {
            const Event *whole = &pack->whole[pack->whole_taken++];
            time_us = whole->time_us;
            thread = whole->thread;
            events[i] = *whole;
        } else {
            unpack_event(&events[i], packed[i], time_us, thread);
        }
    }
    pack->taken += count;
    pack->time_us = time_us;
    pack->thread = thread;
    return count;
}
