# shellcheck shell=bash
# Packages: dsda-doom freedoom. The player wanders through each map, then ends it with one shot.
# shellcheck source=workloads/doom.sh
source "${here:?}/doom.sh"

doom_patch <<'PATCH'
Misc 0
Initial Health = 1000000
Initial Bullets = 200

# A frame of the pistol's attack does what the last boss's death does: it ends the level.
[CODEPTR]
FRAME 155 = BrainDie
PATCH

{
  demo_header 3 1
  for ((round = 0; round < 29; round++)); do
    for ((tic = 0; tic < 1000; tic++)); do
      demo_tic 25 $((tic % 70 > 45 ? 3 : 0)) $((tic % 8 ? 0 : USE))
    done
    for ((tic = 0; tic < 8; tic++)); do demo_tic 0 0 "$FIRE"; done
  done
} | doom_play --level-files levelstat.txt --
