heapduel_test(attribution SOURCES attribution.c LINK test_cli hd_profile)
heapduel_test(attribution_rules SOURCES attribution_rules.c LINK test_cli hd_profile)
heapduel_test(attribution_layouts SOURCES attribution_layouts.c LINK test_cli)
target_compile_definitions(test_attribution PRIVATE SUBJECTS_DIR="${CMAKE_CURRENT_BINARY_DIR}")

# attribution_subject(NAME SOURCE DEBUG_OPTION [LINK_OPTION...]): a program to record.
function(attribution_subject name source debug)
  add_executable(${name} attribution_subjects/${source})
  heapduel_target(${name} UNSANITIZED)
  target_compile_options(${name} PRIVATE
    -O2 ${debug} -fno-builtin -Wno-missing-declarations)
  target_link_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE Threads::Threads)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(test_attribution ${name})
endfunction()

attribution_subject(namespaces-debug namespaces.cpp -g)
attribution_subject(namespaces-symbols namespaces.cpp -g0)
attribution_subject(prefixes-debug prefixes.c -g)
attribution_subject(prefixes-symbols prefixes.c -g0)
attribution_subject(prefixes-stripped prefixes.c -g0 -s)
