find_package(BZip2 REQUIRED)
find_package(date REQUIRED)
find_package(EXPAT REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(proj REQUIRED IMPORTED_TARGET proj)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(OSMIUM_INCLUDE_DIR osmium/version.hpp REQUIRED)

target_include_directories(roadsense_sim SYSTEM PRIVATE ${OSMIUM_INCLUDE_DIR})
target_link_libraries(roadsense_sim PRIVATE BZip2::BZip2 date::date-tz
  EXPAT::EXPAT PkgConfig::proj Threads::Threads ZLIB::ZLIB ${CSV_LIBRARY})
