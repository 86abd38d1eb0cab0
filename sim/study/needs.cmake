if(ROADSENSE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_link_libraries(roadsense_sim PRIVATE MPI::MPI_CXX)
  set_source_files_properties(study/cluster.cpp PROPERTIES COMPILE_DEFINITIONS ROADSENSE_MPI)
endif()
set_property(SOURCE study/store.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  ROADSENSE_VERSION="${PROJECT_VERSION}")
