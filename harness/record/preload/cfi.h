// Reads from a function's call frame information how to step from its frame to its caller's.
#pragma once

#include <stdint.h>

typedef enum {
    STEP_END,     // the outermost frame, or code without unwind tables, such as a JIT compiler's
    STEP_FROM_SP, // the caller's stack pointer is this frame's stack pointer plus `frame_size`
    STEP_FROM_FP, // or its frame pointer plus `frame_size`
    STEP_COMPLEX, // anything else, such as a signal frame
} StepKind;

// The return address lies just below the caller's stack pointer.
typedef struct {
    int32_t frame_size;
    int16_t saved_fp; // from the caller's stack pointer; 0 if the register is left as it was
    uint8_t kind;
} Step;

// Always STEP_COMPLEX on a processor other than x86-64.
Step cfi_find_step(uintptr_t return_address);
