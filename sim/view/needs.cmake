if(NOT ROADSENSE_VIEWER)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/sfml.cmake)
pkg_check_modules(panels REQUIRED IMPORTED_TARGET imgui fontconfig x11)

roadsense_sources(sources view)
target_sources(roadsense_sim PRIVATE ${sources})
target_link_libraries(roadsense_sim PRIVATE ${sfml} PkgConfig::panels)
set_source_files_properties(cli/view.cpp PROPERTIES COMPILE_DEFINITIONS ROADSENSE_VIEWER)
