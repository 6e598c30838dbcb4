# The footprint, split into live bytes, rounding and held memory. Each bar is drawn over the last.
rounding_grey = ink
held_grey = "#7d8798"
part(to, fill) = "data using " . bar("0", "(" . to . ") / unit") . \
    " with boxxyerror linecolor rgb " . fill . ", "
bars = part("column(side)", "held_grey") . \
    part("column(side) - column(side + 2)", "rounding_grey") . \
    part("column(side) - column(side + 2) - column(side + 1)", "live_grey") . \
    cut("column(side) / unit")

do for [format in formats] {
    eval begin(format)
    eval key("live", 220, "live_grey")
    eval key("rounding", 160, "rounding_grey")
    eval key("held", 70, "held_grey")
    eval first_half
    eval name_rows
    eval note_rows("peak_notes")
    eval caption("'At the peak'")
    set label "waste" at graph 1, screen Y(top - 12) offset 1.2, 0 textcolor rgb soft
    eval name_x("footprint (" . peak_unit_name . ")", "graph 0.5")
    side = 2; limit = peak_limit; unit = peak_unit
    plot [0:limit] @bars

    unset label
    eval second_half
    eval note_rows("end_notes")
    eval caption("'At the end'")
    set label "waste" at graph 1, screen Y(top - 12) offset 1.2, 0 textcolor rgb soft
    eval name_x("footprint (" . end_unit_name . ")", "graph 0.5")
    side = 5; limit = end_limit; unit = end_unit
    plot [0:limit] @bars
    eval finish
}
