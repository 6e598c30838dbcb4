#include "record/marks.h"

static bool counts(MarkCount *count, MarkSource source) {
    if (source < count->source) {
        return false;
    }
    if (source > count->source) {
        count->source = source;
        count->superseded = count->written;
    }
    count->written++;
    return true;
}

void marks_add_frame(Marks *marks, MarkSource source, uint64_t time_us) {
    if (counts(&marks->frames, source)) {
        sequence_add(marks->sequence, &(TraceEntry){.op = EVENT_FRAME, .time_us = time_us});
    }
}

void marks_add_level(Marks *marks, MarkSource source, const char *name, uint64_t time_us) {
    if (counts(&marks->levels, source)) {
        uint32_t key = catalog_add_name(trace_writer_catalog(marks->sequence->writer), name);
        sequence_add(marks->sequence,
                     &(TraceEntry){.op = EVENT_LEVEL, .key = key, .time_us = time_us});
    }
}
