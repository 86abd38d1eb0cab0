cmake_minimum_required(VERSION 3.25)
project(roadsense VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "Multi-agent traffic sensing simulator with decentralised Gaussian processes")

option(ROADSENSE_SIM "Build the simulator and the program, not only the core library" ON)
option(ROADSENSE_VIEWER "Build the window" ${PROJECT_IS_TOP_LEVEL})
option(ROADSENSE_MPI "Spread work over MPI ranks" OFF)
option(ROADSENSE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ROADSENSE_BENCHMARKS "Build the benchmarks" OFF)
option(ROADSENSE_WERROR "Treat compiler warnings as errors" OFF)
set(ROADSENSE_VECTOR auto CACHE STRING
  "AVX2 and FMA: on, off, auto (if this processor has them) or both (chosen at each start)")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
include(cmake/Targets.cmake)

add_subdirectory(core)
if(ROADSENSE_SIM)
  add_subdirectory(sim)
  if(ROADSENSE_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL AND ROADSENSE_SIM)
  include(cmake/Package.cmake)
endif()
