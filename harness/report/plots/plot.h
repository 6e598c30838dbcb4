// A plot is a file here, a line in plots.def and a script in plots/. Its `prepare` function fills a
// Figure: gnuplot variables, which head the script, and numbers, which become its data file.
#pragma once

#include "report/tables.h"

// In pixels.
enum { FIGURE_WIDTH = 960, LETTER_WIDTH = 7 };

typedef struct {
    const Matchup *matchup;
    GString *variables;
    GString *data;
} Figure;

typedef struct {
    const char *name; // plots/NAME.gp
    const char *title;
    const char *caption;
    const char *layout;  // a script that several plots start from, or NULL
    const char *columns; // of the data file
    // False if the matchup has nothing to show.
    bool (*prepare)(Figure *figure);
} Plot;

#define PLOT(name, topic) extern const Plot name##_plot;
#include "report/plots/plots.def"
#undef PLOT
extern const Plot gains_plot; // the only one of a plan

void figure_number(Figure *figure, const char *name, double value);
void figure_text(Figure *figure, const char *name, const char *text);
void figure_array(Figure *figure, const char *name, size_t count);
// `index` counts from 0, and becomes gnuplot's, from 1.
void figure_item(Figure *figure, const char *array, size_t index, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void figure_element(Figure *figure, const char *array, size_t index, double value);
// An array with each entry's value at `path` as text, or else its status.
void figure_notes(Figure *figure, const char *array, const char *path, Unit unit);

// Adds a line of data: the number of the entry at `index`, then the values.
#define FIGURE_ROW(figure, index, ...)                                                             \
    figure_row(figure, index, (const double[]){__VA_ARGS__},                                       \
               sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
void figure_row(Figure *figure, size_t index, const double *values, size_t count);
// Adds a line for each array of `width` numbers in `series`. Returns how many there were.
size_t figure_series(Figure *figure, size_t index, const json_t *series, size_t width);

// Where an axis for the entries' values at `path` should end: at the largest, unless that would
// flatten the others. NaN if no entry has a value.
double figure_limit(const Matchup *matchup, const char *path);
// Sets AXIS_limit, AXIS_unit (what to divide data by) and AXIS_unit_name.
void figure_axis(Figure *figure, const char *axis, double limit, Unit unit);

// At most `letters` characters, with an ellipsis for the middle. The caller frees it.
char *figure_shorten(const char *text, long letters);
// An entry's name as plots show it. The caller frees it.
char *figure_name(const Entry *entry);
