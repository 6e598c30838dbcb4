// Opens workloads as the --rules and --subsystem options say.
#pragma once

#include "profile/workload.h"

typedef struct {
    char *rules;
    char *subsystem;
} OpeningOptions;

extern OpeningOptions opening;

// Entries for a command's options. Each ends in a comma.
#define RULES_OPTION                                                                               \
    {"rules",                                                                                      \
     'r',                                                                                          \
     0,                                                                                            \
     G_OPTION_ARG_FILENAME,                                                                        \
     &opening.rules,                                                                               \
     "Divide the trace into subsystems by these rules",                                            \
     "FILE"},
#define SUBSYSTEM_OPTION                                                                           \
    {"subsystem",                                                                                  \
     's',                                                                                          \
     0,                                                                                            \
     G_OPTION_ARG_FILENAME,                                                                        \
     &opening.subsystem,                                                                           \
     "Leave out all but this subsystem",                                                           \
     "NAME"},

Workload *opening_open(const char *name, GError **error);

// Checks that each workload exists and is named once, so that a slip in the last name does not show
// only after the others have been measured.
bool opening_check(char **names, GError **error);
