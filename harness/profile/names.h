// The parts of function and module names.
#pragma once

#include <stddef.h>

// "void ns::List<int>::add(int) const" gives "ns::List::add". A lambda counts as the function
// around it, and anonymous namespaces are left out.
char *name_bare(const char *demangled);

// The end of the word that starts at or after `from`. "::", other punctuation and a capital behind
// a small letter part words: "ui::TextBox_new" has four.
size_t name_word_end(const char *name, size_t from);

// "libSDL2-2.0.so.0" gives "libSDL2".
char *name_module_stem(const char *module);
