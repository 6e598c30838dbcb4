// Scenes about operator new and delete.
#include "check.h"

#include <cstdint>
#include <cstdlib>
#include <dlfcn.h>
#include <new>
#include <sys/resource.h>

namespace audio {
struct Mixer {
    __attribute__((always_inline)) static void *make_voice() {
        return ::operator new(5100);
    }
};

namespace {
__attribute__((always_inline)) inline void *pick_voice() {
    return Mixer::make_voice();
}
} // namespace

__attribute__((noinline)) void play(int) {
    ::operator delete(pick_voice());
}
} // namespace audio

namespace {

// Sizes 5001 to 5012; the last six are aligned.
void family(char **) {
    const std::align_val_t align{64};
    ::operator delete(::operator new(5001));
    ::operator delete[](::operator new[](5002));
    ::operator delete(::operator new(5003), 5003);
    ::operator delete[](::operator new[](5004), 5004);
    ::operator delete(::operator new(5005, std::nothrow), std::nothrow);
    ::operator delete[](::operator new[](5006, std::nothrow), std::nothrow);
    ::operator delete(::operator new(5007, align), align);
    ::operator delete[](::operator new[](5008, align), align);
    ::operator delete(::operator new(5009, align), 5009, align);
    ::operator delete[](::operator new[](5010, align), 5010, align);
    ::operator delete(::operator new(5011, align, std::nothrow), align, std::nothrow);
    void *block = ::operator new[](5012, align, std::nothrow);
    CHECK(reinterpret_cast<std::uintptr_t>(block) % 64 == 0);
    ::operator delete[](block, align, std::nothrow);
}

void *reserve;

// The handler frees a reserve and gives up; recording must go on after the exception.
void throws(char **) {
    reserve = ::operator new(5001);
    std::set_new_handler([] {
        ::operator delete(reserve);
        std::set_new_handler(nullptr);
    });
    try {
        ::operator delete(::operator new(SIZE_MAX / 2));
        CHECK(false);
    } catch (const std::bad_alloc &) {
        CHECK(::operator new(SIZE_MAX / 2, std::nothrow) == nullptr);
    }
    ::operator delete(::operator new(5002));
}

rlimit usual_limit;

void retries(char **) {
    getrlimit(RLIMIT_AS, &usual_limit);
    const rlimit tight{1 << 20, usual_limit.rlim_max};
    std::set_new_handler([] { setrlimit(RLIMIT_AS, &usual_limit); });
    setrlimit(RLIMIT_AS, &tight);
    ::operator delete(::operator new(1 << 30));
}

// Asks the named function of the allocator for the size class of a block.
void served_by(char **arguments) {
    void *block = ::operator new(5001);
    void *function = dlsym(RTLD_DEFAULT, arguments[0]);
    CHECK(function != nullptr);
    CHECK(reinterpret_cast<std::size_t (*)(void *, int)>(function)(block, 0) == 5120);
    ::operator delete(block);
    std::free(strndup(arguments[0], 2));
}

} // namespace

int main(int argc, char **argv) {
    CHECK(argc > 1);
    const Scene scenes[] = {{"family", family},
                            {"throws", throws},
                            {"retries", retries},
                            {"served-by", served_by},
                            {"inlined", [](char **) { audio::play(0); }},
                            {nullptr, nullptr}};
    return play_scene(argv, scenes);
}
