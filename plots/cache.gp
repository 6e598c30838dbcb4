# The cache's miss curve, in bytes and in modelled time, beside three other policies.
height = 400
array policies[3] = ["load each time", "load once a level", "keep everything"]
array marks[3] = [4, 7, 9]
array tints[3] = [0x1C2330, 0xE69F00, 0x009E73]
set border 3
set grid ytics back linestyle 1
set xrange [0:x_limit]
point(policy) = $1 == policy ? column(side) / unit : NaN
curve = "data using ($2 / x_unit):(point(4)) with lines linewidth 2 linecolor rgb 0x0072B2 " . \
    "title 'LRU cache', for [i=1:3] data using ($2 / x_unit):(point(i)) with points " . \
    "pointtype marks[i] pointsize (i == 1 ? 1.7 : 1.1) linecolor rgb tints[i] title policies[i]"

do for [format in formats] {
    eval begin(format)
    eval area(70, width / 2 - 30, 84, height - 56)
    set label "Loaded (" . bytes_unit_name . ")" at graph 0, screen Y(72) textcolor rgb ink
    eval name_x("memory for resources (" . x_unit_name . ")", "graph 0.5")
    set key at screen X(width - 20), Y(8) top right maxrows 2 Left reverse samplen 2 \
        spacing 1.3 textcolor rgb ink
    side = 3; unit = bytes_unit
    plot [][0:bytes_limit] @curve

    unset label
    unset key
    eval area(width / 2 + 50, width - 36, 84, height - 56)
    set label "Modelled load time (" . time_unit_name . ")" at graph 0, screen Y(72) \
        textcolor rgb ink
    eval name_x("memory for resources (" . x_unit_name . ")", "graph 0.5")
    side = 4; unit = time_unit
    plot [][0:time_limit] @curve
    eval finish
}
