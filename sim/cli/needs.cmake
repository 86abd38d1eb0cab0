find_package(CLI11 REQUIRED)
target_link_libraries(roadsense_sim PRIVATE CLI11::CLI11)
# Parsing the command line takes no time, and optimising the parser takes a lot.
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0
  COMPILE_DEFINITIONS "ROADSENSE_VERSION=\"${PROJECT_VERSION}\"")
