# The page's style sheet and script are compiled in, as the strings page_css and page_js.
set(assets "")
foreach(kind css js)
  file(READ page/page.${kind} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND assets "const char page_${kind}[] = {${bytes}0};\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.${kind})
endforeach()
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/assets.c CONTENT "${assets}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
heapduel_stage(report
  SOURCES ${sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.c
  LINK hd_measure)
