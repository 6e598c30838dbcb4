set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Programs and libraries that heapduel starts; support/install.h finds them here.
set(HEAPDUEL_HELPER_DIR ${PROJECT_BINARY_DIR}/lib/heapduel)

# Strict warnings and the harness's include root. UNSANITIZED is for code that shares a process with
# a preloaded allocator, which AddressSanitizer refuses.
function(heapduel_target target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "UNSANITIZED" "" "")
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/harness)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE HEAPDUEL_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${HEAPDUEL_WERROR}>:-Werror>)
  if(HEAPDUEL_SANITIZE AND NOT arg_UNSANITIZED)
    set(flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(${target} PRIVATE ${flags} -O1 -g1)
    target_link_options(${target} PUBLIC ${flags})
  endif()
endfunction()

# heapduel_stage(NAME SOURCES ... LINK ...): one folder of the harness, as the library hd_NAME.
function(heapduel_stage name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(hd_${name} STATIC ${arg_SOURCES})
  target_link_libraries(hd_${name} PUBLIC ${arg_LINK})
  heapduel_target(hd_${name})
endfunction()
