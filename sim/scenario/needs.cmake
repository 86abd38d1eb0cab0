find_package(yaml-cpp REQUIRED)
# The target gained its namespace in yaml-cpp 0.8.
target_link_libraries(roadsense_sim PRIVATE
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
