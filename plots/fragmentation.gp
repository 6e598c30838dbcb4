# Footprint over live bytes, at the peak and at the end.
name_axis = name_x("footprint / live bytes (×)", "graph 0.5")
set arrow from 1, graph 0 to 1, graph 1 nohead front dashtype (10, 8) linecolor rgb ink
bars = "data using " . bar("0", "column(side)") . ":(colour($1)) " . \
    "with boxxyerror linecolor rgb variable, " . cut("column(side)")

do for [format in formats] {
    eval begin(format)
    eval first_half
    eval name_axis
    eval name_rows
    eval note_rows("peak_notes")
    eval caption("'At the peak'")
    side = 2; limit = peak_limit
    plot [0:limit] @bars

    unset label
    eval second_half
    eval name_axis
    eval note_rows("end_notes")
    eval caption("'At the end (' . end_live . ' live)'")
    side = 3; limit = end_limit
    plot [0:limit] @bars
    eval finish
}
