# Gives a target the project's warnings and lets it include private headers by their path.
function(roadsense_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${ROADSENSE_WERROR}>:-Werror>)
endfunction()

# Sets `result` to the sources in the given folders.
function(roadsense_sources result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles assets/ and scenarios/, pictures aside, into a target: see sim/io/assets.hpp.
function(roadsense_embed_assets target)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/assets/* ${PROJECT_SOURCE_DIR}/scenarios/*)
  list(FILTER names EXCLUDE REGEX "\\.(png|gif|jpg)$")
  list(TRANSFORM names PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedAssets.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cpp)
  add_custom_command(OUTPUT ${output} DEPENDS ${script} ${files} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${names}" -DOUTPUT=${output}
            -P ${script})
  target_sources(${target} PRIVATE ${output})
endfunction()
