# A small panel for each backend that has a result, from `panels_top` downwards.
slot(i) = int(sum [j=1:i] ok[j]) - 1
panels = slot(count) + 1
across = least(panels, panels == 4 || name_width > 110 ? 2 : 3)
down = (panels + across - 1) / across
panel_height = 144
left = 90
panel_width = (width - left + 24) / across
set border 3
set grid ytics back linestyle 1

panel_left(i) = left + panel_width * (slot(i) % across)
panel_top(i) = panels_top + panel_height * (slot(i) / across)
panel(i) = area(panel_left(i), panel_left(i) + panel_width - 60, \
                panel_top(i) + 30, panel_top(i) + panel_height - 30) . "; " . \
    "set label names[i] at screen X(panel_left(i) + 16), Y(panel_top(i) + 14) " . \
    "font 'Arial Bold,13' textcolor rgb text_colour(i); " . \
    "set label '' at screen X(panel_left(i) + 5), Y(panel_top(i) + 14) " . \
    "point pointtype 5 pointsize 0.9 linecolor rgb colours[i]; " . \
    "set label notes[i] at graph 1, screen Y(panel_top(i) + 14) right textcolor rgb soft"

# A round step that gives an axis at most `tics` steps.
round_up(value, power) = power * (value > 5 * power ? 10 : value > 2 * power ? 5 : 2)
step(limit, tics) = round_up(limit / tics, 10.0 ** floor(log10(limit / tics)))
