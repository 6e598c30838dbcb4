# The replay's time for each frame's allocations.
panels_top = 60
height = panels_top + panel_height * down + 30
set xrange [0:last_frame]
set xtics step(last_frame, 4)
set logscale y
set yrange [0.99 * 10 ** lowest_power:1.01 * 10 ** highest_power]
duration(power) = sprintf("%g %s", 10.0 ** (power - 3 * least(power / 3, 3)), \
                          word("ns µs ms s", least(power / 3, 3) + 1))
set ytics ()
set for [power=int(lowest_power):int(highest_power)] ytics add (duration(power) 10.0 ** power)

do for [format in formats] {
    eval begin(format)
    eval name_x("frame", "screen 0.52")
    eval name_y("time a frame (log scale)")
    do for [i=1:count] {
        if (!ok[i]) { continue }
        eval panel(i)
        plot data index i - 1 using 2:3 with lines linewidth 1.2 linecolor rgb colour(i)
        unset label
    }
    eval finish
}
