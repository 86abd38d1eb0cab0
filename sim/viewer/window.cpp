#include "sim/viewer/window.hpp"

#include <imgui.h>

#include <SFML/Graphics.hpp>
#include <algorithm>
#include <array>
#include <stdexcept>

#include "sim/render/map/map_parts.hpp"
#include "sim/viewer/road_mesh.hpp"

// Last, because its macros have common names.
#include <X11/Xlib.h>

namespace roadsense {
namespace {

void press(Input& input, sf::Keyboard::Key code) {
  using Code = sf::Keyboard::Key;
  constexpr std::array<std::pair<Code, Key>, 5> kKeys{{{Code::Left, key::kLeft},
                                                       {Code::Right, key::kRight},
                                                       {Code::Home, key::kHome},
                                                       {Code::End, key::kEnd},
                                                       {Code::F1, key::kF1}}};
  for (const auto& known : kKeys) {
    if (known.first == code) input.keys.push_back(known.second);
  }
}

void point(Input& input, int x, int y) { input.pointer = {x + 0.5, y + 0.5}; }

void click(Input& input, sf::Mouse::Button button, bool down) {
  if (button == sf::Mouse::Button::Left) input.button_down = down;
}

void leave(Input& input) {
  if (!input.button_down) input.pointer.reset();
}

const sf::ContextSettings kAntiAliased{0, 0, 4};

// All that differs between SFML's versions.
#if SFML_VERSION_MAJOR >= 3

void open(sf::RenderWindow& window, sf::Vector2u size) {
  window.create(sf::VideoMode(size), "roadsense", sf::State::Windowed, kAntiAliased);
}

bool allocate(sf::Texture& texture, sf::Vector2u size) { return texture.resize(size); }

bool take_event(sf::Window& window, Input& input) {
  using Event = sf::Event;
  const std::optional<Event> event = window.pollEvent();
  if (!event) return false;
  if (event->is<Event::Closed>()) input.closed = true;
  if (event->is<Event::MouseLeft>()) leave(input);
  if (const auto* e = event->getIf<Event::TextEntered>()) input.keys.push_back(e->unicode);
  if (const auto* e = event->getIf<Event::KeyPressed>()) press(input, e->code);
  if (const auto* e = event->getIf<Event::MouseMoved>()) point(input, e->position.x, e->position.y);
  if (const auto* e = event->getIf<Event::MouseWheelScrolled>()) input.wheel += e->delta;
  if (const auto* e = event->getIf<Event::MouseButtonPressed>()) {
    point(input, e->position.x, e->position.y);
    click(input, e->button, true);
  }
  if (const auto* e = event->getIf<Event::MouseButtonReleased>()) click(input, e->button, false);
  return true;
}

#else

void open(sf::RenderWindow& window, sf::Vector2u size) {
  window.create(sf::VideoMode(size.x, size.y), "roadsense", sf::Style::Default, kAntiAliased);
  // SFML 2.5 centres a window's height on the screen's width, and so pushes it off the bottom.
  const int lowest = std::max<int>(sf::VideoMode::getDesktopMode().height - size.y, 0);
  const sf::Vector2i corner = window.getPosition();
  if (corner.y > lowest) window.setPosition({corner.x, lowest / 2});
}

bool allocate(sf::Texture& texture, sf::Vector2u size) { return texture.create(size.x, size.y); }

bool take_event(sf::Window& window, Input& input) {
  using Event = sf::Event;
  Event e{};
  if (!window.pollEvent(e)) return false;
  if (e.type == Event::Closed) input.closed = true;
  if (e.type == Event::MouseLeft) leave(input);
  if (e.type == Event::TextEntered) input.keys.push_back(e.text.unicode);
  if (e.type == Event::KeyPressed) press(input, e.key.code);
  if (e.type == Event::MouseMoved) point(input, e.mouseMove.x, e.mouseMove.y);
  if (e.type == Event::MouseWheelScrolled) input.wheel += e.mouseWheelScroll.delta;
  if (e.type == Event::MouseButtonPressed) {
    point(input, e.mouseButton.x, e.mouseButton.y);
    click(input, e.mouseButton.button, true);
  }
  if (e.type == Event::MouseButtonReleased) click(input, e.mouseButton.button, false);
  return true;
}

#endif

/// A view in the window's own pixels that shows only `box`. False if none of it is in the window.
bool clip_to(sf::RenderWindow& window, Box box) {
  const sf::Vector2f size(window.getSize());
  const auto inside = [&](double x, double y) {
    return sf::Vector2f(std::clamp<float>(std::round(x), 0, size.x),
                        std::clamp<float>(std::round(y), 0, size.y));
  };
  const sf::Vector2f corner = inside(box.x, box.y);
  const sf::Vector2f extent = inside(box.right(), box.bottom()) - corner;
  if (extent.x <= 0 || extent.y <= 0) return false;
  sf::View view(sf::FloatRect(corner, extent));
  view.setViewport(sf::FloatRect({corner.x / size.x, corner.y / size.y},
                                 {extent.x / size.x, extent.y / size.y}));
  window.setView(view);
  return true;
}

sf::Vertex vertex_of(const ImDrawVert& v, sf::Vector2f texture_size) {
  const auto channel = [&](unsigned shift) { return static_cast<std::uint8_t>(v.col >> shift); };
  return {{v.pos.x, v.pos.y},
          sf::Color(channel(IM_COL32_R_SHIFT), channel(IM_COL32_G_SHIFT), channel(IM_COL32_B_SHIFT),
                    channel(IM_COL32_A_SHIFT)),
          {v.uv.x * texture_size.x, v.uv.y * texture_size.y}};
}

}  // namespace

bool has_display() {
  Display* display = XOpenDisplay(nullptr);
  if (display != nullptr) XCloseDisplay(display);
  return display != nullptr;
}

struct Window::State {
  sf::RenderWindow window;
  sf::Texture gui_texture;
  struct Pane {
    /// What `roads` were laid out for.
    Camera camera;
    RoadMesh roads;
    RoadMesh traffic;
  };
  std::array<Pane, 2> panes;
  std::vector<sf::Vertex> gui_vertices;
  std::string title;
  Input input;
};

Window::Window(int width, int height) : state_(std::make_unique<State>()) {
  open(state_->window, sf::Vector2u(width, height));
}

Window::~Window() = default;

Box Window::area() const {
  const sf::Vector2<double> size(state_->window.getSize());
  return {0, 0, size.x, size.y};
}

void Window::set_title(const std::string& title) {
  if (title == state_->title) return;
  state_->title = title;
  state_->window.setTitle(sf::String::fromUtf8(title.begin(), title.end()));
}

const Input& Window::poll() {
  Input& input = state_->input;
  input = {input.pointer, input.button_down};
  const bool was_down = input.button_down;
  while (input.button_down == was_down && take_event(state_->window, input)) input.anything = true;
  return input;
}

void Window::set_gui_texture(const unsigned char* pixels, int width, int height) {
  if (!allocate(state_->gui_texture, sf::Vector2u(width, height))) {
    throw std::runtime_error("the graphics driver has no texture for the fonts");
  }
  state_->gui_texture.update(pixels);
  state_->gui_texture.setSmooth(true);
}

void Window::clear(Colour ground) { state_->window.clear(sf::Color(ground.r, ground.g, ground.b)); }

void Window::fill(Box box, Colour opaque) {
  if (!clip_to(state_->window, box)) return;
  sf::RectangleShape all(sf::Vector2f(state_->window.getSize()));
  all.setFillColor(sf::Color(opaque.r, opaque.g, opaque.b));
  state_->window.draw(all, sf::BlendNone);
}

void Window::draw_roads(const Scene& scene, const std::vector<Layer>& layers,
                        const std::vector<Camera>& cameras, bool layers_changed) {
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    State::Pane& pane = state_->panes.at(i);
    if (std::exchange(pane.camera, cameras[i]) != cameras[i] || layers_changed) {
      pane.roads.refill(
          [&](Surface& mesh) { roadsense::draw_roads(mesh, scene.roads, layers[i], pane.camera); });
    }
    pane.traffic.refill([&](Surface& mesh) { draw_traffic(mesh, scene, i, pane.camera); });
    if (!clip_to(state_->window, pane.camera.pane)) continue;
    pane.roads.draw(state_->window);
    pane.traffic.draw(state_->window);
  }
}

void Window::draw_gui(const ImDrawData& gui) {
  const sf::Vector2f texture_size(state_->gui_texture.getSize());
  std::vector<sf::Vertex>& vertices = state_->gui_vertices;
  for (const ImDrawList* list : std::span(gui.CmdLists, gui.CmdListsCount)) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const ImVec4 clip = command.ClipRect;
      if (!clip_to(state_->window, {clip.x, clip.y, clip.z - clip.x, clip.w - clip.y})) continue;
      vertices.clear();
      for (const ImDrawIdx index :
           std::span(list->IdxBuffer.Data + command.IdxOffset, command.ElemCount)) {
        vertices.push_back(
            vertex_of(list->VtxBuffer.Data[command.VtxOffset + index], texture_size));
      }
      state_->window.draw(vertices.data(), vertices.size(), sf::PrimitiveType::Triangles,
                          sf::RenderStates(&state_->gui_texture));
    }
  }
}

void Window::show() { state_->window.display(); }

}  // namespace roadsense
