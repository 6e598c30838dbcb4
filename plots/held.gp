# The footprint once a level is gone, and the call site that pins the most of it.
limit = x_limit
right = width - 500
bars = "data using " . bar("0", "$2 / x_unit") . ":(colour($1)) " . \
    "with boxxyerror linecolor rgb variable, data using " . bar("0", "($2 - $3) / x_unit") . \
    " with boxxyerror linecolor rgb live_grey, " . cut("$2 / x_unit")

do for [format in formats] {
    eval begin(format)
    eval area(left, right, top, bottom)
    eval name_rows
    eval note_rows("notes")
    eval caption("sprintf('After level %.0f', level)")
    eval name_x("footprint (" . x_unit_name . ")", "graph 0.5")
    set label "held" at graph 1, screen Y(top - 12) offset 1.2, 0 textcolor rgb soft
    set label "pinned" at screen X(right + 160), Y(top - 12) right textcolor rgb soft
    set label "by" at screen X(right + 172), Y(top - 12) textcolor rgb soft
    set for [i=1:count] label 1000 + i site_bytes[i] at screen X(right + 160), first i right \
        textcolor rgb text_colour(i)
    set for [i=1:count] label 1200 + i site_names[i] at screen X(right + 172), first i \
        textcolor rgb text_colour(i)
    plot [0:limit] @bars
    eval finish
}
