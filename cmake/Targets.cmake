# Gives a target the project's warnings and lets it include private headers by their path.
function(roadsense_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${ROADSENSE_WERROR}>:-Werror>)
  # A parent project that names no build type would otherwise get algebra far too slow to use.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O2;-DNDEBUG>")
endfunction()

# Adds the shared library roadsense::NAME, whose public headers are in the folder's include/.
function(roadsense_library name)
  add_library(roadsense_${name} SHARED)
  add_library(roadsense::${name} ALIAS roadsense_${name})
  roadsense_target(roadsense_${name})
  target_compile_features(roadsense_${name} PUBLIC cxx_std_20)
  target_include_directories(roadsense_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(roadsense_${name} PROPERTIES EXPORT_NAME ${name} INSTALL_RPATH $ORIGIN
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  install(TARGETS roadsense_${name} EXPORT roadsense)
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()

# Sets `result` to the sources in the given folders.
function(roadsense_sources result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles assets/, pictures aside, and the scenarios that need no data into a target.
function(roadsense_embed_assets target)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/assets/* ${PROJECT_SOURCE_DIR}/scenarios/*)
  list(FILTER names EXCLUDE REGEX "\\.(png|gif|jpg)$|^scenarios/.*/")
  list(TRANSFORM names PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedAssets.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cpp)
  add_custom_command(OUTPUT ${output} DEPENDS ${script} ${files} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${names}" -DOUTPUT=${output}
            -P ${script})
  target_sources(${target} PRIVATE ${output})
endfunction()
