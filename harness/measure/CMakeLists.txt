heapduel_stage(measure
  SOURCES cache.c contender.c duel.c duel_json.c gbench.cpp laps.c library.c machine.c race.c results.c statistics.c
          layout_json.c layout_plan.c plan.c plan_json.c
  LINK hd_replay benchmark::benchmark PkgConfig::ELF)

# The live duel, with the program that times a game and the library that testifies inside it.
target_sources(hd_measure PRIVATE live.c live_proof.c live_run.c regression.c)
add_executable(heapduel-starter live/starter.c)
add_library(heapduel-witness MODULE live/witness.c)
foreach(helper heapduel-starter heapduel-witness)
  heapduel_target(${helper} UNSANITIZED)
  set_target_properties(${helper} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${HEAPDUEL_HELPER_DIR} LIBRARY_OUTPUT_DIRECTORY ${HEAPDUEL_HELPER_DIR})
  add_dependencies(hd_measure ${helper})
endforeach()
