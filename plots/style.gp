# The look that all plots share. `heapduel report` puts a plot's variables (names, colours, axis
# units and limits) above this text, and the plot's own script below it.
formats = "svg png"
png_zoom = 1
data = stem . ".dat"
count = |names|

ink = "#1c2330"
soft = "#5b6472"
faint = "#e4e7ec"
live_grey = "#d3d8e0"

# Most of the way to white, for a strategy that served next to nothing.
pale(rgb) = ((rgb & 0xFCFCFC) >> 2) + ((rgb & 0xF8F8F8) >> 3) + 0x9C9C9C
colour(i) = idle[int(i)] ? pale(colours[int(i)]) : colours[int(i)]
text_colour(i) = idle[i] ? soft : ink
least(a, b) = a > b ? b : a

# Pixels from the left and from the top, as screen coordinates. Each plot sets `height`.
X(pixels) = pixels / width
Y(pixels) = 1 - pixels / real(height)

# `eval area(...)` gives the next plot its edges, in pixels.
area(left, right, top, bottom) = sprintf( \
    "set lmargin at screen %f; set rmargin at screen %f; set tmargin at screen %f; " . \
    "set bmargin at screen %f", X(left), X(right), Y(top), Y(bottom))

# `eval begin(format)` starts a picture, and `eval finish` ends it.
terminal(format) = format eq "svg" \
    ? sprintf("svg size %d,%d dynamic", width, height) \
    : sprintf("pngcairo size %d,%d fontscale %f linewidth %f " . \
              "dashlength 2 pointscale %f", \
              width * png_zoom, height * png_zoom, 0.75 * png_zoom, png_zoom, 1.4 * png_zoom)
begin(format) = "set terminal " . terminal(format) . \
    " noenhanced font 'Arial,13' background 'white'; set output stem . '." . format . "'; " . \
    "set multiplot; unset label; " . \
    "set label heading at screen X(16), Y(20) font 'Arial Bold,17' textcolor rgb ink; " . \
    "set label subheading at screen X(16), Y(42) textcolor rgb soft"
finish = "unset multiplot; unset output"

set key noautotitle
unset key
set border 1 linecolor rgb soft
set tics nomirror out scale 0.4 textcolor rgb soft font "Arial,12"
set xtics offset 0, 0.3
set format "%g"
set style line 1 linetype 1 linecolor rgb faint
set style fill solid noborder

# `eval name_x(...)` names the horizontal axis of the next plot, and `eval name_y(...)` the other.
name_x(text, x) = "set label 800 '" . text . "' at " . x . ", screen Y(height - 14) " . \
    "center textcolor rgb soft"
name_y(text) = "set label 801 '" . text . "' at screen X(20), Y(height / 2 + 12) " . \
    "center rotate by 90 textcolor rgb soft"

# `eval key(...)` names a colour beside the heading, so many pixels from the right.
key(text, x, fill) = sprintf("set label '%s' at screen X(width - %d), Y(20) textcolor rgb ink; " . \
    "set label '' at screen X(width - %d - 12), Y(20) point pointtype 5 linecolor rgb %s", \
    text, x, x, fill)
