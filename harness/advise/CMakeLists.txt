heapduel_stage(advise
  SOURCES advice.c advice_json.c candidates.c combine.c sizing.c subject.c threads.c tracking.c trial.c
          worth.c zone_size.c
          header.c
  LINK hd_measure)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS header.h.in)
file(READ header.h.in template HEX)
string(REGEX REPLACE ".." "0x\\0," template ${template})
file(CONFIGURE OUTPUT header_template.inc CONTENT "${template}0\n")
target_include_directories(hd_advise PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
