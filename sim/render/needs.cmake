pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)
target_link_libraries(roadsense_sim PRIVATE PkgConfig::cairo)
