# A grid of backends and subsystems: pages and cache lines, each over the least possible.
top = 112
bottom = top + 28 * count
height = bottom + 20
set palette defined (0 "#f4f6f9", 1 "#fbe3b5", 3 "#e69f00")
set cbrange [0:3]
unset colorbox
unset xtics
unset grid
unset border
ratio(value) = sprintf(value < 9.995 ? "%.2f" : "%.0f", value)
cells(side, from) = sprintf("data using ($2 + %f):1:(0.22):(0.45):(log($%d) / log(2)) " . \
    "with boxxyerror linecolor palette, data using ($2 + %f):1:(ratio($%d)) " . \
    "with labels font 'Arial,12' textcolor rgb ink", from, side, from, side)
both = cells(3, -0.23) . ", " . cells(4, 0.23)

do for [format in formats] {
    eval begin(format)
    eval area(left, width - 16, top, bottom)
    eval name_rows
    do for [i=1:|subsystems|] {
        set label subsystems[i] at first i, screen Y(top - 44) center textcolor rgb ink
        set label sizes[i] at first i, screen Y(top - 28) center font "Arial,12" textcolor rgb soft
        set label "pages" at first i - 0.23, screen Y(top - 10) center textcolor rgb soft
        set label "lines" at first i + 0.23, screen Y(top - 10) center textcolor rgb soft
    }
    plot [0.5:6.5] @both
    eval finish
}
