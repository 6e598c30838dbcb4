// A report's files are made in a draft folder inside its own, and moved out only when all are made.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Folder Folder;

// Creates the folder and its parents where they are missing.
Folder *folder_open(const char *path, GError **error);
const char *folder_draft(const Folder *folder);
bool folder_write(const Folder *folder, const char *name, const GString *text, GError **error);
// Replaces files of the same names, and leaves all others alone.
bool folder_commit(const Folder *folder, GError **error);
// Removes the draft, and the folders that were created if they stayed empty.
void folder_close(Folder *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_close)
