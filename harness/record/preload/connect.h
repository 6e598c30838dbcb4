#pragma once

#include "record/protocol.h"

// Makes this process's channel and hands it to the collector. NULL if none takes it.
Channel *connect_to_collector(void);
