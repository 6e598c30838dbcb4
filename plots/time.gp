# Median time, with the interval of the ratio to the baseline.
limit = x_limit
eval area(left, width - 240, top, bottom)
set xrange [0:limit]
set errorbars 1.2
if (baseline > 0 && baseline / x_unit < limit) {
    set arrow from baseline / x_unit, graph 0 to baseline / x_unit, graph 1 \
        nohead front dashtype (10, 8) linecolor rgb ink
}
time_bar = bar("0", "$2 / x_unit")
loop_bar = bar("0", "$5 / x_unit")
whisker = "(valid(3) && valid(4) && $2 / x_unit < limit ? $2 / x_unit : NaN):1:" . \
    "($3 / x_unit):($4 / x_unit) with xerrorbars pointtype -1"
cut_bars = cut("$2 / x_unit")
legend = timed eq "replay" ? "Grey: the replay loop's own part. " : ""
legend = legend . "Whiskers: confidence interval. Dashed: the baseline."

do for [format in formats] {
    eval begin(format)
    eval name_x("time of the whole " . timed . " (" . x_unit_name . ")", "graph 0.5")
    eval name_rows
    eval note_rows("notes")
    set label legend at graph 0, screen Y(top - 12) font "Arial,12" textcolor rgb soft
    set for [i=1:count] label 900 + i verdicts[i] at screen X(width - 160), first i \
        textcolor rgb text_colour(i)
    plot data using @time_bar:(colour($1)) with boxxyerror linecolor rgb variable, \
         data using @loop_bar with boxxyerror linecolor rgb live_grey, \
         data using @whisker linewidth 3.4 linecolor rgb "white", \
         data using @whisker linewidth 1.4 linecolor rgb ink, \
         @cut_bars
    eval finish
}
