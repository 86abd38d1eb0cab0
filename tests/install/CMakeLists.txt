# A user's project, which use.cmake builds.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

if(GIT)
  include(FetchContent)
  FetchContent_Declare(roadsense GIT_REPOSITORY ${GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(roadsense)
  file(GLOB headers ${roadsense_SOURCE_DIR}/*/include/roadsense/*.hpp)
else()
  find_package(roadsense 1.0 REQUIRED)
  file(GLOB headers ${CMAKE_PREFIX_PATH}/include/roadsense/*.hpp)
endif()

add_library(headers_alone OBJECT)
target_link_libraries(headers_alone PRIVATE roadsense::core roadsense::sim)
foreach(header IN LISTS headers)
  cmake_path(GET header STEM name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#include <roadsense/${name}.hpp>\n")
  target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endforeach()

add_subdirectory(${EXAMPLES} examples)
