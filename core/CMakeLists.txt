find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED)
find_package(TBB REQUIRED)
find_library(ROADSENSE_NLOPT NAMES nlopt nlopt_cxx REQUIRED)

roadsense_sources(sources base road gp fusion sensing)
add_library(roadsense_core SHARED ${sources})
add_library(roadsense::core ALIAS roadsense_core)
roadsense_target(roadsense_core)
target_compile_features(roadsense_core PUBLIC cxx_std_20)
target_include_directories(roadsense_core PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(roadsense_core PRIVATE Eigen3::Eigen Boost::boost TBB::tbb ${ROADSENSE_NLOPT})
target_compile_definitions(roadsense_core PRIVATE EIGEN_MAX_ALIGN_BYTES=32 EIGEN_DONT_PARALLELIZE)
target_compile_options(roadsense_core PRIVATE -march=x86-64-v3 -fno-math-errno
  -fno-semantic-interposition -fvisibility-inlines-hidden)
# A program's own Eigen code, built for another instruction set, must not replace ours.
target_link_options(roadsense_core PRIVATE -Wl,-Bsymbolic-functions)
