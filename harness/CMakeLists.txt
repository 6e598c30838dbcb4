foreach(stage support trace record table profile backends replay measure advise report cli)
  add_subdirectory(${stage})
endforeach()
