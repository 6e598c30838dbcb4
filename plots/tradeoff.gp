# Time against peak footprint. label_x and label_y place each name, in pixels from the origin.
left = 80
top = 70
height = top + area_height + 56
eval area(left, left + area_width, top, top + area_height)
set border 3
set grid back linestyle 1
x_from = x_low / x_unit
y_from = y_low / y_unit
set xrange [x_from:x_limit]
set yrange [y_from:y_limit]

x(time) = least(time / x_unit, x_limit)
y(bytes) = least(bytes / y_unit, y_limit)
name_at_x(i) = x_from + label_x[int(i)] / area_width * (x_limit - x_from)
name_at_y(i) = y_from + label_y[int(i)] / area_height * (y_limit - y_from)
marks(served) = sprintf("data using (idle[int($1)] == %d ? NaN : x($2)):(y($3)):(colour($1)) " . \
                        "with points pointtype 7 pointsize 1.2 linecolor rgb variable", served)
idle_marks = marks(0)
other_marks = marks(1)

do for [format in formats] {
    eval begin(format)
    eval name_x("time (" . x_unit_name . ")", "graph 0.5")
    eval name_y("peak footprint (" . y_unit_name . ")")
    set label "best trade-off" at screen X(width - 112), Y(20) textcolor rgb ink
    set label "" at screen X(width - 126), Y(20) point pointtype 6 pointsize 1.4 linecolor rgb ink
    do for [i=1:count] {
        if (labels[i] eq "") { continue }
        set label 100 + i labels[i] at name_at_x(i), name_at_y(i) front textcolor rgb text_colour(i)
        if (label_on_left[i] == 1) { set label 100 + i right }
    }
    plot data using ($5 == 1 ? x($2) : NaN):(y($3)): \
             ((name_at_x($1) - x($2)) * 0.85):(name_at_y($1) - y($3)) \
             with vectors nohead linecolor rgb "#aab2c0", \
         @idle_marks, @other_marks, \
         data using ($4 == 1 ? x($2) : NaN):(y($3)) \
             with points pointtype 6 pointsize 1.9 linewidth 1.4 linecolor rgb ink
    eval finish
}
