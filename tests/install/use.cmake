# Run with -P: uses roadsense as a newcomer would, from an empty folder outside the checkout. It runs
# the default scenario, compiles each public header alone, and builds and runs the examples,
# both as they are and as each release had them.
#
#   -DBUILD=DIR   install that build into an empty prefix
#   -DDEB=FILE    unpack that package into one
#   -DGIT=URL     take the library by FetchContent
#
# COMPILER and FLAGS, if given, are those that the library was built with. GDAL says that the
# build reads Shapefiles.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND mktemp -d OUTPUT_VARIABLE work OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(require_a_map folder)
  file(READ ${work}/${folder}/summary.json summary)
  string(JSON rmse GET "${summary}" rmse)
  string(JSON prior_rmse GET "${summary}" prior_rmse)
  if(NOT rmse LESS prior_rmse OR NOT EXISTS ${work}/${folder}/map.png)
    message(FATAL_ERROR "${work}/${folder} holds no useful map")
  endif()
endfunction()

function(build source folder)
  run(${CMAKE_COMMAND} -E env "CXX=${COMPILER}" "CXXFLAGS=${FLAGS}"
    ${CMAKE_COMMAND} -S ${source} -B ${folder} -G Ninja -DCMAKE_PREFIX_PATH=${prefix} ${ARGN})
  run(${CMAKE_COMMAND} --build ${folder})
endfunction()

function(run_examples folder)
  run(${folder}/step_by_step)
  run(${folder}/own_policy run city --set policy=chase-jams --set policy.curiosity=20
    --set time.duration=30min --out ${folder}/chase)
  require_a_map(${folder}/chase)
endfunction()

set(prefix ${work}/usr)
set(examples ${prefix}/share/doc/roadsense/examples)
if(BUILD)
  # Moved after installing, since nothing may depend on where it was first put.
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/first)
  file(RENAME ${work}/first ${prefix})
elseif(DEB)
  file(REAL_PATH ${DEB} DEB)
  run(dpkg-deb --extract ${DEB} ${work})
elseif(GIT)
  set(examples ${CMAKE_CURRENT_LIST_DIR}/../../examples)
else()
  message(FATAL_ERROR "give -DBUILD, -DDEB or -DGIT before -P")
endif()

if(NOT GIT)
  run(${prefix}/bin/roadsense run city --out city)
  require_a_map(city)
endif()
if(GDAL OR DEB)
  run(${prefix}/bin/roadsense inspect ${CMAKE_CURRENT_LIST_DIR}/street.shp.zip)
endif()

build(${CMAKE_CURRENT_LIST_DIR} user -DEXAMPLES=${examples} -DGIT=${GIT})
run_examples(user/examples)
run(user/examples/own_fusion run city --set fusion=newest-reading --set time.duration=30min
  --set traffic.model=field
  --out newest)
require_a_map(newest)
run(user/examples/own_fusion compare city --vary fusion=newest-reading,raw --seeds 2
  --set time.duration=20min --set time.warmup=0s --out study)

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${work}/user/examples/step_by_step
  RESOLVED_DEPENDENCIES_VAR libraries)
if(NOT libraries MATCHES "roadsense_headless" OR libraries MATCHES "lib(sfml|X11|cairo|mpi)")
  message(FATAL_ERROR "roadsense::headless brings in ${libraries}")
endif()

if(NOT GIT)
  foreach(release release-1 release-2)
    build(${CMAKE_CURRENT_LIST_DIR}/../fixtures/${release}/examples ${release})
    run_examples(${release})
  endforeach()
  run(release-2/own_fusion run city --set fusion=newest-reading --set time.duration=30min
  --set traffic.model=field
    --out release-2/newest)
  require_a_map(release-2/newest)
endif()
file(REMOVE_RECURSE ${work})
