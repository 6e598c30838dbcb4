include(GNUInstallDirs)

# These folders are fixed, because the program finds the others from its own; see support/install.h.
install(TARGETS heapduel heapduel-model DESTINATION bin)
install(TARGETS heapduel-worker heapduel-record heapduel-starter heapduel-witness
        DESTINATION lib/heapduel)
file(GLOB plots CONFIGURE_DEPENDS plots/*.gp)
install(FILES ${plots} DESTINATION share/heapduel/plots)
file(GLOB traces CONFIGURE_DEPENDS workloads/*.hdt)
install(FILES ${traces} workloads/index.ini workloads/README.md DESTINATION share/heapduel/workloads)

install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC USE_SOURCE_PERMISSIONS)
install(DIRECTORY plots results TYPE DOC FILES_MATCHING PATTERN *.png PATTERN *.md)

add_custom_command(OUTPUT heapduel.1 COMMAND heapduel --man-page > heapduel.1 DEPENDS heapduel)
add_custom_target(man-page ALL DEPENDS heapduel.1)
install(FILES ${PROJECT_BINARY_DIR}/heapduel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(heapduel-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/heapduel-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/heapduel)

file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(HEAPDUEL_ALLOCATORS_DEBUG)
  set(pc_definitions " -DHD_DEBUG=1")
endif()
configure_file(cmake/heapduel.pc.in heapduel.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/heapduel.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
