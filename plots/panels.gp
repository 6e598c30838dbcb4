# A small panel for each backend, all on one scale, from `panels_top` downwards.
across = count == 4 || name_width > 150 ? least(count, 2) : least(count, 3)
down = (count + across - 1) / across
panel_height = 138
left = 76
panel_width = (width - left) / across
set border 3
set grid ytics back linestyle 1

panel_left(i) = left + panel_width * ((i - 1) % across)
panel_top(i) = panels_top + panel_height * ((i - 1) / across)
panel(i) = area(panel_left(i), panel_left(i) + panel_width - 52, \
                panel_top(i) + 26, panel_top(i) + panel_height - 28) . "; " . \
    "set label names[i] at graph 0, screen Y(panel_top(i) + 14) offset 1.4, 0 " . \
    "font 'Arial:Bold,13' textcolor rgb text_colour(i); " . \
    "set label '' at screen X(panel_left(i) + 4), Y(panel_top(i) + 14) " . \
    "point pointtype 5 pointsize 1.1 linecolor rgb colours[i]; " . \
    "set label notes[i] at graph 1, screen Y(panel_top(i) + 14) right textcolor rgb soft"

# The axes are named once for all panels.
name_axes = "set label x_name at screen X(width / 2 + 12), Y(height - 14) center " . \
    "textcolor rgb soft; " . \
    "set label y_name at screen X(16), Y(height / 2 + 20) center rotate by 90 textcolor rgb soft"

# A round step that gives an axis about `tics` tics.
round_up(value, power) = power * (value > 5 * power ? 10 : value > 2 * power ? 5 : 2)
step(limit, tics) = round_up(limit / tics, 10.0 ** floor(log10(limit / tics)))
