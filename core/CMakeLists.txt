find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED)
find_package(TBB REQUIRED)
find_library(ROADSENSE_NLOPT NAMES nlopt nlopt_cxx REQUIRED)

roadsense_sources(sources base road gp fusion sensing)

function(build_core target vector)
  target_sources(${target} PRIVATE ${sources})
  target_link_libraries(${target} PRIVATE Eigen3::Eigen Boost::boost TBB::tbb ${ROADSENSE_NLOPT})
  target_compile_definitions(${target} PRIVATE EIGEN_MAX_ALIGN_BYTES=32 EIGEN_DONT_PARALLELIZE)
  target_compile_options(${target} PRIVATE $<$<BOOL:${vector}>:-march=x86-64-v3> -fno-math-errno
    -fno-semantic-interposition -fvisibility-inlines-hidden)
  # A program's own Eigen code, built for another instruction set, must not replace ours.
  target_link_options(${target} PRIVATE -Wl,-Bsymbolic-functions)
endfunction()

include(${PROJECT_SOURCE_DIR}/cmake/Vector.cmake)
roadsense_library(core)
build_core(roadsense_core ${vector_always})

if(vector_twin)
  # The loader takes this twin instead wherever the processor can run it.
  set(hwcaps glibc-hwcaps/x86-64-v3)
  add_library(roadsense_core_vector SHARED)
  roadsense_target(roadsense_core_vector)
  target_include_directories(roadsense_core_vector PRIVATE include)
  build_core(roadsense_core_vector TRUE)
  set_target_properties(roadsense_core_vector PROPERTIES OUTPUT_NAME roadsense_core
    DEFINE_SYMBOL roadsense_core_EXPORTS LIBRARY_OUTPUT_DIRECTORY ${hwcaps}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  add_dependencies(roadsense_core roadsense_core_vector)
  install(TARGETS roadsense_core_vector
    LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/${hwcaps} NAMELINK_SKIP)
endif()
