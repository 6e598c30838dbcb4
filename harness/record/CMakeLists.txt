heapduel_stage(record
  SOURCES capture.c escapes.c files.c hindsight.c keep.c launch.c listener.c marks.c notes.c
          obstacle.c record.c sequence.c sites.c witness.c
  LINK hd_trace heapduel::annotate PkgConfig::ELF Threads::Threads)

# The library inside the game. It needs nothing but libc, and exports nothing but its hooks.
add_library(heapduel-record MODULE
  preload/cfi.c preload/connect.c preload/large.c preload/malloc_hooks.c preload/modules.c
  preload/new_hooks.c preload/process_hooks.c preload/readable.c preload/recorder.c preload/stack.c
  preload/imports.c preload/note_hooks.c preload/open_hooks.c preload/present.c preload/texts.c
  preload/walk.c)
target_link_libraries(heapduel-record PRIVATE heapduel::annotate)
heapduel_target(heapduel-record UNSANITIZED)
# Optimised in every build: the tail calls in its hooks keep it out of the game's stacks.
target_compile_options(heapduel-record PRIVATE
  -O2 -fvisibility=hidden -ftls-model=initial-exec -fno-plt -fasynchronous-unwind-tables
  -fno-builtin-malloc)
target_link_options(heapduel-record PRIVATE
  -static-libgcc LINKER:--exclude-libs,ALL LINKER:-z,now LINKER:--no-undefined)
set_target_properties(heapduel-record PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${HEAPDUEL_HELPER_DIR})
add_dependencies(hd_record heapduel-record)
