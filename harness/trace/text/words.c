#include "trace/text/words.h"

#include <stddef.h>

const char *const field_words[] = {
    "op",        "id",       "size", "align", "zeroed",     "touched",          "thread", "time_us",
    "subsystem", "lifetime", "site", "key",   "incomplete", "strings_inferred", NULL};
const char *const op_words[] = {"alloc", "string", "resource", "realloc",
                                "free",  "frame",  "level",    NULL};
const char *const lifetime_words[] = {"none", "global", "level", "temp", "frame", NULL};
