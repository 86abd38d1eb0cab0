// GDAL brings a hundred libraries with it, so it lives in a module that is loaded only for its
// files.
#include <dlfcn.h>
#include <fmt/format.h>

#include "core/base/interrupt.hpp"
#include "sim/io/network/formats/network_formats.hpp"
#include "sim/io/network/gis/line_features.hpp"
#include "sim/io/packed/archive.hpp"

namespace roadsense {
namespace {

/// From beside this library. It stays loaded.
ReadLayer* load_reader() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&load_reader), &library);
  const std::filesystem::path module =
      std::filesystem::path(library.dli_fname).replace_filename("libroadsense_gis.so");
  void* const handle = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const reader = handle == nullptr ? nullptr : dlsym(handle, kReadLayerSymbol);
  if (reader != nullptr) return reinterpret_cast<ReadLayer*>(reader);
  throw InputError(fmt::format(
      "is a Shapefile or a GeoPackage, which needs the part of roadsense that is built with GDAL "
      "({}); build it with libgdal-dev installed, or save the layer as GeoJSON",
      dlerror()));
}

std::string path_for_gdal(const std::filesystem::path& file) {
  if (!is_zipped(file)) return absolute(file);
  const std::filesystem::path zip = file_on_disk(file);
  check_unpacked_size(zip);
  return "/vsizip/{" + absolute(zip).string() + "}" +
         (file == zip ? "" : "/" + file.lexically_relative(zip).string());
}

}  // namespace

NetworkDraft read_gis_layer(const NetworkOptions& options, const Warn& warn) {
  LineFeatures lines(options);
  std::string crs;
  const FeatureSink add = [&](Feature& feature) {
    stop_if_interrupted();
    lines.add(feature);
  };
  load_reader()(path_for_gdal(options.file), options.layer, add, crs);
  return lines.finish(crs, warn);
}

}  // namespace roadsense
