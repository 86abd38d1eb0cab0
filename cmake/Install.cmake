# What is installed beside the libraries and the program, which install themselves.
include(CMakePackageConfigHelpers)

# The public headers use the standard library alone, so the package has no dependency to find.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/roadsense)
install(EXPORT roadsense NAMESPACE roadsense:: FILE roadsenseConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(roadsenseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/roadsenseConfigVersion.cmake DESTINATION ${package_dir})

set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/roadsense)
install(FILES LICENSE DESTINATION ${doc_dir} RENAME copyright)
if(ROADSENSE_SIM)
  install(FILES README.md DESTINATION ${doc_dir} OPTIONAL)
  install(DIRECTORY docs examples DESTINATION ${doc_dir})
  # The program has these built in. The copies are for people and their editors.
  install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/roadsense USE_SOURCE_PERMISSIONS)
  install(FILES ${PROJECT_BINARY_DIR}/scenario.schema.json
    DESTINATION ${CMAKE_INSTALL_DATADIR}/roadsense)
endif()
