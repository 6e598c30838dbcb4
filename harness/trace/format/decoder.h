// Turns event chunks into events, and checks each against the catalog, the limits and the live
// blocks.
#pragma once

#include "trace/catalog.h"
#include "trace/format/chunk.h"
#include "trace/format/pack.h"

typedef struct Decoder Decoder;

// Starts at the first event. `late_touches` is sorted; it and `catalog` must outlive the decoder.
Decoder *decoder_new(const Catalog *catalog, const GArray *late_touches);
void decoder_free(Decoder *decoder);

// Events of the present chunk that are still to be decoded.
size_t decoder_left(const Decoder *decoder);
void decoder_load(Decoder *decoder, Chunk chunk, const Cursor columns[EVENTS_COLUMNS]);
// Adds `count` events to `pack`, at most those left and those that fit. False if one is invalid.
bool decoder_run(Decoder *decoder, EventPack *pack, size_t count);
