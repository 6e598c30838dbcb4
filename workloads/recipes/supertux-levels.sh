# shellcheck shell=bash
# Packages: supertux. Loads each level of the first world and saves it again.
mkdir levels
cp /usr/share/games/supertux2/levels/world1/*.stl levels/
record --level-files '*.stl' -- supertux2 --disable-music --disable-sound --renderer sdl --userdir "$PWD/profile" \
  --repository-url file:///none --resave "$PWD"/levels/*.stl
