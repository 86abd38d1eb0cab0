# pip installs no system package, so this names at once all those that a build lacks.
set(header_of_package
  libboost-dev=boost/version.hpp
  libbz2-dev=bzlib.h
  libcairo2-dev=cairo/cairo.h
  libcli11-dev=CLI/CLI.hpp
  libcsv-dev=csv.h
  libeigen3-dev=eigen3/Eigen/Core
  libexpat1-dev=expat.h
  libfmt-dev=fmt/core.h
  libhowardhinnant-date-dev=date/tz.h
  libnlopt-dev=nlopt.h
  libosmium2-dev=osmium/version.hpp
  libproj-dev=proj.h
  libtbb-dev=tbb/task_arena.h
  libyaml-cpp-dev=yaml-cpp/yaml.h
  libzip-dev=zip.h
  nlohmann-json3-dev=nlohmann/json.hpp
  zlib1g-dev=zlib.h)

set(missing "")
foreach(pair IN LISTS header_of_package)
  string(REGEX MATCH "(.*)=(.*)" pair ${pair})
  set(package ${CMAKE_MATCH_1})
  unset(folder)
  find_path(folder ${CMAKE_MATCH_2} NO_CACHE)
  if(NOT folder)
    list(APPEND missing ${package})
  endif()
endforeach()

find_library(iostreams boost_iostreams NO_CACHE)
find_package(PkgConfig QUIET)
find_package(Python QUIET COMPONENTS Interpreter Development.Module)
foreach(pair iostreams=libboost-iostreams-dev PKG_CONFIG_FOUND=pkg-config Python_FOUND=python3-dev)
  string(REGEX MATCH "(.*)=(.*)" pair ${pair})
  if(NOT ${CMAKE_MATCH_1})
    list(APPEND missing ${CMAKE_MATCH_2})
  endif()
endforeach()

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "roadsense needs system packages that are not installed. On Debian or Ubuntu:"
    "\n  sudo apt-get install ${missing}\nElsewhere, install their equivalents.")
endif()
