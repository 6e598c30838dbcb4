# A plan's saving for each subsystem, with its interval. Here a row is a subsystem.
eval area(left, width - 240, top, bottom)
set xrange [x_low / x_unit:x_high / x_unit]
set errorbars 1.2
set arrow from 0, graph 0 to 0, graph 1 nohead front linecolor rgb soft
whisker = "(valid(3) && valid(4) ? $2 / x_unit : NaN):1:($3 / x_unit):($4 / x_unit) " . \
    "with xerrorbars pointtype -1"

do for [format in formats] {
    eval begin(format)
    eval name_x("time saved in the whole replay (" . x_unit_name . ")", "graph 0.5")
    eval name_rows
    eval note_rows("notes")
    set label "Whiskers: 99% range. Pale: tried, but left on malloc." \
        at graph 0, screen Y(top - 12) font "Arial,12" textcolor rgb soft
    plot data using (0):1:(0):($2 / x_unit):($1 - 0.32):($1 + 0.32):(colour($1)) \
             with boxxyerror linecolor rgb variable, \
         data using @whisker linewidth 3.4 linecolor rgb "white", \
         data using @whisker linewidth 1.4 linecolor rgb ink
    eval finish
}
