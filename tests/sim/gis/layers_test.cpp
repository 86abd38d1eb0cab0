// Shapefiles and GeoPackages, which GDAL writes here as ogr2ogr would.
#include <cpl_string.h>
#include <doctest/doctest.h>
#include <gdal.h>
#include <gdal_utils.h>

#include "sim/io/geo/projection.hpp"
#include "tests/sim/io/files.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

using doctest::Approx;

const std::string kKeys =
    "columns: {id: SEG_NO, direction: FLOW, limit: POSTED, class: CATEGORY}, speed_unit: mph, "
    "directions: {forward: [W], backward: [A], both: [T]}";

struct Streets : Files {
  Streets() {
    const std::string local = "`POSTED`:25,`CATEGORY`:`Local Street`,`NAME`:`Café Row`";
    write("streets.geojson",
          feature_collection(
              {line_feature("`SEG_NO`:71,`FLOW`:`W`,`POSTED`:40,`CATEGORY`:`Arterial`", {4, 5}),
               line_feature("`SEG_NO`:72,`FLOW`:`A`," + local, {6, 5}),
               line_feature("`SEG_NO`:73,`FLOW`:`T`," + local, {5, 8}),
               line_feature("`SEG_NO`:74,`FLOW`:`T`,`CATEGORY`:`Trail`", {5, 2})}));
  }

  void save_as(const std::string& name, const std::string& arguments = "") const {
    GDALAllRegister();
    GDALDatasetH source =
        GDALOpenEx((*this / "streets.geojson").c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr);
    CPLStringList words(CSLTokenizeString(arguments.c_str()));
    GDALVectorTranslateOptions* options = GDALVectorTranslateOptionsNew(words.List(), nullptr);
    GDALDatasetH saved =
        GDALVectorTranslate((*this / name).c_str(), nullptr, 1, &source, options, nullptr);
    GDALVectorTranslateOptionsFree(options);
    GDALClose(source);
    REQUIRE(saved != nullptr);
    GDALClose(saved);
  }

  RoadMap read(const std::string& name, const std::string& keys = "") {
    return network("file: " + name + ", " + kKeys + ", " + keys);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Streets, "a layer gives the same network in any file and coordinate system") {
  save_as("plain.shp");
  save_as("feet.shp", "-t_srs \"+proj=utm +zone=32 +datum=WGS84 +units=us-ft\" -dim XYZ");
  save_as("windows.shp", "-lco ENCODING=CP1252");
  save_as("packed.shp.zip");
  save_as("multi.gpkg", "-t_srs EPSG:3857 -nlt MULTILINESTRING");
  save_as("north-first.gpkg", "-t_srs EPSG:3035 -nlt MULTICURVE");
  std::vector<std::pair<std::string, std::string>> parts{{"__MACOSX/._plain.shp", ""}};
  for (const std::string ending : {".shp", ".shx", ".dbf", ".prj"})
    parts.emplace_back("a/b/roads" + ending, read_file(*this / ("plain" + ending)));
  write("deep.zip", zipped(parts));
  write("package.zip", zipped({{"data/roads.gpkg", read_file(*this / "multi.gpkg")}}));
  for (const char* name :
       {"deep.zip", "deep.zip/a/b/roads.shp", "package.zip", "streets.geojson", "plain.shp",
        "feet.shp", "windows.shp", "packed.shp.zip", "multi.gpkg", "north-first.gpkg"}) {
    CAPTURE(std::string(name));
    const RoadMap map = read(name);
    CHECK(warnings == "");
    CHECK(ids_of(map) == Names{"71", "72", "73:0:1", "73:1:0"});
    CHECK(links_of(map).contains("71>72"));
    CHECK(segment(map, "71").road_class == RoadClass::primary);
    CHECK(segment(map, "71").speed_limit_kmh.value() == Approx(64.37376));
    CHECK(segment(map, "71").length_m == Approx(78.847).epsilon(1e-3));
    CHECK(segment(map, "72").name == "Café Row");
    CHECK(map.projection->to_earth(segment(map, "72").shape.back()).longitude == Approx(7.002));
  }
}

TEST_CASE_FIXTURE(Streets, "network.layer chooses among several layers of lines") {
  save_as("city.gpkg", "-nln streets");
  save_as("city.gpkg", "-update -nln arterials -where \"SEG_NO = 71\"");
  CHECK_REFUSED(read("city.gpkg"), "several layers of lines; network.layer names one of");
  CHECK(ids_of(read("city.gpkg", "layer: Arterials")) == Names{"71"});
  CHECK_REFUSED(read("city.gpkg", "layer: roads"), "no layer 'roads'");
}

TEST_CASE_FIXTURE(Streets, "a Shapefile that lacks a part, or is damaged, gets the cause") {
  save_as("a.shp", "-t_srs EPSG:32632");
  std::filesystem::remove(*this / "a.prj");
  CHECK(segment(read("a.shp"), "71").length_m == Approx(78.85).epsilon(1e-3));
  CHECK_SAYS(warnings, "network.coordinate_unit settles it");
  const std::string whole = read_file(*this / "a.shp");
  write("a.shp", whole.substr(0, whole.size() - 30));
  CHECK_REFUSED(read("a.shp"), "cannot be read");
  write("a.shp", whole);
  std::filesystem::remove(*this / "a.dbf");
  CHECK_REFUSED(read("a.shp"), "its .dbf file must lie beside it");
  std::filesystem::remove(*this / "a.shx");
  CHECK_REFUSED(read("a.shp"), "a.shx");
}

TEST_CASE_FIXTURE(Streets, "the program loads its module for GDAL, and says so if that is absent") {
  save_as("a.gpkg");
  const std::string file = *this / "a.gpkg";
  CHECK(run_roadsense({"inspect", file}).status == 0);

  for (const auto& library : std::filesystem::directory_iterator(build_dir() / "sim")) {
    if (library.path().filename().string().starts_with("libroadsense_headless.so"))
      std::filesystem::create_symlink(library, *this / library.path().filename());
  }
  const Outcome without = run_program(
      {"env", "LD_LIBRARY_PATH=" + path().string(), build_dir() / "roadsense", "inspect", file});
  CHECK(without.status == 2);
  CHECK_SAYS(without.err, "save the layer as GeoJSON");
}

TEST_CASE_FIXTURE(Streets, "a Shapefile's Logical T is true") {
  write("streets.geojson",
        feature_collection({line_feature("`oneway`:`T`,`highway`:`primary`", {1, 2}),
                            line_feature("`oneway`:`F`,`highway`:`primary`", {2, 3}),
                            line_feature("`oneway`:null,`highway`:`primary`", {3, 6})}));
  save_as("a.shp", "-lco RESIZE=YES");
  std::string table = read_file(*this / "a.dbf");
  table[table.find("oneway") + 11] = 'L';
  write("a.dbf", table);
  CHECK(ids_of(network("file: a.shp")) == Names{"1", "2:0:1", "2:1:0", "3:0:1", "3:1:0"});
  CHECK(links_of(network("file: a.shp")).contains("1>2:0:1"));
}

}  // namespace roadsense::test
