set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/(build[^/]*|demo-output)/")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The heapduel authors")
set(CPACK_PACKAGE_DESCRIPTION
  "heapduel replays a game's allocations against five game strategies and the
system allocators, reports time and fragmentation, and recommends a strategy
for each subsystem. The strategies come as a C library.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps finds what is linked. The rest is started or preloaded.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "gnuplot-nox | gnuplot, fonts-dejavu-core, libjemalloc2, libmimalloc2.0 | libmimalloc3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libtcmalloc-minimal4 | libtcmalloc-minimal4t64")

include(CPack)
