find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

roadsense_sources(sources .)
if(NOT ROADSENSE_VIEWER)
  list(FILTER sources EXCLUDE REGEX "/frame[^/]*$")
endif()
if(NOT ROADSENSE_SUMO)
  list(FILTER sources EXCLUDE REGEX "/sumo.cpp$")
endif()
if(NOT ROADSENSE_PYTHON)
  list(FILTER sources EXCLUDE REGEX "/from_python.cpp$")
endif()
add_executable(roadsense_bench ${sources} ../support/audit.cpp ../support/paths.cpp
  ../support/program.cpp)
roadsense_target(roadsense_bench)
# Each file registers its cases under the same local names.
set_target_properties(roadsense_bench PROPERTIES UNITY_BUILD OFF)
target_link_libraries(roadsense_bench PRIVATE roadsense::sim benchmark::benchmark Boost::boost
  Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
if(ROADSENSE_VIEWER)
  include(${PROJECT_SOURCE_DIR}/sim/viewer/sfml.cmake)
  target_sources(roadsense_bench PRIVATE ../sim/viewer/virtual_screen.cpp)
  target_link_libraries(roadsense_bench PRIVATE ${sfml})
endif()
add_dependencies(roadsense_bench roadsense)
if(ROADSENSE_PYTHON)
  add_dependencies(roadsense_bench roadsense_python)
  set_source_files_properties(from_python.cpp PROPERTIES
    COMPILE_DEFINITIONS "PYTHON=\"${Python_EXECUTABLE}\"")
endif()
set_source_files_properties(../support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
# What the core library is held against is built as the core library is.
target_compile_definitions(roadsense_bench PRIVATE EIGEN_MAX_ALIGN_BYTES=32)
target_compile_options(roadsense_bench PRIVATE $<TARGET_PROPERTY:roadsense_core,COMPILE_OPTIONS>)
