#include "sim/app/match.hpp"

#include <fmt/format.h>

#include "sim/app/result_folder.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {

std::unique_ptr<MatchResult> match(const MatchRequest& request, const Context& context) {
  auto result = std::make_unique<MatchResult>();
  const Scenario scenario = request.load(context.registry);
  Outputs outputs(request.inputs(scenario, {request.observations}));
  StagedFile* out = request.out.empty() ? nullptr : &outputs.file(request.out);

  const MatchedProbes& matched = result->matched =
      match_probes(scenario, request.observations, result->warnings_to(context));
  result->files.add_table("matched.csv",
                          [&](TableWriter& table) { write_matched(table, matched); });
  if (out != nullptr) save(result->files.all().front(), out->path());
  outputs.commit();
  result->text =
      fmt::format("{} driven by {}{}\n", counted(matched.records.observations.size(), "segment"),
                  counted(matched.records.vehicles.size(), "vehicle"),
                  out != nullptr ? ", in " + request.out : "");
  return result;
}

Command match_command() {
  const auto r = std::make_shared<MatchRequest>();
  return {"match", "Find the roads that GPS traces drove, and the speed on each",
          "roadsense match town.yaml --observations gps.csv --out matched.csv",
          r->arguments(
              {{"--observations", "The traces: a table, GPX, or SUMO's floating car data",
                &r->observations, true},
               {"--out", "The table to write: time, agent, segment and speed", &r->out, true}}),
          [r](const Context& context) { return match(*r, context); }};
}

}  // namespace roadsense
