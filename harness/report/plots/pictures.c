#include "report/plots/pictures.h"

#include "report/gnuplot.h"
#include "report/judge.h"
#include "report/provenance.h"
#include "support/error.h"
#include "support/install.h"

typedef struct {
    const Plot *plot;
    const char *topic;
} Listing;

static const Listing plots[] = {
#define PLOT(name, topic) {&name##_plot, topic},
#include "report/plots/plots.def"
#undef PLOT
};

static void picture_free(void *pointer) {
    Picture *picture = pointer;
    g_free(picture->stem);
    g_free(picture->svg);
    g_free(picture);
}

static void add_backends(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    long longest = 0;
    figure_array(figure, "names", matchup->count);
    figure_array(figure, "colours", matchup->count);
    figure_array(figure, "ok", matchup->count);
    figure_array(figure, "idle", matchup->count);
    for (size_t i = 0; i < matchup->count; i++) {
        const Entry *entry = &matchup->entries[i];
        g_autofree char *name = figure_name(entry);
        longest = MAX(longest, g_utf8_strlen(name, -1));
        figure_item(figure, "names", i, "%s", name);
        g_string_append_printf(
            figure->variables, "colours[%zu] = 0x%06X; ok[%zu] = %d; idle[%zu] = %d\n", i + 1,
            entry->colour, i + 1, entry->ok, i + 1,
            matchup->is_plan ? plan_keeps_malloc(entry->row) : judge_idle(entry));
    }
    figure_number(figure, "name_width", (double)(longest * LETTER_WIDTH));
}

static void add_common(Figure *figure, const Plot *plot, const char *stem) {
    g_autofree char *workload = figure_shorten(figure->matchup->title, 70);
    g_autofree char *subtitle =
        g_strdup_printf("%s · %s", workload, provenance_of(figure->matchup)->label);
    g_string_append_printf(figure->variables,
                           "# To draw it again, in this folder: gnuplot %s.gp\n"
                           "reset session\nset encoding utf8\n",
                           stem);
    g_string_append_printf(figure->data, "# %s (as numbered in the script), %s\n",
                           figure->matchup->is_plan ? "subsystem" : "backend", plot->columns);
    figure_text(figure, "stem", stem);
    figure_text(figure, "heading", plot->title);
    figure_text(figure, "subheading", subtitle);
    figure_number(figure, "width", FIGURE_WIDTH);
    add_backends(figure);
}

static bool append_script(GString *out, const char *name, GError **error) {
    g_autofree char *relative = g_strdup_printf("plots/%s.gp", name);
    g_autofree char *path = install_data_path(relative);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error)) {
        return false;
    }
    g_string_append_printf(out, "\n%s", text);
    return true;
}

// Writes the plot's script and data and adds it to `pictures`, unless it has nothing to show.
static bool add_picture(GPtrArray *pictures, const Matchup *matchup, Listing listing,
                        const Folder *folder, GError **error) {
    const Plot *plot = listing.plot;
    g_autofree char *stem = g_strdup_printf("%s-%s", matchup->slug, plot->name);
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GString) data = g_string_new(NULL);
    Figure figure = {matchup, script, data};
    add_common(&figure, plot, stem);
    if (!plot->prepare(&figure)) {
        return true;
    }
    g_autofree char *script_name = g_strconcat(stem, ".gp", NULL);
    g_autofree char *data_name = g_strconcat(stem, ".dat", NULL);
    Picture picture = {matchup, plot, listing.topic, g_steal_pointer(&stem), NULL};
    g_ptr_array_add(pictures, g_memdup2(&picture, sizeof picture));
    return append_script(script, "style", error) &&
           (plot->layout == NULL || append_script(script, plot->layout, error)) &&
           append_script(script, plot->name, error) &&
           folder_write(folder, script_name, script, error) &&
           folder_write(folder, data_name, data, error);
}

// gnuplot does not notice a full disk.
static bool read_svg(Picture *picture, const Folder *folder, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%s.svg", folder_draft(folder), picture->stem);
    return (g_file_get_contents(path, &picture->svg, NULL, NULL) &&
            g_str_has_suffix(g_strchomp(picture->svg), "</svg>")) ||
           error_set(error, "gnuplot did not finish %s.svg; is the disk full?", picture->stem);
}

GPtrArray *pictures_draw(const Findings *report, const Folder *folder, GError **error) {
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(picture_free);
    for (guint i = 0; i < report->plans->len; i++) {
        if (!add_picture(pictures, report->plans->pdata[i], (Listing){&gains_plot, NULL}, folder,
                         error)) {
            return NULL;
        }
    }
    for (guint i = 0; i < report->matchups->len; i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(plots); j++) {
            if (!add_picture(pictures, report->matchups->pdata[i], plots[j], folder, error)) {
                return NULL;
            }
        }
    }
    g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < pictures->len; i++) {
        g_ptr_array_add(scripts, g_strconcat(((Picture *)pictures->pdata[i])->stem, ".gp", NULL));
    }
    bool drawn = gnuplot_run(folder_draft(folder), scripts, error);
    for (guint i = 0; drawn && i < pictures->len; i++) {
        drawn = read_svg(pictures->pdata[i], folder, error);
    }
    return drawn ? g_steal_pointer(&pictures) : NULL;
}
