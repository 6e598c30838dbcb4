// One progress line on standard error, drawn only where that is a terminal.
#pragma once

// `share` runs from 0 to 1. Cheap enough to call for each batch of events.
void progress_show(const char *label, double share);
// Names the step of a long job that the next lines belong to. Off a terminal it prints that, once
// the job has taken some seconds.
void progress_stage(const char *name);
void progress_clear(void);
