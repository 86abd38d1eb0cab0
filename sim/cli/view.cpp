#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "core/base/interrupt.hpp"
#include "sim/app/run.hpp"
#include "sim/cli/command.hpp"
#include "sim/cli/signals.hpp"
#include "sim/io/output/output_file.hpp"
#include "sim/io/output/staged_output.hpp"
#include "sim/io/text/assets.hpp"
#include "sim/io/text/text.hpp"
#include "sim/playback/experiments.hpp"
#include "sim/playback/pictures.hpp"
#include "sim/playback/replay_file.hpp"
#include "sim/playback/video.hpp"
#include "sim/render/map/map_parts.hpp"
#include "sim/render/route/route.hpp"
#include "sim/scenario/input_files.hpp"
#ifdef ROADSENSE_VIEWER
#include "sim/viewer/viewer.hpp"
#endif

namespace roadsense {
namespace {

struct ViewArguments {
  ScenarioRequest scenario;
  std::string screenshot;
  std::string record;
  std::string save;
  std::string against;
  std::string street;
  std::string route;
  std::string layer = "predicted";
  std::string show = "trails";
  std::string size = "1280x720";
  std::optional<std::uint64_t> at_step;
  std::optional<std::uint64_t> to_step;
  std::optional<std::uint64_t> agent;
  std::optional<double> speed;
  std::optional<double> ui_scale;
  std::optional<double> zoom;
  bool difference = false;
  bool no_basemap = false;
  bool no_names = false;
  bool red_green = false;
  bool best = false;
  bool light = false;

  bool opens_window() const { return screenshot.empty() && record.empty(); }
};

std::size_t place_in(std::span<const std::string_view> names, std::string_view name,
                     const char* option) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return found - names.begin();
  throw InputError(
      fmt::format("{}: {} is not one of {}", option, in_quotes(name), fmt::join(names, ", ")));
}

ViewOptions view_of(const ViewArguments& arguments) {
  ViewOptions view{static_cast<LayerKind>(place_in(kLayerNames, arguments.layer, "--layer")),
                   {},
                   arguments.red_green};
  view.best_map = arguments.best;
  view.light = arguments.light;
  view.names = !arguments.no_names;
  view.difference = arguments.difference;
  for (const std::string_view name : split(arguments.show, ",")) {
    if (name != "none") view.overlays[place_in(kOverlayNames, name, "--show")] = true;
  }
  return view;
}

PictureSize size_of(const ViewArguments& arguments) {
  const std::vector<std::string_view> sides = split(arguments.size, "xX");
  const auto side = [&](std::size_t index) {
    const double pixels = sides.size() == 2 ? parse_number(sides[index]).value_or(0) : 0;
    if (pixels >= 200 && pixels <= 8192 && pixels == std::floor(pixels)) return pixels;
    throw InputError("--size: expected WIDTHxHEIGHT, each from 200 to 8192, such as 1920x1080");
  };
  const Box area{0, 0, side(0), side(1)};
  return {static_cast<int>(area.width), static_cast<int>(area.height),
          arguments.ui_scale.value_or(ui_scale_for(area))};
}

bool outside(std::optional<double> value, double least, double most) {
  return value && !(*value >= least && *value <= most);
}

void check(const ViewArguments& a, bool replays) {
  const auto refuse_if = [](bool wrong, const char* cause) {
    if (wrong) throw InputError(cause);
  };
  refuse_if(!a.screenshot.empty() && ending_of(a.screenshot) != ".png",
            "--screenshot: the file's name must end in .png");
  refuse_if(!a.record.empty() && ending_of(a.record) != ".mp4" && ending_of(a.record) != ".gif",
            "--record: the file's name must end in .mp4 or .gif");
  refuse_if(!a.screenshot.empty() && !a.record.empty(), "give --screenshot or --record, not both");
  refuse_if(a.difference && a.against.empty(), "--difference: only with --against");
  refuse_if(outside(a.zoom, 0.25, 10'000), "--zoom: must be from 0.25 to 10000");
  refuse_if(a.best && a.agent, "give --best or --agent, not both");
  refuse_if(a.to_step && a.record.empty(), "--to-step: only for --record");
  refuse_if(a.to_step && a.to_step < a.at_step, "--to-step: must not be before --at-step");
  refuse_if(outside(a.speed, 0.125, 1000), "--speed: must be from 0.125 to 1000");
  refuse_if(outside(a.ui_scale, 0.5, 8), "--ui-scale: must be from 0.5 to 8");
  refuse_if(!a.save.empty() && (replays || !a.opens_window()),
            "--save: only for a scenario in the window");
  refuse_if(replays && (a.scenario.seed || !a.scenario.set.empty()),
            "a finished run cannot take --set or --seed: view the scenario.yaml in its folder");
  if (!a.opens_window()) return;
#ifdef ROADSENSE_VIEWER
  refuse_if(!has_display(),
            "there is no display to open a window on: use `roadsense run SCENARIO --out DIR` "
            "for results, or add --screenshot FILE.png or --record FILE.mp4");
#else
  throw InputError(
      "this roadsense was built without the window (ROADSENSE_VIEWER=OFF): use `roadsense "
      "run`, or add --screenshot FILE.png or --record FILE.mp4");
#endif
}

void check_step(const char* option, std::optional<std::uint64_t> step, const Player& player) {
  if (step <= player.last_step()) return;
  throw InputError(fmt::format("{}: the run's last step is {}", option, player.last_step()));
}

/// Writes the screenshot or the recording.
void write_pictures(ViewSession& session, const ViewArguments& arguments, StagedFile& file,
                    const Context& context) {
  const PictureSize size = size_of(arguments);
  Player& player = session.player;
  // A run that stops at a budget of observations may outlast its plan.
  constexpr std::size_t kTheEnd = std::size_t{1} << 50U;
  const bool films = !arguments.record.empty();
  const std::size_t first = arguments.at_step.value_or(films ? 0 : kTheEnd);
  const std::size_t last = films ? arguments.to_step.value_or(kTheEnd) : first;

  const auto on_step = [&, total = std::min(last, player.last_step())](std::size_t step) {
    context.progress("view", step, total);
  };
  await_position(player, first, on_step);
  if (films) {
    record(session, last, file.path(), size, on_step);
  } else {
    Picture picture(size.width, size.height);
    draw_session(session, picture, size.ui_scale);
    write_file(file.path(), picture.png());
  }
  if (arguments.agent >= session.moment.now->agents.size()) {
    throw InputError(fmt::format("--agent: the run has {} agents, counted from 0",
                                 session.moment.now->agents.size()));
  }
  if (arguments.agent && !session.moment.own_map) {
    context.warn(fmt::format("agent {}'s own map is not there, so this is the best of all: {}",
                             *arguments.agent,
                             player.live() ? "it is off the road" : "the replay does not hold it"));
  }
  if (arguments.at_step && !films && player.shown_step() != first) {
    context.warn(
        fmt::format("step {} was not kept, so this is step {}", first, player.shown_step()));
  }
}

void watch(ViewSession& session, const ViewArguments& arguments, ExperimentFile* experiments) {
  Player& player = session.player;
  player.set_playing(!arguments.at_step);
  player.seek(arguments.at_step.value_or(0));
  const DeferredInterrupt until_saved;
#ifdef ROADSENSE_VIEWER
  const PictureSize size = size_of(arguments);
  Viewer(session, experiments, size.width, size.height, arguments.ui_scale)
      .run(DeferredInterrupt::pending);
#endif
  if (!arguments.save.empty()) {
    player.set_playing(false);
    while (player.experiments_pending()) player.settle();
    fmt::print("{}\n", experiments->save(player.experiments()));
  }
  if (player.summary()) fmt::print("{}", run_text(session.scene_info.name, *player.summary()));
}

Replay read_run_folder(const std::filesystem::path& folder) {
  if (std::filesystem::exists(folder / kReplayFileName))
    return read_replay(folder / kReplayFileName);
  throw InputError(folder, 0,
                   fmt::format("has no {}: give a scenario, or a folder that `roadsense run` wrote",
                               kReplayFileName));
}

/// The credit stays, since the roads are from the same source.
void drop_basemap(SceneInfo& scene_info) {
  if (scene_info.basemap)
    scene_info.basemap = std::make_shared<Basemap>(Basemap{.credit = scene_info.basemap->credit});
}

void add_other_run(ViewSession& session, const ViewArguments& arguments) {
  std::array names{arguments.scenario.scenario, arguments.against};
  const auto last_part = [](const std::string& path) {
    return (std::filesystem::absolute(path) / "")
        .lexically_normal()
        .parent_path()
        .filename()
        .string();
  };
  if (last_part(names[0]) != last_part(names[1]))
    names = {last_part(names[0]), last_part(names[1])};
  Replay replay = read_run_folder(arguments.against);
  session.hold_against({std::move(replay.scene_info), names}, std::move(replay.history));
}

const Street& street_named(const ViewSession& session, std::string_view name, const char* option) {
  const std::vector<const Street*> found = find_streets(session.roads.streets(), name);
  if (!found.empty()) return *found.front();
  throw InputError(fmt::format("{}: no street or segment is called {}", option, in_quotes(name)));
}

Extent place_named(const ViewSession& session, const std::string& name) {
  const Network& network = *session.scene_info.network;
  if (const auto s = network.find(name)) return {network.midpoint(*s), network.midpoint(*s)};
  return street_named(session, name, "--street").extent;
}

std::vector<SegmentIndex> route_named(const ViewSession& session, const std::string& words) {
  const Network& network = *session.scene_info.network;
  std::vector<SegmentIndex> stops;
  for (const std::string_view id : split(words, ",")) {
    const std::optional<SegmentIndex> s = network.find(std::string(trim(id)));
    if (s) {
      stops.push_back(*s);
    } else if (!stops.empty()) {
      throw InputError(fmt::format("--route: the network has no segment {}", in_quotes(id)));
    } else {
      break;
    }
  }
  return stops.empty() ? route_along(network, street_named(session, words, "--route"))
                       : route_through(network, stops);
}

/// A folder that happens to have a built-in scenario's name does not hide it, unless it is a run.
bool names_a_run(const std::filesystem::path& name) {
  std::error_code unreadable;
  if (!std::filesystem::is_directory(name, unreadable)) return false;
  const std::string built_in = "scenarios/" + name.string() + ".yaml";
  return std::filesystem::exists(name / kReplayFileName, unreadable) ||
         std::none_of(assets().begin(), assets().end(),
                      [&](const Asset& asset) { return asset.path == built_in; });
}

/// --save may replace the scenario itself, since it keeps the earlier file.
std::vector<std::filesystem::path> files_to_spare(const ViewArguments& arguments,
                                                  const std::optional<Scenario>& scenario) {
  std::vector files{std::filesystem::path(arguments.scenario.scenario) / kReplayFileName};
  if (scenario)
    files = arguments.save.empty() ? arguments.scenario.inputs(*scenario) : input_files(*scenario);
  if (!arguments.against.empty())
    files.push_back(std::filesystem::path(arguments.against) / kReplayFileName);
  return files;
}

void run_view(const ViewArguments& arguments, const Context& context) {
  const Registry& registry = context.registry;
  const bool replays = names_a_run(arguments.scenario.scenario);
  const ViewOptions view = view_of(arguments);
  size_of(arguments);
  const auto scenario = replays ? std::nullopt : std::optional(arguments.scenario.load(registry));
  check(arguments, replays);
  // At most one of the three is given. A place that cannot be written is refused before any work.
  const std::string written = arguments.screenshot + arguments.record + arguments.save;
  Outputs outputs(files_to_spare(arguments, scenario));
  StagedFile* output = written.empty() ? nullptr : &outputs.file(written);

  std::optional<ViewSession> session;
  std::shared_ptr<const Setup> setup;
  if (replays) {
    Replay replay = read_run_folder(arguments.scenario.scenario);
    if (arguments.no_basemap) drop_basemap(replay.scene_info);
    session.emplace(std::move(replay.scene_info), Player(std::move(replay.history)));
  } else {
    setup = SetupCache().prepare(*scenario, context.warn);
    Player player(simulations_of(setup, registry));
    const std::size_t steps = player.last_step() + 1;
    session.emplace(make_scene_info(*setup, steps, arguments.no_basemap), std::move(player));
  }
  check_step("--at-step", arguments.at_step, session->player);
  check_step("--to-step", arguments.to_step, session->player);
  session->view = view;
  if (!arguments.against.empty()) add_other_run(*session, arguments);
  if (!arguments.route.empty()) session->set_route(route_named(*session, arguments.route));
  if (!arguments.street.empty()) {
    session->look_at(place_named(*session, arguments.street), arguments.zoom);
  } else if (arguments.zoom) {
    session->look_at(session->roads.extent(), arguments.zoom);
  }
  if (arguments.agent) session->follow(std::min<std::uint64_t>(*arguments.agent, AgentId(-1)));
  if (arguments.speed) session->player.set_steps_per_s(*arguments.speed);

  if (arguments.opens_window()) {
    std::optional<ExperimentFile> experiments;
    if (setup) experiments.emplace(setup->scenario, registry, arguments.save);
    watch(*session, arguments, experiments ? &*experiments : nullptr);
    stop_if_interrupted();
  } else {
    write_pictures(*session, arguments, *output, context);
    outputs.commit();
    fmt::print("wrote {}\n", written);
  }
}

}  // namespace

Command view_command() {
  const auto a = std::make_shared<ViewArguments>();
  Command command{"view", "Simulate a scenario live in a window, or replay a finished run",
                  "roadsense view city --layer side-by-side", a->scenario.arguments(),
                  [a](const Context& context) {
                    run_view(*a, context);
                    return nullptr;
                  }};
  command.arguments[0].help += ", or the folder of a finished run";
  command.arguments.insert(
      command.arguments.end(),
      {{"--screenshot", "Write a PNG of one step, and open no window", &a->screenshot},
       {"--record", "Write an MP4 or a GIF, and open no window", &a->record},
       {"--at-step", "The step to pause on, to picture or to record from", &a->at_step},
       {"--to-step", "The last step to record", &a->to_step},
       {"--layer", fmt::format("One of {}", fmt::join(kLayerNames, ", ")), &a->layer},
       {"--show", fmt::format("Any of {}, or none", fmt::join(kOverlayNames, ",")), &a->show},
       {"--agent", "Follow this agent, and show its own map (default: the first's map)", &a->agent},
       {"--best", "Show the best of all agents' maps, which none of them holds", &a->best},
       {"--against", "The folder of another run on the same roads, to show beside this one",
        &a->against},
       {"--difference", "Show this run less the other, in one map", &a->difference},
       {"--street", "Look at this street, or at the segment of this id", &a->street},
       {"--zoom", "So many times nearer than the whole map", &a->zoom},
       {"--route", "Add a time-space diagram along a street, or through segments such as s1,s9",
        &a->route},
       {"--no-basemap", kNoBasemapHelp, &a->no_basemap},
       {"--no-names", "Leave out the names of streets and places", &a->no_names},
       {"--light", "Draw the map on white", &a->light},
       {"--red-green", "Show congestion in the colours of traffic lights", &a->red_green},
       {"--speed", "Steps a second (default: 3)", &a->speed},
       {"--size", "WIDTHxHEIGHT in pixels (default: 1280x720)", &a->size},
       {"--ui-scale", "The factor on text and panels (default: by the size)", &a->ui_scale},
       {"--save", "Keep the scenario with its experiments in this file", &a->save}});
  return command;
}

}  // namespace roadsense
