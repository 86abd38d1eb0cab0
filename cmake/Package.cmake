# The Debian package: ./dev package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "roadsense contributors" CACHE STRING "The package's Maintainer field")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Fleets of probe vehicles map the speeds on a road network together. The package
holds the program, its two C++ libraries with their headers, and the manual.")
# dpkg-shlibdeps finds the libraries; the lists below name what no library leads it to.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-roboto-unhinted, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, cmake, g++")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
if(ROADSENSE_SUMO)
  # SUMO's library has no version in its name, so dpkg-shlibdeps does not name its package.
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", sumo")
endif()
include(CPack)
