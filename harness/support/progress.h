// One progress line on standard error, drawn only where that is a terminal.
#pragma once

// `share` runs from 0 to 1. Cheap enough to call for each batch of events.
void progress_show(const char *label, double share);
void progress_clear(void);
