find_package(Boost 1.74 REQUIRED)
find_package(doctest REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(TBB REQUIRED)

roadsense_sources(sources support)
add_library(test_support OBJECT ${sources})
roadsense_target(test_support)
target_link_libraries(test_support PUBLIC roadsense::sim Boost::boost doctest::doctest Eigen3::Eigen
  fmt::fmt rapidcheck)
target_compile_definitions(test_support PUBLIC EIGEN_MAX_ALIGN_BYTES=32
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Tests spend their time inside the libraries, so optimising them would only slow the build.
target_compile_options(test_support PUBLIC -O0)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

# One test program a folder: tests/core/model becomes test_model.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true core/* sim/*)
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME name)
  if((name STREQUAL "viewer" AND NOT ROADSENSE_VIEWER) OR (name STREQUAL "gis" AND NOT ROADSENSE_GDAL)
     OR (name STREQUAL "sumo" AND NOT ROADSENSE_SUMO))
    continue()
  endif()
  roadsense_sources(sources ${folder})
  add_executable(test_${name} ${sources})
  roadsense_target(test_${name})
  target_link_libraries(test_${name} PRIVATE test_support)
  add_dependencies(test_${name} roadsense)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
target_link_libraries(test_io PRIVATE PkgConfig::libzip)
target_link_libraries(test_regression PRIVATE TBB::tbb)
if(ROADSENSE_GDAL)
  pkg_check_modules(gdal REQUIRED IMPORTED_TARGET gdal)
  target_sources(test_gis PRIVATE sim/io/files.cpp)
  target_link_libraries(test_gis PRIVATE PkgConfig::gdal PkgConfig::libzip)
endif()
if(ROADSENSE_SUMO)
  target_sources(test_sumo PRIVATE sim/cli/results.cpp sim/study/studies.cpp)
endif()
include(sim/playback/races.cmake)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  target_sources(roadsense PRIVATE leaks/keep_loaded.cpp)
endif()

# fuzz/run links these with clang. Compiled here too, they keep up with the code and can be linted.
roadsense_sources(sources fuzz)
add_library(fuzz_targets OBJECT ${sources})
roadsense_target(fuzz_targets)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD OFF)
target_link_libraries(fuzz_targets PRIVATE test_support)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
add_dependencies(test_study own_policy)
add_test(NAME install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DGDAL=${ROADSENSE_GDAL}
  -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}"
  -P ${CMAKE_CURRENT_SOURCE_DIR}/install/use.cmake)
add_test(NAME install_after_build COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/after-build)
add_test(NAME layers COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -E -x c++ /dev/null
  "-I$<JOIN:$<TARGET_PROPERTY:roadsense_layer_io,INCLUDE_DIRECTORIES>,;-I>"
  -include core/road/speeds.hpp -include sim/engine/observer.hpp -o /dev/null COMMAND_EXPAND_LISTS)
set_tests_properties(layers PROPERTIES FAIL_REGULAR_EXPRESSION "speeds.hpp"
  PASS_REGULAR_EXPRESSION "sim/engine/observer.hpp(: No such file|' file not found)")
# The Python package is built without the window, whose headers it then cannot see.
add_test(NAME no_window COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -H
  "-I$<JOIN:$<TARGET_PROPERTY:roadsense_layer_cli,INCLUDE_DIRECTORIES>,;-I>"
  ${PROJECT_SOURCE_DIR}/sim/cli/view.cpp COMMAND_EXPAND_LISTS)
set_tests_properties(no_window PROPERTIES FAIL_REGULAR_EXPRESSION "sim/viewer/")
if(ROADSENSE_PYTHON)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OPENBLAS_NUM_THREADS=1")
endif()
if(ROADSENSE_BENCHMARKS)
  add_subdirectory(bench)
endif()
