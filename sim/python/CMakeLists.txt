# The Python package. In a build tree it stands whole in python/roadsense, for PYTHONPATH.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

roadsense_sources(sources native)
nanobind_add_module(roadsense_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
roadsense_target(roadsense_python)
target_link_libraries(roadsense_python PRIVATE roadsense::sim ${common})
set(package ${PROJECT_BINARY_DIR}/python/roadsense)
set_target_properties(roadsense_python PROPERTIES OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)

if(ROADSENSE_GDAL)
  add_dependencies(roadsense_python roadsense_gis)
endif()

file(GLOB modules CONFIGURE_DEPENDS roadsense/*.py*)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  set(libraries roadsense_core roadsense_headless roadsense_sim)
  install(TARGETS roadsense_python LIBRARY DESTINATION roadsense COMPONENT python)
  # A wheel holds no links, so each library goes in once, under its soname.
  install(TARGETS ${libraries} LIBRARY DESTINATION roadsense/lib COMPONENT python NAMELINK_SKIP)
  if(ROADSENSE_GDAL)
    install(TARGETS roadsense_gis LIBRARY DESTINATION roadsense/lib COMPONENT python)
  endif()
  if(ROADSENSE_SUMO)
    install(TARGETS roadsense_sumo RUNTIME DESTINATION roadsense/lib COMPONENT python)
  endif()
  if(TARGET roadsense_core_vector)
    install(TARGETS roadsense_core_vector
      LIBRARY DESTINATION roadsense/lib/glibc-hwcaps/x86-64-v3 COMPONENT python NAMELINK_SKIP)
  endif()
  # PROJ looks for its database in ../share/proj from its library, which auditwheel puts in lib.
  pkg_get_variable(proj_data proj datadir)
  install(FILES ${proj_data}/proj.db DESTINATION roadsense/share/proj COMPONENT python OPTIONAL)
endif()
