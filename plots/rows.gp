# A row for each backend, with its name on the left.
top = 84
bottom = top + 28 * count
height = bottom + 56
left = name_width + 48
set yrange [count + 0.5:0.5]
unset ytics
set grid xtics back linestyle 1

# The edges of two charts side by side, each with room for figures on its right.
half = (width - left) / 2
first_half = area(left, left + half - 100, top, bottom)
second_half = area(left + half, width - 100, top, bottom)

name_rows = "set for [i=1:count] label 100 + i names[i] " . \
    "at screen X(left - 26), first i right textcolor rgb text_colour(i); " . \
    "set for [i=1:count] label 300 + i '' at screen X(left - 14), first i " . \
    "point pointtype 5 pointsize 0.9 linecolor rgb colours[i]"
# Writes an array of text at the right edge.
note_rows(notes) = "set for [i=1:count] label 500 + i " . notes . "[i] " . \
    "at graph 1, first i offset 1.2, 0 textcolor rgb text_colour(i)"
# Writes text above the chart.
caption(text) = "set label 700 " . text . " at graph 0, screen Y(top - 12) textcolor rgb ink"

# Columns for `with boxxyerror`: a bar between two values, which ends at `limit` at the latest.
bar(from, to) = sprintf("(0):1:(least(%s, limit)):(least(%s, limit)):($1 - 0.32):($1 + 0.32)", \
                        from, to)
# A plot element: an arrowhead on each bar that was cut off.
cut(value) = "data using (" . value . " > limit ? limit * 0.94 : NaN):1:(limit * 0.045):(0) " . \
    "with vectors filled head size screen 0.011, 28 fixed linewidth 2 linecolor rgb 'white'"
