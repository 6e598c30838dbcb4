// The machine that results were measured on.
#pragma once

#include <jansson.h>
#include <stdint.h>

// Processor, cores, memory, system, kernel and huge-page mode. It names no host or user.
json_t *machine_json(void);

// The most that one worker may hold without putting the machine at risk.
uint64_t machine_usable_memory(void);
