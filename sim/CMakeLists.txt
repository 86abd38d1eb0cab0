find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)

roadsense_library(sim)
target_link_libraries(roadsense_sim PUBLIC roadsense::core
  PRIVATE Boost::boost fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)

roadsense_sources(sources scenario io world study render playback cli)
target_sources(roadsense_sim PRIVATE ${sources})
roadsense_embed_assets(roadsense_sim)

# Each folder names the libraries that only it uses.
file(GLOB folder_needs CONFIGURE_DEPENDS */needs.cmake)
foreach(needs IN LISTS folder_needs)
  include(${needs})
endforeach()

add_executable(roadsense main.cpp)
roadsense_target(roadsense)
target_link_libraries(roadsense PRIVATE roadsense::sim)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(roadsense PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
install(TARGETS roadsense)
