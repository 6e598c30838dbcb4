heapduel_stage(replay
  SOURCES base.c batcher.c compile.c launch.c ledger.c lower.c op_writer.c resident.c routing.c
          synthetic.c zone_fit.c
  LINK hd_backends hd_profile)

add_executable(heapduel-worker resident.c synthetic.c
  worker/baton.c worker/clock.c worker/drive.c worker/execute.c worker/footprint.c
  worker/inspect.c worker/main.c worker/pages.c worker/placement.c
  worker/prove.c worker/verify.c)
heapduel_target(heapduel-worker UNSANITIZED)
target_link_libraries(heapduel-worker PRIVATE hd_backends Threads::Threads ${CMAKE_DL_LIBS})
# Otherwise the compiler may drop or merge the very calls that are being measured.
target_compile_options(heapduel-worker PRIVATE
  -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-realloc -fno-builtin-free -fno-plt -fPIE)
target_link_options(heapduel-worker PRIVATE -pie)
set_target_properties(heapduel-worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${HEAPDUEL_HELPER_DIR} ENABLE_EXPORTS ON)
add_dependencies(hd_replay heapduel-worker)
