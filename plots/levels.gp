# The median and the worst level load, on one scale.
limit = x_limit
set xrange [0:limit]
name_axis = name_x("time (" . x_unit_name . ")", "graph 0.5")
bars = "data using " . bar("0", "column(side) / x_unit") . ":(colour($1)) " . \
    "with boxxyerror linecolor rgb variable, " . cut("column(side) / x_unit")

do for [format in formats] {
    eval begin(format)
    eval first_half
    eval name_axis
    eval name_rows
    eval note_rows("median_notes")
    eval caption("'The median load'")
    side = 2
    plot @bars

    unset label
    eval second_half
    eval name_axis
    eval note_rows("worst_notes")
    eval caption("'The worst load'")
    side = 3
    plot @bars
    eval finish
}
