// An unannotated game. Each subsystem allocates on a thread of its own, which is how the test
// knows the truth: physics, audio, ai, ui, in that order.
#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#define APART __attribute__((noinline))

namespace core {
APART void *from_system(size_t size) {
    return malloc(size);
}

APART void *grab(size_t size) {
    return from_system(size + 16);
}

template <typename T> struct Box {
    std::unique_ptr<T> item;
    APART void fill() {
        item = std::make_unique<T>();
    }
};
} // namespace core

namespace physics {
struct Body {
    double place[6];
};

APART void step(int tick) {
    std::vector<Body> bodies;
    while (bodies.size() < 20 + static_cast<size_t>(tick % 7)) {
        bodies.push_back({});
    }
    core::Box<Body>().fill();
    free(core::grab(48));
}
} // namespace physics

namespace audio {
struct Mixer {
    std::map<int, std::vector<float>> voices;
    APART void mix(int tick) {
        voices[tick % 8] = std::vector<float>(256);
        free(core::grab(4096));
    }
};
} // namespace audio

namespace ai {
namespace {
APART void plan() {
    free(core::grab(200));
    core::Box<long>().fill();
}
} // namespace

APART void think(int tick) {
    plan();
    std::map<int, int> visited{{tick, 1}, {-1, 2}};
}
} // namespace ai

namespace ui {
APART void draw(int tick) {
    std::vector<std::string> lines(3, std::string(40 + static_cast<size_t>(tick % 9), 'x'));
    free(core::grab(24));
}
} // namespace ui

template <typename Work> static void play(Work work) {
    std::thread([&] {
        for (int tick = 0; tick < 500; tick++) {
            work(tick);
        }
    }).join();
}

int main() {
    audio::Mixer mixer;
    play(physics::step);
    play([&](int tick) { mixer.mix(tick); });
    play(ai::think);
    play(ui::draw);
}
