// Listens to heapduel/annotate.h.
#include "record/preload/allocator.h"

#include <heapduel/annotate_holdings.h>

unsigned long __getauxval(unsigned long key);
EXPORT unsigned long getauxval(unsigned long key);

// Scopes and work that began before the recording still hold in it.
static bool enter(hd_note note) {
    return recorder_enter() || (note >= HD_NOTE_SCOPE && recorder_enter_early());
}

static void take_note(hd_note note, const void *owner, const void *block, const void *data,
                      size_t size, size_t extra) {
    if (!enter(note)) {
        return;
    }
    uint64_t sample = sample_begin();
    if (note <= HD_NOTE_RENAME) {
        bool has_identity = note == HD_NOTE_STRING || note == HD_NOTE_RESOURCE;
        RequestPayload request = {
            .owner = (uintptr_t)owner,
            .size = size,
            .detail = has_identity ? hd_note_identity(note, data, size) : (uintptr_t)data | extra,
        };
        uint32_t stack = note <= HD_NOTE_REALLOC ? stack_identify(HOOK_FRAME()) : 0;
        ring_send(RECORD_NOTE, note, (uintptr_t)block, stack, &request, sizeof request);
    } else {
        ring_send(RECORD_NOTE, note, extra, 0, data, data != NULL ? strnlen(data, MAX_PATH) : 0);
    }
    sample_end(sample);
    recorder_leave();
}

unsigned long getauxval(unsigned long key) {
    return key == HD_NOTES_KEY ? (uintptr_t)take_note : __getauxval(key);
}
