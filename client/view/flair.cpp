#include "view/flair.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "arena/effects.hpp"
#include "view/bodies.hpp"
#include "view/teams.hpp"

namespace backstep::client {
namespace {

using arena::BodyView;
using arena::EffectKind;
using arena::Role;

constexpr std::uint32_t kWhite = 0xFFFFFF;
constexpr std::uint32_t kGold = 0xFFD75E;
/// No effect has this id.
constexpr std::uint64_t kGoalCause = UINT64_MAX;

constexpr float kGravity = 12;
constexpr float kDragPerSecond = 1.6F;
/// A spark is as long as its way in this time.
constexpr float kExposureSeconds = 0.06F;
constexpr float kSparkingSpeed = 4;

constexpr float kTrailSeconds = 0.4F;
/// A trail has at most one print for each of these, at any frame rate.
constexpr float kPrintSeconds = 0.025F;
constexpr float kTrailFromSpeed = 3;
constexpr float kFullTrailSpeed = 10;

constexpr float kWaveSeconds = 1.1F;
constexpr float kWaveReachMetres = 22;
constexpr int kWaveParts = 40;

}  // namespace

void Flair::note(const EffectEvent& event) {
    if (event.status == EffectStatus::cancelled)
        std::erase_if(sparks_, [&](const Spark& spark) { return spark.cause == event.id; });
    if (event.status != EffectStatus::predicted) return;

    const Effect& effect = event.effect;
    const Vec3 at(effect.position_m[0], effect.position_m[1], effect.position_m[2]);
    const auto kind = static_cast<EffectKind>(effect.kind);
    if (kind == EffectKind::impact && effect.strength >= kSparkingSpeed) {
        const float strength = std::min(effect.strength, 18.0F);
        burst({event.id, at, {0, 2.5F, 0}, 0.07F, 0.5F, kGold}, static_cast<int>(strength), 3 + strength / 3);
    } else if (kind == EffectKind::dash || kind == EffectKind::jump) {
        burst({event.id, at, {0, 1, 0}, 0.05F, 0.35F, kWhite}, kind == EffectKind::dash ? 14 : 6, 6);
    }
}

void Flair::burst(const Spark& model, int count, float speed) {
    std::normal_distribution<float> bell;
    std::uniform_real_distribution<float> share(0.45F, 1);
    for (int i = 0; i < count && sparks_.size() < kMaxSparks; ++i) {
        const Vec3 way{bell(random_), bell(random_), bell(random_)};
        Spark& spark = sparks_.emplace_back(model);
        spark.velocity += way * (speed * share(random_) / (glm::length(way) + 1e-3F));
        spark.life_s *= share(random_);
    }
}

void Flair::advance(const arena::ArenaView& view, float elapsed_s) {
    streaks_.clear();
    celebrate(view, elapsed_s);
    move_sparks(elapsed_s);
    for (const BodyView& body : view.bodies) {
        if (body.role != Role::ball && body.role != Role::projectile) continue;
        if (trails_.size() < kMaxTrails || trails_.contains(body.id))
            draw_trail(body, trails_[body.id], elapsed_s);
    }
    std::erase_if(trails_, [](const auto& entry) { return !entry.second.seen; });
    for (auto& [id, trail] : trails_) trail.seen = false;
}

// It follows the phase as the banner does, so the two appear together, and a rollback takes back both.
void Flair::celebrate(const arena::ArenaView& view, float elapsed_s) {
    const BodyView* ball = find_ball(view);
    if (view.phase != arena::Phase::goal_scored || ball == nullptr) {
        if (std::exchange(goal_, {})) note({.id = kGoalCause, .status = EffectStatus::cancelled});
        return;
    }
    const std::uint32_t team = team_look(view.last_scoring_team).colour;
    if (!goal_) {
        goal_ = {ball->position_m};
        for (const std::uint32_t colour : {team, kWhite, team, kGold})
            burst({kGoalCause, ball->position_m, {0, 13, 0}, 0.22F, 2.6F, colour}, 80, 19);
    }
    goal_->age_s += elapsed_s;
    const float left = 1 - goal_->age_s / kWaveSeconds;
    if (left <= 0) return;
    const auto on_wave = [&, centre = goal_->position_m](int part) {
        const float angle = 2 * kPi * static_cast<float>(part) / kWaveParts;
        const Vec3 out(std::cos(angle), 0, std::sin(angle));
        return Streak::End{
            centre + out * (kWaveReachMetres * (1 - left * left)), {-out.z, 0, out.x}, 0.7F, left};
    };
    for (int part = 0; part < kWaveParts; ++part)
        streaks_.push_back({{on_wave(part), on_wave(part + 1)}, team});
}

void Flair::move_sparks(float elapsed_s) {
    const float kept = std::exp(-kDragPerSecond * elapsed_s);
    for (Spark& spark : sparks_) {
        spark.age_s += elapsed_s;
        spark.velocity = spark.velocity * kept - Vec3(0, kGravity * elapsed_s, 0);
        spark.position_m += spark.velocity * elapsed_s;
    }
    std::erase_if(sparks_, [](const Spark& spark) { return spark.age_s >= spark.life_s; });
    for (const Spark& spark : sparks_) {
        const float opacity = std::min(1.0F, 3 * (1 - spark.age_s / spark.life_s));
        const Vec3 tail = spark.position_m - spark.velocity * kExposureSeconds;
        streaks_.push_back({{{{spark.position_m, spark.velocity, spark.radius_m, opacity},
                              {tail, spark.velocity, 0.6F * spark.radius_m, 0.4F * opacity}}},
                            spark.colour});
    }
}

void Flair::draw_trail(const BodyView& body, Trail& trail, float elapsed_s) {
    std::deque<Footprint>& prints = trail.prints;
    trail.seen = true;
    for (Footprint& print : prints) print.age_s += elapsed_s;
    while (!prints.empty() && prints.back().age_s > kTrailSeconds) prints.pop_back();
    // A body that is much farther on than its speed explains was put there.
    const float speed = glm::length(body.velocity);
    if (!prints.empty() &&
        glm::distance(prints.front().position_m, body.position_m) > 2 + 2 * speed * prints.front().age_s)
        prints.clear();

    const bool ball = body.role == Role::ball;
    const float radius_m = ball ? 0.75F * body.size_m.x : body.size_m.x;
    const float opacity =
        (ball ? 0.6F : 0.9F) *
        std::clamp((speed - kTrailFromSpeed) / (kFullTrailSpeed - kTrailFromSpeed), 0.0F, 1.0F);
    Streak::End newer{body.position_m, body.velocity, radius_m, opacity};
    for (const Footprint& print : prints) {
        const float left = 1 - print.age_s / kTrailSeconds;
        const Streak::End older{print.position_m, newer.position_m - print.position_m,
                                radius_m * (0.3F + 0.7F * left), opacity * left};
        if (opacity > 0) streaks_.push_back({{newer, older}, ball ? kWhite : body.colour});
        newer = older;
    }
    if (prints.empty() || prints.front().age_s >= kPrintSeconds) prints.push_front({body.position_m});
}

}  // namespace backstep::client
