# Most of a small file's compile time goes on its headers, so a target's sources compile as one unit.
# Names that are local to a file must therefore differ within a target.
function(roadsense_options target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ROADSENSE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-subobject-linkage
    $<$<BOOL:${ROADSENSE_WERROR}>:-Werror>)
  # Without the first two, a shared library inlines few of its own functions.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden
    -fno-math-errno)
  # A parent project that names no build type would otherwise get algebra far too slow to use.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O2;-DNDEBUG>")
endfunction()

# For a target outside the layers, which may include any private header by its path.
function(roadsense_target target)
  roadsense_options(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

# Adds the shared library roadsense::NAME. Its public headers are in the folder's include/.
function(roadsense_library name)
  add_library(roadsense_${name} SHARED)
  add_library(roadsense::${name} ALIAS roadsense_${name})
  roadsense_target(roadsense_${name})
  target_compile_features(roadsense_${name} PUBLIC cxx_std_20)
  target_include_directories(roadsense_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Every release keeps the source interface and none the binary one, so each has its own soname.
  set_target_properties(roadsense_${name} PROPERTIES EXPORT_NAME ${name} INSTALL_RPATH $ORIGIN
    VERSION ${PROJECT_VERSION})
  install(TARGETS roadsense_${name} EXPORT roadsense)
endfunction()

# roadsense_layer(FOLDER [COLD] IN LIBRARY [USES LAYER...] [LINKS OTHER_LIBRARY...])
#
# Compiles a folder into roadsense::LIBRARY, as the target roadsense_layer_FOLDER. Its include path
# holds links to its own folder and to the layers below it, so any other include is not found.
# A run spends little time in a COLD layer, so that is optimised less, and compiles a quarter faster.
function(roadsense_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer COLD IN "USES;LINKS")
  set(target roadsense_layer_${name})
  roadsense_sources(sources ${name})
  add_library(${target} OBJECT ${sources})
  roadsense_options(${target})
  if(layer_COLD)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()

  file(RELATIVE_PATH visible ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  foreach(used IN LISTS layer_USES)
    get_target_property(below roadsense_layer_${used} ROADSENSE_VISIBLE)
    list(APPEND visible ${below})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(REMOVE_RECURSE ${root})
  file(MAKE_DIRECTORY ${root}/core ${root}/sim)
  foreach(folder IN LISTS visible)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  endforeach()

  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
    ROADSENSE_VISIBLE "${visible}")
  target_include_directories(${target} PRIVATE ${root} ${PROJECT_SOURCE_DIR}/core/include include)
  target_link_libraries(${target} PRIVATE ${layer_LINKS})
  target_sources(roadsense_${layer_IN} PRIVATE $<TARGET_OBJECTS:${target}>)
  target_link_libraries(roadsense_${layer_IN} PRIVATE ${layer_LINKS})
endfunction()

# For a large target: each folder within `parent` compiles as a unit of its own.
function(roadsense_unit_for_each_folder target parent)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  file(GLOB folders LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${parent} ${parent}/*)
  foreach(folder IN LISTS folders)
    roadsense_sources(sources ${parent}/${folder})
    set_property(SOURCE ${sources} PROPERTY UNITY_GROUP ${folder})
  endforeach()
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
  list(FILTER names EXCLUDE REGEX "\\.(png|gif|jpg|svg)$|^scenarios/.*/")
  list(TRANSFORM names PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedAssets.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cpp)
  add_custom_command(OUTPUT ${output} DEPENDS ${script} ${files} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${names}" -DOUTPUT=${output}
            -P ${script})
  target_sources(${target} PRIVATE ${output})
endfunction()
