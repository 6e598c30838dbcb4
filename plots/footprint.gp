# Footprint and live bytes over time: all backends together, then each alone.
panels_top = panels > 1 ? 340 : 64
height = panels_top + panel_height * down + 24
set xrange [0:x_limit]
levels = int(level_count)
set for [i=1:levels] arrow i from level_events[i] / x_unit, graph 0 \
    to level_events[i] / x_unit, graph 1 nohead front dashtype (3, 8) linecolor rgb "#8a93a3"
legend = "Lines: footprint. Grey: live bytes." . (levels == 0 ? "" : level_stride == 1 \
    ? " Dotted: a level starts." : sprintf(" Dotted: one level start in %d.", level_stride))
live = "using ($2 / x_unit):($3 / y_unit) with filledcurves y=0 linecolor rgb live_grey"
footprint = "using ($2 / x_unit):($4 / y_unit) with lines linewidth 1.8 linecolor rgb colour(i)"

do for [format in formats] {
    eval begin(format)
    eval name_x("events replayed (" . x_unit_name . ")", "screen 0.52")
    eval name_y("memory (" . y_unit_name . ")")
    set label legend at screen X(width - 36), Y(20) right font "Arial,12" textcolor rgb soft
    if (panels > 1) {
        eval area(left, width - 36, 80, panels_top - 34)
        set yrange [0:y_limit]
        set xtics step(x_limit, 10)
        set ytics step(y_limit, 6)
        set for [i=1:levels] label 100 + i level_names[i] \
            at level_events[i] / x_unit, screen Y(70) font "Arial,12" textcolor rgb soft
        plot data index int(live_block) @live, for [i=count:1:-1] data index i - 1 @footprint
        unset label
    }
    set xtics step(x_limit, 5)
    do for [i=1:count] {
        if (!ok[i]) { continue }
        eval panel(i)
        set yrange [0:tops[i] / y_unit]
        set ytics step(tops[i] / y_unit, 4)
        plot data index i - 1 @live, data index i - 1 @footprint
        unset label
    }
    eval finish
}
