#include "trace/format/decoder.h"

#include "trace/format/block_index.h"
#include "trace/format/catalog_codec.h"

#include <string.h>

#define NEVER UINT64_MAX

typedef LiveBlock Shape; // a block that has no slot yet

struct Decoder {
    Cursor columns[EVENTS_COLUMNS];
    Chunk chunk;
    uint64_t position; // within the chunk
    uint64_t next_change_at;
    Change next_change;
    uint64_t time_us;
    uint32_t thread;
    uint32_t threads;

    Serials serials;
    uint32_t *keys;       // by slot, of strings and resources
    uint32_t *free_slots; // a stack
    uint32_t free_count;
    uint32_t slots;
    uint32_t slot_capacity;

    Shape *shapes;
    uint32_t shape_count;
    uint64_t last_shape_site;
    GArray *string_sizes; // uint32_t, by key
    uint32_t resources;

    uint64_t next_touch; // the serial number of the next one in this chunk
    const GArray *late_touches;
    uint32_t late_touches_used;
    uint64_t next_any_touch;
    const Catalog *catalog;
    EventPack *pack; // being filled
    BlockIndex index;
};

Decoder *decoder_new(const Catalog *catalog, const GArray *late_touches) {
    Decoder *decoder = g_new0(Decoder, 1);
    decoder->threads = 1;
    decoder->string_sizes = g_array_new(false, false, sizeof(uint32_t));
    decoder->late_touches = late_touches;
    decoder->catalog = catalog;
    block_index_init(&decoder->index);
    return decoder;
}

void decoder_free(Decoder *decoder) {
    block_index_destroy(&decoder->index);
    g_array_unref(decoder->string_sizes);
    g_free(decoder->keys);
    g_free(decoder->free_slots);
    g_free(decoder->shapes);
    g_free(decoder);
}

size_t decoder_left(const Decoder *decoder) {
    return decoder->chunk.events - decoder->position;
}

static void find_next_change(Decoder *decoder) {
    Cursor *changes = &decoder->columns[EVENTS_CHANGES];
    if (!cursor_more(changes)) {
        decoder->next_change_at = NEVER;
        return;
    }
    uint64_t number = cursor_take(changes);
    decoder->next_change_at = decoder->position + (number >> 1);
    decoder->next_change = (Change)(number & 1);
}

static void apply_change(Decoder *decoder) {
    Cursor *changes = &decoder->columns[EVENTS_CHANGES];
    if (decoder->next_change == CHANGE_THREAD) {
        decoder->thread = cursor_take_below(changes, MIN(decoder->threads + 1, TRACE_MAX_THREADS));
        decoder->threads += decoder->thread == decoder->threads;
    } else {
        uint64_t passed = cursor_take(changes);
        changes->broken |= __builtin_add_overflow(decoder->time_us, passed, &decoder->time_us);
    }
    find_next_change(decoder);
}

static void find_next_touch(Decoder *decoder, uint64_t last) {
    Cursor *touches = &decoder->columns[EVENTS_TOUCHES];
    decoder->next_touch = cursor_more(touches) ? last + cursor_take(touches) : NEVER;
}

// The touched size of the block that takes the next serial number.
static uint64_t take_touch(Decoder *decoder, uint64_t size) {
    uint64_t serial = decoder->serials.next_serial;
    uint64_t bytes = TOUCHED_UNKNOWN;
    while (decoder->next_touch == serial) {
        bytes = cursor_take(&decoder->columns[EVENTS_TOUCHES]);
        find_next_touch(decoder, serial);
    }
    decoder->next_any_touch = decoder->next_touch;
    for (; decoder->late_touches_used < decoder->late_touches->len; decoder->late_touches_used++) {
        Touch late = g_array_index(decoder->late_touches, Touch, decoder->late_touches_used);
        if (late.serial > serial) {
            decoder->next_any_touch = MIN(decoder->next_touch, late.serial);
            break;
        }
        bytes = late.bytes;
    }
    return bytes == TOUCHED_UNKNOWN ? bytes : MIN(bytes, size);
}

void decoder_load(Decoder *decoder, Chunk chunk, const Cursor columns[EVENTS_COLUMNS]) {
    memcpy(decoder->columns, columns, sizeof decoder->columns);
    decoder->chunk = chunk;
    decoder->position = 0;
    if (decoder->shape_count > MAX_KEPT_SHAPES) {
        decoder->shape_count = 0;
    }
    decoder->shapes = g_renew(Shape, decoder->shapes, (size_t)decoder->shape_count + chunk.events);
    find_next_change(decoder);
    find_next_touch(decoder, decoder->serials.next_serial);
    decoder->next_any_touch = decoder->serials.next_serial;
}

static bool define_shape(Decoder *decoder) {
    uint64_t number = cursor_take(&decoder->columns[EVENTS_SHAPE_SITES]);
    uint64_t site = decoder->last_shape_site +=
        unzigzag(cursor_take(&decoder->columns[EVENTS_SHAPE_SITES]));
    uint64_t size = cursor_take(&decoder->columns[EVENTS_SHAPE_SIZES]);
    uint8_t flags = (uint8_t)number;
    EventOp op = (EventOp)(flags & SHAPE_OP_MASK);
    decoder->shapes[decoder->shape_count++] =
        (Shape){.size_and_flags = size << SHAPE_FLAG_BITS | flags, .site = (uint32_t)site};
    return number == flags && site < catalog_site_count(decoder->catalog) &&
           size <= (op == EVENT_STRING ? TRACE_MAX_STRING_SIZE : TRACE_MAX_BLOCK_SIZE) &&
           UINT64_C(1) << (flags >> SHAPE_ALIGN_SHIFT) <= TRACE_MAX_ALIGN &&
           (op != EVENT_REALLOC || flags == op);
}

static bool take_key(Decoder *decoder, Event *event) {
    bool is_string = event->op == EVENT_STRING;
    uint32_t size = (uint32_t)event->size;
    uint32_t known = is_string ? decoder->string_sizes->len : decoder->resources;
    uint32_t number = cursor_take_below(&decoder->columns[EVENTS_KEYS], known + 1);
    event->key = decoder->keys[event->slot] = number != 0 ? number - 1 : known;
    if (number != 0) {
        return !is_string || g_array_index(decoder->string_sizes, uint32_t, event->key) == size;
    }
    if (is_string) {
        g_array_append_val(decoder->string_sizes, size);
    } else {
        decoder->resources++;
    }
    return known < TRACE_MAX_KEYS;
}

// Ends the serial number that the next reference names, and gives its block.
static inline LiveBlock take_reference(Decoder *decoder) {
    uint64_t reference = cursor_take(&decoder->columns[EVENTS_REFERENCES]);
    uint64_t serial = reference_decode(&decoder->serials, reference);
    return block_index_take(&decoder->index, serial, decoder->serials.next_serial);
}

// The whole form of the newest event, to say more in.
static Event *spell_out(Decoder *decoder, PackedEvent *event) {
    EventPack *pack = decoder->pack;
    if ((event->size_and_flags & PACKED_WHOLE) == 0) {
        unpack_event(&pack->whole[pack->whole_count++], *event, decoder->time_us, decoder->thread);
        event->size_and_flags |= PACKED_WHOLE;
    }
    return &pack->whole[pack->whole_count - 1];
}

static inline void give_serial(Decoder *decoder, PackedEvent *event, LiveBlock block) {
    uint64_t serial = decoder->serials.next_serial;
    if (G_UNLIKELY(serial == decoder->next_any_touch)) {
        spell_out(decoder, event)->touched =
            take_touch(decoder, block.size_and_flags >> SHAPE_FLAG_BITS);
    }
    decoder->serials.next_serial = serial + 1;
    block_index_add(&decoder->index, serial, block);
}

static bool add_slot(Decoder *decoder) {
    if (decoder->slots == TRACE_MAX_LIVE_BLOCKS) {
        return false;
    }
    if (decoder->slots == decoder->slot_capacity) {
        decoder->slot_capacity = MAX(1024, 2 * decoder->slot_capacity);
        decoder->keys = g_renew(uint32_t, decoder->keys, decoder->slot_capacity);
        decoder->free_slots = g_renew(uint32_t, decoder->free_slots, decoder->slot_capacity);
    }
    decoder->free_slots[decoder->free_count++] = decoder->slots++;
    return true;
}

static inline bool decode_request(Decoder *decoder, PackedEvent *event, LiveBlock block) {
    if (decoder->free_count == 0 && !add_slot(decoder)) {
        return false;
    }
    EventOp op = (EventOp)(block.size_and_flags & SHAPE_OP_MASK);
    block.slot = decoder->free_slots[--decoder->free_count];
    *event = pack_event(op, block);
    give_serial(decoder, event, block);
    return op == EVENT_ALLOC || take_key(decoder, spell_out(decoder, event));
}

static inline bool decode_realloc(Decoder *decoder, PackedEvent *event, Shape call) {
    LiveBlock block = take_reference(decoder);
    if (block.slot == BLOCK_GONE || (block.size_and_flags & SHAPE_OP_MASK) != EVENT_ALLOC) {
        return false;
    }
    uint64_t old_size = block.size_and_flags >> SHAPE_FLAG_BITS;
    block.size_and_flags = call.size_and_flags - EVENT_REALLOC + EVENT_ALLOC;
    *event = pack_event(EVENT_REALLOC, block);
    Event *whole = spell_out(decoder, event);
    whole->old_size = old_size;
    whole->call_site = call.site;
    give_serial(decoder, event, block);
    return true;
}

static inline bool decode_free(Decoder *decoder, PackedEvent *event) {
    LiveBlock block = take_reference(decoder);
    if (block.slot == BLOCK_GONE) {
        return false;
    }
    *event = pack_event(EVENT_FREE, block);
    if ((block.size_and_flags & SHAPE_OP_MASK) != EVENT_ALLOC) {
        spell_out(decoder, event)->key = decoder->keys[block.slot];
    }
    decoder->free_slots[decoder->free_count++] = block.slot;
    return true;
}

static void decode_mark(Decoder *decoder, PackedEvent *event, bool is_level) {
    *event = pack_event(is_level ? EVENT_LEVEL : EVENT_FRAME, (LiveBlock){0});
    if (is_level) {
        spell_out(decoder, event)->key =
            cursor_take_below(&decoder->columns[EVENTS_KEYS], catalog_name_count(decoder->catalog));
    }
}

static inline bool decode_event(Decoder *decoder, PackedEvent *event) {
    uint64_t token = cursor_take(&decoder->columns[EVENTS_TOKENS]);
    if (token == TOKEN_FREE) {
        return decode_free(decoder, event);
    }
    uint64_t number = token - TOKEN_FIRST_SHAPE;
    if (G_UNLIKELY(number >= decoder->shape_count)) {
        if (token == TOKEN_FRAME || token == TOKEN_LEVEL) {
            decode_mark(decoder, event, token == TOKEN_LEVEL);
            return true;
        }
        number = decoder->shape_count;
        if (token != TOKEN_NEW_SHAPE || !define_shape(decoder)) {
            return false;
        }
    }
    Shape shape = decoder->shapes[number];
    return (shape.size_and_flags & SHAPE_OP_MASK) == EVENT_REALLOC
               ? decode_realloc(decoder, event, shape)
               : decode_request(decoder, event, shape);
}

static bool is_sound(const Decoder *decoder) {
    if (decoder_left(decoder) == 0) {
        return cursors_spent(decoder->columns, EVENTS_COLUMNS) &&
               decoder->time_us == decoder->chunk.time_us;
    }
    bool broken = false;
    for (size_t i = 0; i < EVENTS_COLUMNS; i++) {
        broken |= decoder->columns[i].broken;
    }
    return !broken;
}

bool decoder_run(Decoder *decoder, EventPack *pack, size_t count) {
    uint64_t end = decoder->position + count;
    PackedEvent *event = &pack->events[pack->count];
    pack->count += count;
    decoder->pack = pack;
    for (bool changed = true; decoder->position < end; changed = false) {
        for (; decoder->next_change_at == decoder->position; changed = true) {
            apply_change(decoder);
        }
        uint64_t stop = changed ? decoder->position + 1 : MIN(end, decoder->next_change_at);
        for (const PackedEvent *last = event + (stop - decoder->position); event < last; event++) {
            if (!decode_event(decoder, event)) {
                return false;
            }
        }
        if (changed) {
            spell_out(decoder, event - 1);
        }
        decoder->position = stop;
    }
    return is_sound(decoder);
}
