#include "report/write.h"

#include "report/export.h"
#include "report/page/page.h"
#include "support/error.h"
#include "support/interrupt.h"

bool report_write(const Findings *report, const char *path, GError **error) {
    g_autoptr(Folder) folder = folder_open(path, error);
    g_autoptr(GPtrArray) pictures = folder != NULL ? pictures_draw(report, folder, error) : NULL;
    if (interrupted()) {
        g_clear_error(error);
        return error_set(error, "interrupted");
    }
    return pictures != NULL && page_write(report, pictures, folder, error) &&
           export_markdown(report, folder, error) && export_csv(report, folder, error) &&
           folder_commit(folder, error);
}
