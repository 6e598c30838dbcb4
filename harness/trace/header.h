// What a trace says about itself.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    ORIGIN_RECORDED, // by `record`
    ORIGIN_IMPORTED, // from the text form or another tool
    ORIGIN_TABLE,    // from sheets
} TraceOrigin;

typedef struct {
    TraceOrigin origin;
    const char *program;    // the program's or source file's name, without its folder
    uint64_t run_time_us;   // 0 where the trace has no clock
    const char *incomplete; // why the trace ends early, or NULL if it is complete
    bool strings_inferred;  // some strings are blocks seen to hold text: savings are upper bounds
} TraceHeader;
