find_package(Boost 1.74 REQUIRED COMPONENTS iostreams)
find_package(Threads REQUIRED)
target_link_libraries(roadsense_sim PRIVATE Boost::iostreams Threads::Threads)
