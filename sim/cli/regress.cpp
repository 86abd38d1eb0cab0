#include "core/regression/regress.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <boost/algorithm/string.hpp>
#include <chrono>
#include <cmath>
#include <sstream>

#include "sim/cli/command.hpp"
#include "sim/io/output/staged_output.hpp"
#include "sim/io/table/csv_writer.hpp"
#include "sim/io/table/point_tables.hpp"
#include "sim/io/text/quantity.hpp"
#include "sim/render/chart/regression_chart.hpp"
#include "sim/study/report/text_table.hpp"
#include "sim/study/runner/cluster.hpp"

namespace roadsense {
namespace {

struct RegressArguments {
  std::string train;
  std::string query;
  std::string methods = "full";
  std::optional<std::uint64_t> blocks;
  std::optional<std::uint64_t> support;
  std::string support_file;
  std::optional<double> signal_sd;
  std::string length_scales;
  std::optional<double> noise_sd;
  bool learn = false;
  std::string plot;
  std::string out;
};

struct Answer {
  std::string method;
  RegressionOptions options;
  RegressionResult prediction;
  double seconds = 0;
};

std::vector<std::string> comma_list(const std::string& text) {
  std::vector<std::string> items;
  boost::split(items, text, [](char c) { return c == ','; });
  for (std::string& item : items) boost::trim(item);
  return items;
}

/// One for each method, still to be computed.
std::vector<Answer> wanted_answers(const RegressArguments& given, const TrainingTable& train,
                                   const Context& context) {
  if (given.support && !given.support_file.empty()) {
    throw InputError("give --support or --support-file, not both");
  }
  RegressionOptions options{.blocks = given.blocks};
  options.support_count = given.support.value_or(options.support_count);
  if (!given.support_file.empty())
    options.support = read_points(given.support_file, train, context.warn).points;
  std::vector<Answer> answers;
  for (const std::string& method : comma_list(given.methods)) {
    options.method = regression_method(method);
    answers.push_back({method, options});
  }
  return answers;
}

/// All methods share them, so that they differ in nothing else.
Hyperparameters hyperparameters(const RegressArguments& given, const TrainingData& data,
                                const RegressionOptions& options) {
  KnownHyperparameters known{given.signal_sd, {}, given.noise_sd, given.learn};
  if (!given.length_scales.empty()) try {
      for (const std::string& text : comma_list(given.length_scales)) {
        known.length_scales.push_back(parse_quantity(text, Dimension::none));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("--length-scale: {}", error.what()));
    }
  if (known.guessed || !known.signal_sd || !known.noise_sd || known.length_scales.empty()) {
    return learn_hyperparameters(data, options, known);
  }
  return {*known.signal_sd, known.length_scales, *known.noise_sd};
}

std::string answers_csv(const std::vector<Answer>& answers) {
  std::ostringstream out;
  CsvWriter csv(out);
  if (answers.size() > 1) csv.cell("method");
  csv.row("mean", "sd");
  for (const Answer& answer : answers) {
    for (std::size_t i = 0; i < answer.prediction.mean.size(); ++i) {
      if (answers.size() > 1) csv.cell(answer.method);
      csv.row(answer.prediction.mean[i], answer.prediction.sd[i]);
    }
  }
  return out.str();
}

TextTable results_table(const std::vector<Answer>& answers, const std::vector<double>& truth) {
  TextTable table{"", {{"method", "time (ms)"}}};
  if (answers.size() > 1) table.rows.front().emplace_back("speed-up");
  if (!truth.empty()) table.rows.front().insert(table.rows.front().end(), {"error", "rmse"});
  for (const Answer& answer : answers) {
    std::vector<std::string> row{answer.method, rounded(1000 * answer.seconds)};
    if (answers.size() > 1) row.push_back(rounded(answers[0].seconds / answer.seconds));
    if (!truth.empty()) {
      double squares = 0;
      for (std::size_t i = 0; i < truth.size(); ++i) {
        squares += std::pow(answer.prediction.mean[i] - truth[i], 2);
      }
      row.push_back(fmt::format("{:.6f}", std::sqrt(squares)));
      row.push_back(fmt::format("{:.6f}", std::sqrt(squares / truth.size())));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

void check_plot(const std::string& plot, const TrainingTable& train) {
  if (!boost::iends_with(plot, ".svg") && !boost::iends_with(plot, ".png")) {
    throw InputError(fmt::format("--plot {}: the name must end in .svg or .png", plot));
  }
  if (train.data.inputs.dimensions != 1) {
    throw InputError(fmt::format("--plot draws one input, and the training table has {}",
                                 train.data.inputs.dimensions));
  }
}

Chart plot_of(const TrainingTable& train, const Points& queries, const Hyperparameters& kernel,
              const std::vector<Answer>& answers, const Ranks& ranks) {
  const Points grid = regression_grid(train.data, queries);
  std::vector<RegressionCurve> curves;
  curves.reserve(answers.size());
  for (const Answer& answer : answers) {
    curves.push_back({answer.method, regress(train.data, grid, kernel, answer.options, ranks)});
  }
  Chart chart = regression_chart(train.data, grid, curves);
  chart.x.label = train.input_names.front();
  chart.y.label = train.target_name;
  return chart;
}

void regress_tables(const RegressArguments& given, const Context& context) {
  const Cluster cluster;
  const TrainingTable train = read_training_table(given.train, context.warn);
  const PointTable queries = read_points(given.query, train, context.warn);
  std::vector<Answer> answers = wanted_answers(given, train, context);
  if (!given.plot.empty()) check_plot(given.plot, train);
  Outputs outputs({given.train, given.query, given.support_file});
  StagedFile* out = cluster.leads() ? &outputs.file(given.out) : nullptr;
  StagedFile* plot = out && !given.plot.empty() ? &outputs.file(given.plot) : nullptr;

  const Hyperparameters kernel = hyperparameters(given, train.data, answers.front().options);
  for (Answer& answer : answers) {
    const auto began = std::chrono::steady_clock::now();
    answer.prediction =
        regress(train.data, queries.points, kernel, answer.options, cluster.ranks());
    answer.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  }
  const Chart chart = given.plot.empty()
                          ? Chart{}
                          : plot_of(train, queries.points, kernel, answers, cluster.ranks());
  if (!out) return;

  const double least_noise = Hyperparameters::kLeastNoiseShare * kernel.signal_sd;
  if (kernel.noise_sd < least_noise) {
    context.warn(
        fmt::format("--noise-sd is raised to {:g}, a thousandth of the signal's", least_noise));
  }
  write_file(out->path(), answers_csv(answers));
  if (plot) {
    write_file(plot->path(),
               boost::iends_with(given.plot, ".svg") ? chart_svg(chart) : chart_png(chart));
  }
  outputs.commit();
  fmt::print("signal_sd {:g}, length_scale {:g}, noise_sd {:g}\n{}", kernel.signal_sd,
             fmt::join(kernel.length_scales, ","), kernel.noise_sd,
             aligned(results_table(answers, queries.targets)));
}

}  // namespace

Command regress_command() {
  const auto given = std::make_shared<RegressArguments>();
  return {
      "regress",
      "Gaussian process regression on plain tables of numbers",
      "roadsense regress --train train.csv --query query.csv --method d2fas --out answer.csv",
      {{"--train", "A table of inputs, with the target last", &given->train, true},
       {"--query", "A table of inputs; with the target too, errors are printed", &given->query,
        true},
       {"--method",
        "full (default), sod, pitc, pic, d2fas, d2fas-plus, regional or local; or A,B,...",
        &given->methods},
       {"--blocks", "Consecutive runs to split the rows into (default: 400 rows each)",
        &given->blocks},
       {"--support", "How many support points to pick (default 64)", &given->support},
       {"--support-file", "A table of support points", &given->support_file},
       {"--signal-sd", "The function's standard deviation (default: learned)", &given->signal_sd},
       {"--length-scale", "One for all inputs, or A,B,... (default: learned)",
        &given->length_scales},
       {"--noise-sd", "The targets' noise (default: learned)", &given->noise_sd},
       {"--learn", "Learn all three, taking any that are given as first guesses", &given->learn},
       {"--plot", "Draw a case with one input to this .svg or .png file", &given->plot},
       {"--out", "The table of mean and sd to write", &given->out, true}},
      [given](const Context& context) {
        regress_tables(*given, context);
        return nullptr;
      }};
}

}  // namespace roadsense
