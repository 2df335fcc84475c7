// What comes out of the mixer, rendered by OpenAL's loopback device.
#include <gmock/gmock.h>

#include "arena/client/client.hpp"
#include "arena/effects.hpp"
#include "audio/mixer.hpp"
#include "client/viewer.hpp"

// It needs the types of the other two headers.
#include <AL/alext.h>

namespace backstep::client {
namespace {

using arena::EffectKind;
using Samples = std::vector<Vec2>;  // left and right

/// Arena's, but an effect of kind 99 plays a clip of the game's own.
ClientDefinition with_own_clip() {
    ClientDefinition client = arena::client_definition();
    client.clips = {std::vector<std::int16_t>(kClipSampleRate / 10, 9000)};
    client.respond = [others = client.respond](const EffectEvent& event, const SceneView& view) {
        return event.effect.kind == 99 ? EffectResponse{SoundCue{Clip::first_own}} : others(event, view);
    };
    return client;
}

template <class Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(alcGetProcAddress(nullptr, name));
}

class Loopback {
public:
    Samples render(Micros time) const {
        Samples samples(static_cast<std::size_t>(time * kClipSampleRate / kSecond));
        extension<LPALCRENDERSAMPLESSOFT>("alcRenderSamplesSOFT")(device_, samples.data(),
                                                                  static_cast<ALCsizei>(samples.size()));
        return samples;
    }
    /// What is heard from now on.
    Samples hear(const std::vector<EffectEvent>& events, Micros time = 2500 * kMillisecond) {
        mixer_.play(events, view, camera, volume, companions);
        return render(time);
    }

    SceneView view;
    Camera camera{.eye_m = {0, 0, 0}};  // looking along +z, so that +x is on the left
    float volume = 1;
    std::vector<Camera> companions;

private:
    static ALCdevice* open() {
        // Starting up, OpenAL would otherwise call the machine's sound servers.
        setenv("ALSOFT_DRIVERS", "null", 1);
        return extension<LPALCLOOPBACKOPENDEVICESOFT>("alcLoopbackOpenDeviceSOFT")(nullptr);
    }
    static constexpr std::array<ALCint, 7> kFormat{ALC_FORMAT_CHANNELS_SOFT,
                                                   ALC_STEREO_SOFT,
                                                   ALC_FORMAT_TYPE_SOFT,
                                                   ALC_FLOAT_SOFT,
                                                   ALC_FREQUENCY,
                                                   kClipSampleRate,
                                                   0};

    ALCdevice* device_ = open();
    const ClientDefinition client_ = with_own_clip();
    Mixer mixer_{client_, AudioDevice(device_), kFormat.data()};
};

Vec2 energies(const Samples& samples) {
    Vec2 sum{};
    for (const Vec2 sample : samples) sum += sample * sample;
    return sum;
}

TEST(Mixer, ASoundBesideACompanionIsHeardAsFromThere) {
    const auto knock_at = [](float x, float z) {
        return EffectEvent{.effect = {.position_m = {x, 0, z}, .strength = 16}};
    };
    Loopback ear;
    const Vec2 near_first = energies(ear.hear({knock_at(5, 0)}));
    ear.companions = {{.eye_m = {300, 0, 0}, .yaw_rad = kPi / 2}};
    const Vec2 near_second = energies(ear.hear({knock_at(300, -5)}));
    EXPECT_GT(near_first.x, 2 * near_first.y);
    EXPECT_NEAR(near_second.x / near_first.x, 1, 0.05F);
    EXPECT_GT(near_second.x, 2 * near_second.y);
}

float energy(const Samples& samples) {
    return energies(samples).x + energies(samples).y;
}

EffectEvent event(EffectKind kind, EffectStatus status, Vec3 at_m = {0, 0, 5}, float strength = 10,
                  std::uint64_t id = 1) {
    return {id, 0, status, {static_cast<std::uint32_t>(kind), 0, 1, {at_m.x, at_m.y, at_m.z}, strength}};
}

constexpr float kSilence = 1e-4F;

TEST(Sound, EachEffectSoundsOnceAndAGoalOnlyWhenItIsSure) {
    Loopback out;
    EXPECT_LT(energy(out.hear({})), kSilence);
    for (const EffectKind kind : {EffectKind::jump, EffectKind::dash, EffectKind::shot, EffectKind::impact}) {
        EXPECT_GT(energy(out.hear({event(kind, EffectStatus::predicted)})), 10);
        EXPECT_LT(energy(out.hear({event(kind, EffectStatus::confirmed)})), kSilence);
    }
    EXPECT_LT(energy(out.hear({event(EffectKind::goal, EffectStatus::predicted)})), kSilence);
    EXPECT_LT(energy(out.hear({event(EffectKind::goal, EffectStatus::cancelled)})), kSilence);
    EXPECT_GT(energy(out.hear({event(EffectKind::goal, EffectStatus::confirmed)})), 100);
}

TEST(Sound, CancellingCutsThatSoundAndNoOther) {
    Loopback out;
    const auto rest_after = [&](EffectStatus status, std::uint64_t id) {
        out.hear({event(EffectKind::dash, EffectStatus::predicted)}, 50 * kMillisecond);
        out.hear({event(EffectKind::dash, status, {}, 1, id)}, 25 * kMillisecond);
        return energy(out.hear({}));
    };
    const float whole = rest_after(EffectStatus::confirmed, 1);
    EXPECT_GT(whole, 10);
    EXPECT_NEAR(rest_after(EffectStatus::cancelled, 2), whole, whole / 100);
    EXPECT_LT(rest_after(EffectStatus::cancelled, 1), kSilence);
}

TEST(Sound, ItComesFromItsSideAndFadesWithDistanceAndVolume) {
    Loopback out;
    const auto shot = [&](Vec3 at_m) {
        return out.hear({event(EffectKind::shot, EffectStatus::predicted, at_m)});
    };
    const glm::vec4 on_screen = out.camera.world_to_clip(1) * glm::vec4(5, 0, 5, 1);
    ASSERT_LT(on_screen.x, 0);
    const Vec2 from_left = energies(shot({5, 0, 5}));
    EXPECT_GT(from_left.x, 4 * from_left.y);
    out.camera.yaw_rad = kPi / 2;
    const Vec2 after_turning = energies(shot({5, 0, 5}));
    EXPECT_GT(after_turning.y, 4 * after_turning.x);

    const float near = energy(shot({10, 0, 0}));
    EXPECT_NEAR(energy(shot({40, 0, 0})), near / 16, near / 100);
    out.camera.eye_m.x = 30;
    EXPECT_NEAR(energy(shot({40, 0, 0})), near, near / 100);
    out.volume = 0;
    EXPECT_LT(energy(shot({40, 0, 0})), kSilence);
}

TEST(Sound, AnImpactIsLouderWhenHarderAndDeeperWhenLarger) {
    Loopback out;
    const auto impact = [&](float speed, float half_m) {
        out.view.bodies = {{.id = 0, .style = BodyStyle::scenery, .size_m = Vec3(30)},
                           {.id = 1, .size_m = Vec3(half_m)}};
        return out.hear({event(EffectKind::impact, EffectStatus::predicted, {0, 0, 5}, speed)}, kSecond);
    };
    const auto crossings = [](const Samples& samples) {
        int count = 0;
        for (std::size_t i = kClipSampleRate / 25; i < kClipSampleRate / 12; ++i)
            count += samples[i].x * samples[i + 1].x < 0 ? 1 : 0;
        return count;
    };
    EXPECT_GT(energy(impact(12, 0.5F)), 8 * energy(impact(4, 0.5F)));
    EXPECT_GT(crossings(impact(12, 0.25F)), crossings(impact(12, 1)) * 3 / 2);
}

TEST(Sound, ACollapseDrownsNeitherAShotNorTheHorn) {
    Loopback out;
    const auto amid_rubble = [&](const EffectEvent& wanted) {
        const std::vector rubble(4 * Mixer::kVoices,
                                 event(EffectKind::impact, EffectStatus::predicted, {900, 0, 0}, 3, 2));
        out.hear(rubble, 0);
        out.hear({wanted}, 0);
        return energies(out.hear(rubble)).y;
    };
    for (const EffectEvent& wanted : {event(EffectKind::shot, EffectStatus::predicted, {-5, 0, 0}),
                                      event(EffectKind::goal, EffectStatus::confirmed, {-5, 0, 0})}) {
        const float alone = energies(out.hear({wanted})).y;
        EXPECT_NEAR(amid_rubble(wanted), alone, alone / 10);
    }
}

TEST(Sound, AGamePlaysAClipOfItsOwn) {
    Loopback out;
    EXPECT_GT(energy(out.hear({{.id = 1, .effect = {.kind = 99}}}, 100 * kMillisecond)), 10);
    EXPECT_LT(energy(out.hear({}, 50 * kMillisecond)), 1) << "it is a tenth of a second long";
}

TEST(Sound, AMixerRefusesAMissingDevice) {
    EXPECT_THROW(Mixer({}, nullptr), std::runtime_error);
}

/// The server's rules, which count its shots.
class CountingGame final : public Game {
public:
    explicit CountingGame(int& shots) : shots_(shots) {}
    [[nodiscard]] GameIdentity identity() const override { return game_->identity(); }
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override { return game_->new_state(); }
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override {
        effects.clear();
        game_->step(state, inputs, effects);
        shots_ += static_cast<int>(
            std::ranges::count(effects, static_cast<std::uint32_t>(EffectKind::shot), &Effect::kind));
    }

private:
    std::unique_ptr<Game> game_ = arena::make_game();
    int& shots_;
};

TEST(Sound, RollbacksNeitherDoubleNorLoseAShot) {
    int shots = 0;
    netcode::MatchOptions options = arena_match();
    options.make_game = [&] { return std::make_unique<CountingGame>(shots); };
    netcode::TestMatch match(options);
    Viewer own(match, netcode::kWan, {.max_fps = 60});
    Viewer other(match, netcode::kWan, {.max_fps = 60});
    match.run_for(2 * kSecond);

    // The other's shots are learnt of through rollbacks only, and its wavering aim causes many more.
    int frames = 0;
    other.after_each_frame = [&] {
        ++frames;
        other.input().send({.camera_yaw_rad = frames % 4 < 2 ? 0.1F : 0,
                            .taps = {0, 0, frames < 800 && frames % 80 == 1 ? 1 : 0}});
        own.input().send({.taps = {0, 0, frames < 800 && frames % 80 == 41 ? 1 : 0}});
    };
    Loopback out;
    std::vector<float> levels;
    own.after_each_frame = [&] {
        std::vector<EffectEvent> heard;
        std::ranges::copy_if(own.effects, std::back_inserter(heard), [](const EffectEvent& each) {
            return each.effect.kind == static_cast<std::uint32_t>(EffectKind::shot);
        });
        levels.push_back(energy(out.hear(heard, kSecond / 60)));
    };
    match.run_for(15 * kSecond);

    // A shot only ever decays, so each rise is one that starts. Two at once would be twice as loud.
    std::vector<float> onsets;
    for (std::size_t i = 1; i < levels.size(); ++i) {
        if (levels[i] > levels[i - 1] + 0.1F) onsets.push_back(levels[i]);
    }
    EXPECT_GT(own.core().stats().rollbacks, 200U);
    EXPECT_EQ(shots, 20);
    ASSERT_EQ(onsets.size(), 20U);
    EXPECT_LT(std::ranges::max(onsets), 1.5F * std::ranges::min(onsets));
}

}  // namespace
}  // namespace backstep::client
