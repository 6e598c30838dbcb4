heapduel_stage(support
  SOURCES columns.c error.c install.c interrupt.c json.c output.c progress.c text.c
  LINK PkgConfig::GLIB PkgConfig::JANSSON m)
