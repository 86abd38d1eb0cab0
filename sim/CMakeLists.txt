find_package(Boost 1.74 REQUIRED COMPONENTS iostreams)
find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(date REQUIRED)
find_package(EXPAT REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo libpng)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(proj REQUIRED IMPORTED_TARGET proj)
pkg_check_modules(gdal QUIET IMPORTED_TARGET gdal)
option(ROADSENSE_GDAL "Read Shapefiles and GeoPackages" ${gdal_FOUND})
find_library(SUMO_LIBRARY sumocpp)
find_path(SUMO_INCLUDE_DIR libsumo/libsumo.h)
include(CMakeDependentOption)
cmake_dependent_option(ROADSENSE_SUMO "Run SUMO beside the fleet" ON "SUMO_LIBRARY;SUMO_INCLUDE_DIR" OFF)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(OSMIUM_INCLUDE_DIR osmium/version.hpp REQUIRED)

set(common Boost::boost fmt::fmt nlohmann_json::nlohmann_json TBB::tbb Threads::Threads)
add_compile_definitions(ROADSENSE_VERSION="${PROJECT_VERSION}")
install(DIRECTORY include/ TYPE INCLUDE)

# Scenarios, files and the simulation.
roadsense_library(headless)
target_link_libraries(roadsense_headless PUBLIC roadsense::core)
roadsense_embed_assets(roadsense_headless)

roadsense_layer(io IN headless USES road
  LINKS ${common} BZip2::BZip2 date::date-tz EXPAT::EXPAT PkgConfig::libzip PkgConfig::proj
  ZLIB::ZLIB ${CSV_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(roadsense_layer_io SYSTEM PRIVATE ${OSMIUM_INCLUDE_DIR})
roadsense_unit_for_each_folder(roadsense_layer_io io)
# The target gained its namespace in yaml-cpp 0.8.
roadsense_layer(scenario COLD IN headless USES io fusion
  LINKS ${common} $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
roadsense_layer(traffic IN headless USES model LINKS ${common})
roadsense_layer(sumo IN headless USES io traffic LINKS ${common} ${CMAKE_DL_LIBS})
roadsense_layer(setup COLD IN headless USES scenario sumo LINKS ${common})
roadsense_layer(radio IN headless USES comms LINKS ${common})
roadsense_layer(metrics IN headless USES fusion io traffic LINKS ${common})
roadsense_layer(engine IN headless USES agent setup radio metrics LINKS ${common})
roadsense_layer(predict IN headless USES setup metrics LINKS ${common})

# Shapefiles and GeoPackages. roadsense::headless loads this from its own folder when it meets one.
if(ROADSENSE_GDAL)
  pkg_check_modules(gdal REQUIRED IMPORTED_TARGET gdal)
  add_library(roadsense_gis MODULE gis/read_layer.cpp)
  roadsense_target(roadsense_gis)
  target_link_libraries(roadsense_gis PRIVATE roadsense::headless fmt::fmt PkgConfig::gdal)
  set_target_properties(roadsense_gis PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS roadsense_gis LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

# libsumo holds one simulation a process, so roadsense::headless starts this program from its own
# folder for each.
if(ROADSENSE_SUMO)
  roadsense_sources(sources sumo_host)
  add_executable(roadsense_sumo ${sources})
  roadsense_target(roadsense_sumo)
  target_include_directories(roadsense_sumo SYSTEM PRIVATE ${SUMO_INCLUDE_DIR})
  target_link_libraries(roadsense_sumo PRIVATE roadsense::core nlohmann_json::nlohmann_json
    ${SUMO_LIBRARY})
  set_target_properties(roadsense_sumo PROPERTIES OUTPUT_NAME roadsense-sumo INSTALL_RPATH $ORIGIN
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(roadsense_headless roadsense_sumo)
  install(TARGETS roadsense_sumo RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

# Pictures, studies, the window and the command line.
roadsense_library(sim)
target_link_libraries(roadsense_sim PUBLIC roadsense::headless)

if(ROADSENSE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  set(mpi MPI::MPI_CXX)
  set_source_files_properties(study/runner/cluster.cpp PROPERTIES COMPILE_DEFINITIONS ROADSENSE_MPI)
endif()

roadsense_layer(render IN sim USES setup metrics LINKS ${common} PkgConfig::cairo)
roadsense_layer(study COLD IN sim USES engine render LINKS ${common} ${mpi} ZLIB::ZLIB ${CMAKE_DL_LIBS})
roadsense_layer(playback IN sim USES engine render LINKS ${common} Boost::iostreams)
roadsense_layer(app COLD IN sim USES study predict playback LINKS ${common})
if(ROADSENSE_VIEWER)
  include(viewer/sfml.cmake)
  pkg_check_modules(panels REQUIRED IMPORTED_TARGET imgui fontconfig x11)
  roadsense_layer(viewer COLD IN sim USES playback LINKS ${common} ${sfml} PkgConfig::panels)
  set(viewer viewer)
  set_source_files_properties(cli/view.cpp PROPERTIES COMPILE_DEFINITIONS ROADSENSE_VIEWER)
endif()
roadsense_layer(cli COLD IN sim USES app ${viewer} LINKS ${common} CLI11::CLI11)

# Parsing the command line takes no time, and optimising the parser takes a lot.
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(roadsense main.cpp)
roadsense_target(roadsense)
target_link_libraries(roadsense PRIVATE roadsense::sim)
if(ROADSENSE_GDAL)
  add_dependencies(roadsense roadsense_gis)
endif()
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(roadsense PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
install(TARGETS roadsense)
add_custom_command(TARGET roadsense POST_BUILD
  COMMAND roadsense init --schema > ${PROJECT_BINARY_DIR}/scenario.schema.json)

if(ROADSENSE_PYTHON)
  add_subdirectory(python)
endif()
