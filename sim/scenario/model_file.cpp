#include "sim/scenario/model_file.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>
#include <numeric>
#include <sstream>

#include "sim/io/text/moment.hpp"
#include "sim/scenario/keys/blocks.hpp"
#include "sim/scenario/names.hpp"

// A model file is a short YAML document for people and, with a history, a second one of tables. The
// second may be far larger than a scenario is allowed to be.
namespace roadsense {
namespace {

static_assert(std::endian::native == std::endian::little, "tables are stored little-endian");

constexpr std::uint64_t kVersion = 2;
constexpr std::string_view kTablesMark = "\n---";
constexpr ParameterSet<std::string_view> kKeys{"signal_sd", "local_sd",     "flicker_sd",
                                               "noise_sd",  "length_scale", "memory"};
constexpr ParameterSet<Dimension> kDimensions{Dimension::speed, Dimension::speed,  Dimension::speed,
                                              Dimension::speed, Dimension::length, Dimension::time};

YAML::Binary binary(const std::vector<float>& table) {
  return {reinterpret_cast<const unsigned char*>(table.data()), table.size() * sizeof(float)};
}

std::string tables_yaml(const History& history, const Network& network) {
  YAML::Emitter out;
  out << YAML::BeginMap << "segments" << YAML::Flow << YAML::BeginSeq;
  for (const SegmentIndex s : history.segments) out << YAML::DoubleQuoted << network.segment(s).id;
  out << YAML::EndSeq << "free_flow" << binary(history.free_flow_kmh);
  out << "mean" << binary(history.mean_kmh) << "scale" << binary(history.scale);
  if (history.co_movement.rank > 0) {
    out << "factors" << binary(history.co_movement.factors);
    out << "trust" << binary(history.co_movement.trust);
  }
  out << YAML::EndMap;
  return out.c_str();
}

/// Reads the second document, and refuses numbers that no history could hold.
class Tables {
 public:
  Tables(const std::string& text, std::filesystem::path file)
      : file_(std::move(file)), root_(YAML::Load(text)) {}

  void read(History& history, const Network& network) const {
    read_segments(history, network);
    const std::size_t count = history.segments.size();
    constexpr float kTiny = 1e-6F;
    constexpr float kHuge = 1e6F;
    history.free_flow_kmh = table("free_flow", count, kTiny, kHuge);
    history.mean_kmh = table("mean", count * kSlots, -kHuge, kHuge);
    history.scale = table("scale", count * kSlots, kTiny, kHuge);
    CoMovement& co_movement = history.co_movement;
    if (co_movement.rank == 0) return;
    co_movement.trust = table("trust", count, 0, 1);
    co_movement.factors = table("factors", count * co_movement.rank, -1, 1);
    for (std::size_t j = 0; j < count; ++j) {
      const auto first = co_movement.factors.begin() + j * co_movement.rank;
      if (std::inner_product(first, first + co_movement.rank, first, 0.0) > 1) {
        throw damaged("factors");
      }
    }
  }

 private:
  InputError damaged(const std::string& key) const {
    return {file_, 0, fmt::format("the history's '{}' is damaged; fit the model again", key)};
  }

  void read_segments(History& history, const Network& network) const {
    std::vector<bool> seen(network.size());
    for (const std::string& id : root_["segments"].as<std::vector<std::string>>()) {
      const auto segment = network.find(id);
      if (!segment) {
        throw InputError(
            file_, 0, fmt::format("was fitted on another network: this has no segment '{}'", id));
      }
      if (seen[*segment]) throw damaged("segments");
      seen[*segment] = true;
      history.segments.push_back(*segment);
    }
    if (history.segments.empty()) throw damaged("segments");
  }

  std::vector<float> table(const std::string& key, std::size_t count, float min, float max) const {
    // yaml-cpp 0.7 reads out of bounds when it decodes a byte beyond ASCII.
    const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
    if (!std::ranges::all_of(root_[key].Scalar(), is_ascii)) throw damaged(key);
    const auto bytes = root_[key].as<YAML::Binary>();
    if (bytes.size() != count * sizeof(float)) throw damaged(key);
    std::vector<float> values(count);
    std::memcpy(values.data(), bytes.data(), bytes.size());
    const auto in_range = [&](float value) { return value >= min && value <= max; };
    if (!std::all_of(values.begin(), values.end(), in_range)) throw damaged(key);
    return values;
  }

  std::filesystem::path file_;
  YAML::Node root_;
};

Entry required(Block& block, std::string_view key, const Entry& parent) {
  if (auto entry = block[key]) return *entry;
  throw parent.error(fmt::format("has no '{}'; fit the model again", key));
}

void read_parameters(const Entry& entry, Model& model, const Registry::KernelEntry& own) {
  entry.block([&](Block& block) {
    required(block, "kernel", entry);
    block["mean"];
    block["noise_sd"];
    for (std::size_t i = 0; i < Parameters::kCount; ++i) {
      if (kKeys[i] != "noise_sd") required(block, kKeys[i], entry);
    }
  });
  ModelOptions options;
  keys::model(options, {&own, own.make ? 1U : 0U}).read(entry);
  model.registered_kernel = options.registered_kernel.name;
  model.kernel = options.kernel.value_or(model.kernel);
  model.mean_kmh = options.mean_kmh;
  model.parameters = given_parameters(options);
}

History read_history_header(const Entry& entry) {
  History history;
  entry.block([&](Block& block) {
    history.sd_kmh = required(block, "sd", entry).quantity({Dimension::speed, 1e-3, 1e6});
    history.co_movement.rank = required(block, "factors", entry).count(0, 100'000);
  });
  return history;
}

DataSpan read_span(const Entry& entry) {
  DataSpan span;
  entry.block([&](Block& block) {
    span.from = required(block, "from", entry).parsed(parse_moment);
    span.until = required(block, "until", entry).parsed(parse_moment);
    if (const auto id = block["recording"]) span.recording = id->text();
    if (const auto start = block["recording_start"])
      span.recording_start_s = start->quantity(kAnyNumber);
  });
  return span;
}

std::string span_yaml(const DataSpan& span) {
  std::string text = fmt::format("span:\n  from: {}\n  until: {}\n", format_moment(span.from),
                                 format_moment(span.until));
  if (span.recording.empty()) return text;
  return text + fmt::format("  recording: {}\n  recording_start: {}\n", span.recording,
                            span.recording_start_s);
}

Model read_header(const std::string& text, const std::filesystem::path& file,
                  const RegisteredKernel& own) {
  const Value document = parse_yaml(text, file);
  const std::filesystem::path folder = file.parent_path();
  const Entry root(document, "", folder);
  Model model;
  root.block([&](Block& block) {
    const Entry version = required(block, "model_version", root);
    if (version.count(1) > kVersion) {
      throw version.error(fmt::format("this roadsense reads up to version {}", kVersion));
    }
    read_parameters(required(block, "model", root), model, own);
    if (const auto share = block["free_flow_share"]) {
      model.free_flow_share = share->quantity({Dimension::none, 0, 1000});
    }
    if (const auto span = block["span"]) model.span = read_span(*span);
    if (const auto history = block["history"]) model.history = read_history_header(*history);
  });
  return model;
}

}  // namespace

std::string Model::kernel_name() const {
  if (kernel == KernelKind::registered) return registered_kernel;
  return std::string(spelling::kKernels[static_cast<std::size_t>(kernel)]);
}

GivenParameters given_parameters(const ModelOptions& options) {
  return {options.signal_sd_kmh, options.local_sd_kmh,   options.flicker_sd_kmh,
          options.noise_sd_kmh,  options.length_scale_m, options.memory_s};
}

std::string model_block_yaml(const Model& model) {
  std::string text = fmt::format("model:\n  kernel: {}\n", model.kernel_name());
  const auto add = [&](std::string_view key, std::optional<double> value, Dimension dimension) {
    if (!value) return;
    text += fmt::format("  {}: {}\n", key,
                        std::isfinite(*value) ? format_quantity(*value, dimension)
                                              : std::string(spelling::kForever));
  };
  add("mean", model.mean_kmh, Dimension::speed);
  for (std::size_t i = 0; i < Parameters::kCount; ++i) {
    add(kKeys[i], model.parameters[i], kDimensions[i]);
  }
  return text;
}

std::string model_yaml(const Model& model, const Network& network) {
  std::string text = fmt::format(
      "# Made by roadsense fit. A scenario loads it with model.file.\n"
      "model_version: {}\n{}",
      kVersion, model_block_yaml(model));
  if (model.span) text += span_yaml(*model.span);
  if (model.history) {
    text += fmt::format("history:\n  sd: {}\n  factors: {}{}\n{}\n",
                        format_quantity(model.history->sd_kmh, Dimension::speed),
                        model.history->co_movement.rank, kTablesMark,
                        tables_yaml(*model.history, network));
  } else if (!model.mean_kmh) {
    text += fmt::format("free_flow_share: {}\n", model.free_flow_share);
  }
  return text;
}

bool is_model_file(const std::filesystem::path& file) {
  std::string head(4096, ' ');
  std::ifstream(file).read(head.data(), head.size());
  return head.find("model_version:") != std::string::npos;
}

Model read_model(const std::filesystem::path& file, const Network& network,
                 const RegisteredKernel& own) {
  if (!is_model_file(file))
    throw InputError(file, 0, "is no model file; 'roadsense fit' makes one");
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string text = std::move(content).str();
  const std::size_t mark =
      std::min(text.find(kTablesMark, text.find("model_version")), text.size());
  // With its last line's end whole, which on Windows is two characters.
  Model model = read_header(text.substr(0, mark + 1), file, own);
  if (!model.history) return model;
  try {
    Tables(text.substr(mark), file).read(*model.history, network);
  } catch (const YAML::Exception&) {
    throw InputError(file, 0, "the history is cut short or damaged; fit the model again");
  }
  return model;
}

}  // namespace roadsense
