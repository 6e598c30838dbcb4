# A strip of cells for each backend, filled column by column.
deep = 6
bottom = top + 44 * count
height = bottom + 20
right = width - 190
empty_colour = 0xE69F00
set palette defined (1 "#e3edf7", 6 "#7fabd3", 10 "#1f4e82")
set cbrange [1:10]
unset colorbox
unset xtics
unset grid
unset border
x(cell) = int(cell) / deep
y(row, cell) = row - 0.42 + 0.84 * (int(cell) % deep) / deep
cell = "(0):1:(x($2)):(x($2) + 1):(y($1, $2)):(y($1, $2) + 0.84 / deep)"
cells = "data using " . cell . ":3 with boxxyerror linecolor palette, " . \
    "data using ($3 == 0 ? 0 : NaN)" . cell[4:] . " with boxxyerror linecolor rgb empty_colour"

do for [format in formats] {
    eval begin(format)
    eval area(left, right, top, bottom)
    eval name_rows
    eval note_rows("resident_notes")
    eval key("nothing live", 330, "empty_colour")
    eval key("a tenth", 220, "0xe3edf7")
    eval key("half", 140, "0x93b8da")
    eval key("full", 80, "0x1f4e82")
    set label "resident" at graph 1, screen Y(top - 12) offset 1.2, 0 textcolor rgb soft
    set label "nothing live" at screen X(width - 16), Y(top - 12) right textcolor rgb soft
    set for [i=1:count] label 1000 + i empty_notes[i][1:ok[i] * 20] \
        at screen X(width - 16), first i right textcolor rgb text_colour(i)
    plot [0:most_cells / deep] @cells
    eval finish
}
