// The words of the text form, which its reader and writer share. Each list ends with NULL.
#pragma once

#include "trace/event.h"

typedef enum {
    FIELD_OP,
    FIELD_ID,
    FIELD_SIZE, // the last one that a header must name
    FIELD_ALIGN,
    FIELD_ZEROED,
    FIELD_TOUCHED,
    FIELD_THREAD,
    FIELD_TIME,
    FIELD_SUBSYSTEM,
    FIELD_LIFETIME,
    FIELD_SITE,
    FIELD_KEY,
    FIELD_INCOMPLETE,
    FIELD_INFERRED,
    FIELDS,
} Field;

extern const char *const field_words[];    // by Field
extern const char *const op_words[];       // by EventOp
extern const char *const lifetime_words[]; // by Lifetime; then "frame", which means temp
