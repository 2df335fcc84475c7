#include "world/visual_effects.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace backstep::client {
namespace {

constexpr std::uint32_t kWhite = 0xFFFFFF;
/// No effect has this id.
constexpr std::uint64_t kDecorationCause = UINT64_MAX;

constexpr float kGravity = 12;
constexpr float kDragPerSecond = 1.6F;
/// A spark is as long as its way in this time.
constexpr float kExposureSeconds = 0.06F;

constexpr float kTrailSeconds = 0.4F;
/// A trail has at most one print for each of these, at any frame rate.
constexpr float kPrintSeconds = 0.025F;
constexpr float kTrailFromSpeed = 3;
constexpr float kFullTrailSpeed = 10;

}  // namespace

void VisualEffects::note(const EffectEvent& event, const SceneView& view) {
    if (event.status == EffectStatus::cancelled) return cancel(event.id);
    if (const std::optional<SparkBurst> sparks = respond_(event, view).sparks) burst(event.id, *sparks);
}

void VisualEffects::cancel(std::uint64_t cause) {
    std::erase_if(sparks_, [&](const Spark& spark) { return spark.cause == cause; });
}

void VisualEffects::burst(std::uint64_t cause, const SparkBurst& sparks) {
    std::normal_distribution<float> bell;
    std::uniform_real_distribution<float> share(0.45F, 1);
    for (int i = 0; i < sparks.count && sparks_.size() < kMaxSparks; ++i) {
        const Vec3 way{bell(random_), bell(random_), bell(random_)};
        const Vec3 velocity =
            sparks.velocity + way * (sparks.speed * share(random_) / (glm::length(way) + 1e-3F));
        sparks_.push_back({cause, sparks.position_m, velocity, sparks.radius_m,
                           sparks.life_s * share(random_), sparks.colour});
    }
}

void VisualEffects::advance(SceneView& view, float elapsed_s, PlayerSlot self) {
    frame_.self = self;
    frame_.ground_marks.clear();
    frame_.streaks.clear();
    frame_.bursts.clear();
    if (decorate_) decorate_(view, elapsed_s, frame_);
    if (std::exchange(frame_.clear_bursts, false)) cancel(kDecorationCause);
    for (const SparkBurst& sparks : frame_.bursts) burst(kDecorationCause, sparks);
    move_sparks(elapsed_s);
    for (const BodyView& body : view.bodies) {
        if (body.style != BodyStyle::ball && body.style != BodyStyle::projectile) continue;
        if (body.finish == BodyFinish::invisible) continue;
        if (trails_.size() < kMaxTrails || trails_.contains(body.id))
            draw_trail(body, trails_[body.id], elapsed_s);
    }
    std::erase_if(trails_, [](const auto& entry) { return !entry.second.seen; });
    for (auto& [id, trail] : trails_) trail.seen = false;
}

void VisualEffects::move_sparks(float elapsed_s) {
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
        frame_.streaks.push_back({{{{spark.position_m, spark.velocity, spark.radius_m, opacity},
                                    {tail, spark.velocity, 0.6F * spark.radius_m, 0.4F * opacity}}},
                                  spark.colour});
    }
}

void VisualEffects::draw_trail(const BodyView& body, Trail& trail, float elapsed_s) {
    std::deque<Footprint>& prints = trail.prints;
    trail.seen = true;
    for (Footprint& print : prints) print.age_s += elapsed_s;
    while (!prints.empty() && prints.back().age_s > kTrailSeconds) prints.pop_back();
    // A body that is much farther on than its speed explains was put there.
    const float speed = glm::length(body.velocity);
    if (!prints.empty() &&
        glm::distance(prints.front().position_m, body.position_m) > 2 + 2 * speed * prints.front().age_s)
        prints.clear();

    const bool ball = body.style == BodyStyle::ball;
    const float radius_m = ball ? 0.75F * body.size_m.x : body.size_m.x;
    const float opacity =
        (ball ? 0.6F : 0.9F) *
        std::clamp((speed - kTrailFromSpeed) / (kFullTrailSpeed - kTrailFromSpeed), 0.0F, 1.0F);
    Streak::End newer{body.position_m, body.velocity, radius_m, opacity};
    for (const Footprint& print : prints) {
        const float left = 1 - print.age_s / kTrailSeconds;
        const Streak::End older{print.position_m, newer.position_m - print.position_m,
                                radius_m * (0.3F + 0.7F * left), opacity * left};
        if (opacity > 0) frame_.streaks.push_back({{newer, older}, ball ? kWhite : body.colour});
        newer = older;
    }
    if (prints.empty() || prints.front().age_s >= kPrintSeconds) prints.push_front({body.position_m});
}

}  // namespace backstep::client
