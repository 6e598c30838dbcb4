# A row for each subsystem: the share of each size, and of each lifetime.
rows = |subsystems|
top = 84
bottom = top + 28 * rows
height = bottom + 56
left = 210
array spans[4] = [0x56B4E9, 0x0072B2, 0xE69F00, 0x5B6472]
set yrange [rows + 0.5:0.5]
unset ytics
# The height of a size's bar; any request at all stays visible.
rise(share) = 0.05 + 0.8 * share
up_to(span) = 100 * (sum [j=1:span] column(1 + j))

do for [format in formats] {
    eval begin(format)
    eval key("in its frame", 390, "spans[1]")
    eval key("in its level", 285, "spans[2]")
    eval key("longer", 185, "spans[3]")
    eval key("to the end", 110, "spans[4]")
    eval area(left, 600, top, bottom)
    set for [i=1:rows] label 100 + i subsystems[i] at screen X(left - 12), first i right \
        textcolor rgb ink
    set for [i=1:rows] arrow i from graph 0, first i + 0.42 to graph 1, first i + 0.42 \
        nohead back linestyle 1
    set label "Sizes" at graph 0, screen Y(top - 12) textcolor rgb ink
    set xtics ("8" 3, "32" 5, "128" 7, "512" 9, "2K" 11, "8K" 13, "32K" 15, "128K" 17, "more" 20)
    eval name_x("bytes, up to", "graph 0.5")
    plot [2.5:20.5] for [octave=3:20] data using (column(octave + 3) > 0 ? octave : NaN):1: \
        (octave - 0.4):(octave + 0.4):($1 + 0.42):($1 + 0.42 - rise(column(octave + 3))) \
        with boxxyerror linecolor rgb ink

    unset label
    unset arrow
    eval area(630, width - 110, top, bottom)
    set label "Lifetimes" at graph 0, screen Y(top - 12) textcolor rgb ink
    set label "requests" at screen X(width - 16), Y(top - 12) right textcolor rgb soft
    set for [i=1:rows] label 100 + i requests[i] at screen X(width - 16), first i right \
        textcolor rgb ink
    set xtics 0, 25
    eval name_x("share of the blocks (%)", "graph 0.5")
    plot [0:100] for [span=4:1:-1] data using (0):1:(0):(up_to(span)):($1 - 0.32):($1 + 0.32) \
        with boxxyerror linecolor rgb spans[span]
    eval finish
}
