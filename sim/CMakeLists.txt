find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)

add_library(roadsense_sim SHARED)
add_library(roadsense::sim ALIAS roadsense_sim)
roadsense_target(roadsense_sim)
target_include_directories(roadsense_sim PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(roadsense_sim PUBLIC roadsense::core
  PRIVATE Boost::boost fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)

roadsense_sources(sources scenario io world study render cli)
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
