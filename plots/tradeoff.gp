# Time against peak footprint. label_x and label_y place each name, in pixels from its mark.
left = 80
top = 70
height = top + area_height + 56
eval area(left, left + area_width, top, top + area_height)
set border 3
set grid back linestyle 1
set xrange [x_low / x_unit:x_limit]
set yrange [y_low / y_unit:y_limit]
set xlabel "time (" . x_unit_name . ")"
set ylabel "peak footprint (" . y_unit_name . ")"

x(time) = least(time / x_unit, x_limit)
y(bytes) = least(bytes / y_unit, y_limit)
dx(i) = label_x[int(i)] / area_width * (x_limit - x_low / x_unit)
dy(i) = label_y[int(i)] / area_height * (y_limit - y_low / y_unit)
array xs[count]
array ys[count]
do for [i=1:count] { xs[i] = -1 }
set table $unused
plot data using (xs[int($1)] = x($2)):(ys[int($1)] = y($3)) with table
unset table

do for [format in formats] {
    eval begin(format)
    set label "best trade-off" at screen X(width - 125), Y(20) textcolor rgb ink \
        point pointtype 6 pointsize 1.8 linecolor rgb ink offset 0.9, 0
    do for [i=1:count] {
        if (xs[i] >= 0) {
            set label 100 + i labels[i] at xs[i] + dx(i), ys[i] + dy(i) front \
                textcolor rgb text_colour(i)
            if (label_x[i] < 0) { set label 100 + i right }
        }
    }
    plot data using (x($2)):(y($3)):(dy($1) == 0 ? NaN : dx($1) * 0.9):(dy($1)) \
             with vectors nohead linecolor rgb "#aab2c0", \
         data using (x($2)):(y($3)):(colour($1)) \
             with points pointtype 7 pointsize 1.4 linecolor rgb variable, \
         data using ($4 == 1 ? x($2) : NaN):(y($3)) \
             with points pointtype 6 pointsize 2.3 linewidth 1.4 linecolor rgb ink
    eval finish
}
