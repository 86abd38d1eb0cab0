// The module that reads Shapefiles and GeoPackages through GDAL.
#include <cpl_string.h>
#include <fmt/format.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <fmt/ranges.h>
#include <array>
#include <memory>
#include <mutex>
#include <roadsense/error.hpp>
#include <set>

#include "sim/io/network/gis/feature.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

template <auto Free>
struct Freeing {
  void operator()(void* held) const { Free(held); }
};
template <auto Free>
using Owned = std::unique_ptr<void, Freeing<Free>>;

/// Keeps GDAL's messages off standard error.
struct Quiet {
  Quiet() {
    CPLPushErrorHandler(&CPLQuietErrorHandler);
    CPLErrorReset();
  }
  ~Quiet() { CPLPopErrorHandler(); }
  Quiet(const Quiet&) = delete;
  Quiet& operator=(const Quiet&) = delete;
};

void check_no_failure() {
  if (CPLGetLastErrorType() >= CE_Failure)
    throw InputError(fmt::format("cannot be read: {}", CPLGetLastErrorMsg()));
}

bool is_line(OGRwkbGeometryType type) {
  const OGRwkbGeometryType plain = OGR_GT_Flatten(OGR_GT_GetLinear(type));
  return plain == wkbLineString || plain == wkbMultiLineString;
}

OGRLayerH choose_layer(GDALDatasetH dataset, const std::string& wanted) {
  std::vector<OGRLayerH> layers;
  std::vector<std::string> names;
  for (int i = 0; i < GDALDatasetGetLayerCount(dataset); ++i) {
    OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
    const OGRwkbGeometryType type = OGR_L_GetGeomType(layer);
    names.push_back(in_quotes(OGR_L_GetName(layer)));
    if (wanted.empty() ? is_line(type) || type == wkbUnknown
                       : lower_case(wanted) == lower_case(OGR_L_GetName(layer)))
      layers.push_back(layer);
  }
  if (layers.size() == 1) return layers.front();
  throw InputError(fmt::format("has {}; network.layer names one of {}",
                               !wanted.empty()  ? "no layer " + in_quotes(wanted)
                               : layers.empty() ? "no layer of lines"
                                                : "several layers of lines",
                               fmt::join(names, ", ")));
}

std::string field_text(OGRFeatureH row, int field) {
  if (OGR_F_IsFieldSetAndNotNull(row, field) == 0) return "";
  if (OGR_Fld_GetType(OGR_F_GetFieldDefnRef(row, field)) == OFTReal)
    return fmt::to_string(OGR_F_GetFieldAsDouble(row, field));
  const char* text = OGR_F_GetFieldAsString(row, field);
  if (CPLIsUTF8(text, -1) != 0) return std::string(trim(text));
  throw InputError(
      "has text that is not UTF-8; name its encoding, such as 1252, in a .cpg file beside it");
}

void add_parts(OGRGeometryH geometry, Feature& feature) {
  const Owned<&OGR_G_DestroyGeometry> lines(
      OGR_G_ForceToMultiLineString(OGR_G_GetLinearGeometry(geometry, 0, nullptr)));
  std::size_t positions = 0;
  for (int part = 0; part < OGR_G_GetGeometryCount(lines.get()); ++part) {
    OGRGeometryH line = OGR_G_GetGeometryRef(lines.get(), part);
    const int count = OGR_G_GetPointCount(line);
    if ((positions += count) > input_limit::kPartsOfOneRoad) {
      throw InputError(fmt::format("a feature has more than the limit of {} positions",
                                   input_limit::kPartsOfOneRoad));
    }
    std::vector<Point>& points = feature.parts.emplace_back();
    for (int i = 0; i < count; ++i) points.push_back({OGR_G_GetX(line, i), OGR_G_GetY(line, i)});
  }
}

/// The Logical fields of a Shapefile, which GDAL before 3.9 hands over as the text T or F.
std::set<int> logical_fields(GDALDatasetH dataset, OGRLayerH layer) {
  std::set<int> fields;
  const CPLStringList files(GDALGetFileList(dataset));
  for (int i = 0; i < files.size(); ++i) {
    if (lower_case(CPLGetFilename(files[i])) != lower_case(OGR_L_GetName(layer)) + ".dbf") continue;
    const std::unique_ptr<VSILFILE, int (*)(VSILFILE*)> table(VSIFOpenL(files[i], "rb"),
                                                              &VSIFCloseL);
    // The file's header, and then one for each field, whose twelfth byte is its type.
    std::array<char, 32> header{};
    for (int field = -1; table && field < OGR_FD_GetFieldCount(OGR_L_GetLayerDefn(layer)) &&
                         VSIFReadL(header.data(), header.size(), 1, table.get()) == 1;
         ++field) {
      if (field >= 0 && header[11] == 'L') fields.insert(field);
    }
  }
  return fields;
}

std::string logical_text(const std::string& value) {
  if (is_one_of(lower_case(value), {"t", "y", "1"})) return "true";
  return is_one_of(lower_case(value), {"f", "n", "0"}) ? "false" : "";
}

Feature feature_of(OGRFeatureH row, const std::string& key_column, const std::set<int>& logical) {
  Feature feature;
  if (!key_column.empty()) feature.properties[key_column] = std::to_string(OGR_F_GetFID(row));
  for (int field = 0; field < OGR_F_GetFieldCount(row); ++field) {
    const char* name = OGR_Fld_GetNameRef(OGR_F_GetFieldDefnRef(row, field));
    const std::string text = field_text(row, field);
    feature.properties[lower_case(name)] = logical.contains(field) ? logical_text(text) : text;
  }
  OGRGeometryH geometry = OGR_F_GetGeometryRef(row);
  feature.is_line = geometry != nullptr && is_line(OGR_G_GetGeometryType(geometry));
  if (feature.is_line) add_parts(geometry, feature);
  return feature;
}

std::string crs_of(OGRLayerH layer) {
  OGRSpatialReferenceH system = OGR_L_GetSpatialRef(layer);
  if (system == nullptr || OSRIsLocal(system) != 0) return "";
  const char* name = OSRGetName(system);
  if (name != nullptr && std::string_view(name).starts_with("Undefined")) return "";
  constexpr std::array<const char*, 2> kOptions{"FORMAT=WKT2_2018", nullptr};
  char* text = nullptr;
  OSRExportToWktEx(system, &text, kOptions.data());
  const Owned<&VSIFree> owner(text);
  return text == nullptr ? "" : text;
}

}  // namespace

extern "C" ReadLayer roadsense_read_layer;

void roadsense_read_layer(const std::string& file, const std::string& wanted,
                          const FeatureSink& sink, std::string& crs) {
  static std::once_flag registered;
  const Quiet quiet;
  std::call_once(registered, &GDALAllRegister);
  CPLErrorReset();
  // No others, since some of GDAL's formats can name further files, or addresses.
  constexpr std::array<const char*, 3> kDrivers{"ESRI Shapefile", "GPKG", nullptr};
  const Owned<&GDALClose> dataset(GDALOpenEx(file.c_str(), GDAL_OF_VECTOR | GDAL_OF_READONLY,
                                             kDrivers.data(), nullptr, nullptr));
  if (!dataset) {
    check_no_failure();
    throw InputError("is no Shapefile or GeoPackage that GDAL can open");
  }
  OGRLayerH layer = choose_layer(dataset.get(), wanted);
  const std::string key_column = lower_case(OGR_L_GetFIDColumn(layer));
  if (key_column.empty() && OGR_FD_GetFieldCount(OGR_L_GetLayerDefn(layer)) == 0)
    throw InputError("has no attributes; its .dbf file must lie beside it");
  crs = crs_of(layer);
  const std::set<int> logical = logical_fields(dataset.get(), layer);
  CPLErrorReset();
  while (const Owned<&OGR_F_Destroy> row{OGR_L_GetNextFeature(layer)}) {
    check_no_failure();
    Feature feature = feature_of(row.get(), key_column, logical);
    sink(feature);
  }
  check_no_failure();
}

}  // namespace roadsense
