# The tests of frames, levels, strings and resources build their own small games from subjects/.
foreach(topic files frames header strings)
  heapduel_test(annotate_${topic} SOURCES ${topic}.c games.c LINK test_recording)
  target_compile_definitions(test_annotate_${topic} PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" C_COMPILER="${CMAKE_C_COMPILER}"
    CXX_COMPILER="${CMAKE_CXX_COMPILER}")
endforeach()

# Only so that the linter knows how to compile them.
file(GLOB subjects subjects/*.c subjects/*.cpp)
add_library(annotate_subjects OBJECT EXCLUDE_FROM_ALL ${subjects})
heapduel_target(annotate_subjects UNSANITIZED)
target_include_directories(annotate_subjects PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(annotate_subjects PRIVATE heapduel::annotate)
