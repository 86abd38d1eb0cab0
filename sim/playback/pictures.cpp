#include "sim/playback/pictures.hpp"

#include <algorithm>

#include "sim/playback/video.hpp"

namespace roadsense {

void draw_session(ViewSession& session, Picture& picture, double ui_scale) {
  session.compose(picture.area(), ui_scale);
  draw_scene(picture, session.scene(), session.viewpoint.cameras());
  session.draw_diagram(picture);
}

void await_position(Player& player, double step, const std::function<void(std::size_t)>& on_step) {
  player.seek(step);
  while (!player.settle()) on_step(player.shown_step());
  on_step(player.shown_step());
}

void record(ViewSession& session, std::size_t last_step, const std::filesystem::path& file,
            PictureSize size, const std::function<void(std::size_t)>& on_step) {
  Player& player = session.player;
  Video video(file, size.width, size.height);
  Picture picture(size.width, size.height);
  const auto first = static_cast<double>(player.shown_step());
  const auto last = static_cast<double>(last_step);
  for (std::size_t frame = 0;; ++frame) {
    const double position = first + frame * player.steps_per_s() / video.frames_per_s();
    await_position(player, std::min(position, last), on_step);
    draw_session(session, picture, size.ui_scale);
    video.add(picture);
    if (position >= last || player.at_end()) break;
  }
  video.finish();
}

}  // namespace roadsense
