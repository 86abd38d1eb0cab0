# Run with -P: uses roadsense as a newcomer would, from an empty folder outside the checkout. It runs
# the default scenario, compiles each public header alone, and builds and runs the examples.
#
#   -DBUILD=DIR   install that build into an empty prefix
#   -DDEB=FILE    unpack that package into one
#   -DGIT=URL     take the library by FetchContent
#
# COMPILER and FLAGS, if given, are those that the library was built with.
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

run(${CMAKE_COMMAND} -E env "CXX=${COMPILER}" "CXXFLAGS=${FLAGS}"
  ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B user -G Ninja -DCMAKE_PREFIX_PATH=${prefix}
  -DEXAMPLES=${examples} -DGIT=${GIT})
run(${CMAKE_COMMAND} --build user)
run(user/examples/step_by_step)
run(user/examples/own_policy run city --set policy=chase-jams --set policy.curiosity=20
  --set time.duration=30min --out chase)
require_a_map(chase)
file(REMOVE_RECURSE ${work})
