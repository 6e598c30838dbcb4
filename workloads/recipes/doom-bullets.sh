# shellcheck shell=bash
# Packages: dsda-doom freedoom. A player who cannot die circles on map 15 and fires plasma.
# shellcheck source=workloads/doom.sh
source "${here:?}/doom.sh"

doom_patch <<'PATCH'
Misc 0
Initial Health = 100000000

# The first weapon needs no ammunition, and has the plasma gun's attack at one shot a tic.
Weapon 1
Ammo type = 5
Shooting frame = 77

Frame 77
Duration = 1
PATCH

{
  demo_header 4 15
  for ((tic = 0; tic < 5000; tic++)); do demo_tic 25 1 "$FIRE"; done
} | doom_play --
