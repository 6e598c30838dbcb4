// A family is code that a developer sees as one: a library, folder, namespace, file or prefix.
#pragma once

#include "profile/calls.h"

typedef struct {
    const char *name;
    Test test;       // tells its functions
    bool is_address; // one return address in stripped code
} Family;

// Sets each function's family, and returns an array of Family whose entry 0 means none.
GArray *families_find(Calls *calls);
