# Footprint and live bytes over time: all backends together, then each alone.
panels_top = count > 1 ? 340 : 64
height = panels_top + panel_height * down + 30
x_name = "events replayed (" . x_unit_name . ")"
y_name = "memory (" . y_unit_name . ")"
set xrange [0:x_limit]
set yrange [0:y_limit]
levels = int(level_count)
set for [i=1:levels] arrow i from level_events[i] / x_unit, graph 0 \
    to level_events[i] / x_unit, graph 1 nohead front dashtype (2, 4) linecolor rgb "#8a93a3"
legend = "Lines: footprint. Grey: live bytes." . (levels == 0 ? "" : level_stride == 1 \
    ? " Dotted: a level starts." : sprintf(" Dotted: one level start in %d.", level_stride))
live = "using ($2 / x_unit):(least($3 / y_unit, y_limit)) with filledcurves y=0 linecolor rgb live_grey"
footprint = "using ($2 / x_unit):($4 / y_unit) with lines linewidth 1.8 linecolor rgb colour(i)"

do for [format in formats] {
    eval begin(format)
    eval name_axes
    set label legend at screen X(width - 52), Y(20) right font "Arial,12" textcolor rgb soft
    if (count > 1) {
        eval area(left, width - 52, 80, panels_top - 34)
        set xtics step(x_limit, 10)
        set ytics step(y_limit, 6)
        set for [i=1:levels] label 100 + i level_names[i] \
            at level_events[i] / x_unit, screen Y(70) font "Arial,12" textcolor rgb soft
        plot data index int(live_block) @live, for [i=count:1:-1] data index i - 1 @footprint
        unset label
    }
    set xtics step(x_limit, 5)
    set ytics step(y_limit, 4)
    do for [i=1:count] {
        eval panel(i)
        plot data index i - 1 @live, data index i - 1 @footprint
        unset label
    }
    eval finish
}
