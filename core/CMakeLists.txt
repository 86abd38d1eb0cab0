find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_library(ROADSENSE_NLOPT NAMES nlopt nlopt_cxx REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/Vector.cmake)
set(libraries Eigen3::Eigen Boost::boost TBB::tbb ZLIB::ZLIB ${ROADSENSE_NLOPT})
add_compile_definitions(EIGEN_MAX_ALIGN_BYTES=32 EIGEN_DONT_PARALLELIZE)
add_compile_options($<$<BOOL:${vector_always}>:-march=x86-64-v3>)
# A program's own Eigen code, built for another instruction set, must not replace ours.
add_link_options(-Wl,-Bsymbolic-functions)

roadsense_library(core)
install(DIRECTORY include/ TYPE INCLUDE)

roadsense_layer(base IN core LINKS ${libraries})
roadsense_layer(road IN core USES base LINKS ${libraries})
roadsense_layer(algebra IN core LINKS ${libraries})
roadsense_layer(model IN core USES algebra road LINKS ${libraries})
roadsense_layer(regression IN core USES model LINKS ${libraries})
roadsense_layer(comms IN core USES regression LINKS ${libraries})
roadsense_layer(fusion IN core USES comms LINKS ${libraries})
roadsense_layer(planning IN core USES regression LINKS ${libraries})
roadsense_layer(agent IN core USES fusion planning LINKS ${libraries})

if(vector_twin)
  # The loader takes this twin instead wherever the processor can run it.
  set(hwcaps glibc-hwcaps/x86-64-v3)
  roadsense_sources(sources .)
  add_library(roadsense_core_vector SHARED ${sources})
  roadsense_target(roadsense_core_vector)
  roadsense_unit_for_each_folder(roadsense_core_vector .)
  target_include_directories(roadsense_core_vector PRIVATE include)
  target_compile_options(roadsense_core_vector PRIVATE -march=x86-64-v3)
  target_link_libraries(roadsense_core_vector PRIVATE ${libraries})
  set_target_properties(roadsense_core_vector PROPERTIES OUTPUT_NAME roadsense_core
    LIBRARY_OUTPUT_DIRECTORY ${hwcaps} VERSION ${PROJECT_VERSION})
  add_dependencies(roadsense_core roadsense_core_vector)
  install(TARGETS roadsense_core_vector
    LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/${hwcaps} NAMELINK_SKIP)
endif()
