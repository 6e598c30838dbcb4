# shellcheck shell=bash
# For the Doom recipes: writes a DeHackEd patch and a version 1.9 demo, and plays them.

# shellcheck disable=SC2034 # used by the recipes
readonly FIRE=1 USE=2

bytes() {
  local escapes
  printf -v escapes '\\x%02x' "$@"
  printf '%b' "$escapes"
}

# The patch's body comes on standard input.
doom_patch() {
  printf '%s\n' 'Patch File for DeHackEd v3.0' 'Doom version = 21' 'Patch format = 6' '' >rules.bex
  cat >>rules.bex
}

# demo_header SKILL MAP: one player, no special modes.
demo_header() {
  bytes 109 "$1" 1 "$2" 0 0 0 0 0 1 0 0 0
}

# demo_tic FORWARD TURN BUTTONS
demo_tic() {
  bytes "$1" 0 "$2" "$3"
}

# doom_play [RECORD_OPTION...] --: the demo comes on standard input.
doom_play() {
  cat >input.lmp
  bytes 128 >>input.lmp
  echo 'render_vsync 0' >settings.cfg
  record "$@" dsda-doom -timedemo input.lmp -deh rules.bex -config settings.cfg -levelstat \
    -iwad /usr/share/games/doom/freedoom2.wad -nomusic -nosound -window -width 320 -height 200 \
    -nodraw
}
