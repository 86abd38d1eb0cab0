target_link_libraries(test_playback PRIVATE TBB::tbb)

# ThreadSanitizer does not go with another sanitizer.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# The hand-over between the simulation's thread and the window, compiled once more under
# ThreadSanitizer. These copies take the place of the library's own. Nothing of test_support is
# linked: its plain copy of shared_ptr's counting would win, and hide that from the sanitizer.
set(sources live_run.cpp player.cpp frame_history.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/sim/playback/)
add_executable(test_races ${sources} ${CMAKE_CURRENT_LIST_DIR}/hand_over_test.cpp
  support/main.cpp support/paths.cpp)
roadsense_target(test_races)
target_compile_options(test_races PRIVATE -fsanitize=thread -O0 -g1)
target_link_options(test_races PRIVATE -fsanitize=thread)
target_link_libraries(test_races PRIVATE roadsense::sim doctest::doctest TBB::tbb)
add_test(NAME races COMMAND test_races)
