// Where a character will stand at the end of the tick.
#include "physics/actors/character_step.hpp"
#include "physics/actors/probe_reach.hpp"
#include "physics/step/active_set.hpp"

namespace backstep::physics {
namespace {

constexpr Vec3 kUp{0, 1, 0};
/// One that rises from its ground faster than this has been thrown.
constexpr float kLaunchSpeed = 0.3F;
/// The sphere that feels for the ground has this share of the radius, so that it clears the walls.
constexpr float kProbeShare = 0.95F;
/// In radii: how near is touching; and how far it follows a cliff's edge downwards in a tick.
constexpr float kNearShare = 0.007F;
constexpr float kCliffShare = 0.1F;
constexpr float kSameFaceCosine = 0.99F;
/// A normal with less than this of y is a wall's.
constexpr float kUprightSine = 0.05F;

Vec3 slope_of(Vec3 normal) {
    return level(normal) / -highest(normal.y, kUprightSine);
}

bool is_character(const CachedBody& body) {
    return body.properties.role == BodyRole::character;
}

}  // namespace

Encounter::Encounter(const CachedBody& character, const CachedBody& partner, ActiveContact& contact)
    : active(&contact), other(&partner) {
    const Contact& record = contact.contact;
    const bool owned = record.owner == character.id();
    const Pose& frame = (owned ? partner : character).pose();
    const Vec3 owner_m = frame.to_local((owned ? character : partner).pose().position_m);
    normal = frame.orientation * (owned ? record.normal : -record.normal);
    gap_m = record.least_separation_m() + glm::dot(record.normal, owner_m - record.found_at.position_m);
    point_m = frame.to_parent(record.points[0].anchor_m);
    for (std::size_t i = 1; i < record.point_count; ++i) {
        const Vec3 next_m = frame.to_parent(record.points[i].anchor_m);
        if (next_m.y > point_m.y) point_m = next_m;
    }
}

class CharacterStep::Planner {
public:
    Planner(CharacterStep& step, const Settings& settings, const Terrain& terrain,
            std::span<Encounter> encounters)
        : step_(step),
          record_(step.record_),
          tuning_(step.record_.tuning),
          body_(*step.stance_.body),
          terrain_(terrain),
          encounters_(encounters),
          tick_s_(settings.tick_s()),
          feet_m_(body_.motion.position_m),
          near_m_(kNearShare * tuning_.radius_m),
          // A slope that is just the limit counts as under it, whatever the rounding.
          least_cosine_(sin_cos(tuning_.max_slope_rad).cos - 1e-5F),
          grounded_(record_.on_ground() &&
                    body_.motion.velocity.y - record_.climb_speed - record_.ground_velocity.y <=
                        kLaunchSpeed),
          slope_(grounded_ ? slope_of(record_.ground_normal) : Vec3(0)) {
        const CachedBody* platform = grounded_ ? terrain.find(record_.ground) : nullptr;
        if (platform != nullptr && !platform->dynamic())
            step.carried_ = platform->velocity_at(record_.ground_point_m) - record_.ground_velocity;
        const float falling =
            body_.motion.velocity.y + 0.625F * settings.gravity.y * body_.properties.gravity_scale * tick_s_;
        rise_m_ = std::clamp(grounded_ ? record_.ground_velocity.y + step.carried_.y : falling, -kMaxSpeed,
                             kMaxSpeed) *
                  tick_s_;
    }

    void run() {
        for (Encounter& met : encounters_) {
            met.underfoot = is_underfoot(met);
        }
        step_.acceleration_ = grounded_ ? ground_acceleration() : tuning_.air_acceleration;
        std::optional<Landing> landing = find_landing();
        for (int attempt = 0; attempt < 3 && landing && give_up_steps(*landing); ++attempt)
            landing = find_landing();
        if (landing) {
            land(*landing);
        } else {
            stay_in_air();
        }
        if (record_.crouched) record_.can_stand = has_headroom({}) && has_headroom(travel_m_ + kUp * rise_m_);
    }

private:
    struct Landing {
        Foothold hold;
        Vec3 foot_m;   ///< The point of the capsule that will bear on it.
        float rise_m;  ///< How much higher that will be.
    };

    std::optional<Landing> find_landing() {
        predict_travel();
        const std::optional<Landing> landing = land_by_probe();
        return landing ? landing : land_by_contact();
    }

    /// What looked like a step, but would be walked into and not onto, is a wall. True if there is any.
    bool give_up_steps(const Landing& landing) {
        bool any = false;
        for (Encounter& met : encounters_) {
            if (!met.underfoot || is_walkable(met.normal) ||
                landing.hold.point_m.y >= met.point_m.y - near_m_)
                continue;
            const Vec3 moved_m =
                travel_m_ + kUp * landing.rise_m - met.other->velocity_at(met.point_m) * tick_s_;
            if (met.gap_m + glm::dot(met.normal, moved_m) >= (kProbeShare - 1) * tuning_.radius_m - near_m_)
                continue;
            met.underfoot = false;
            any = true;
        }
        return any;
    }

    [[nodiscard]] bool is_walkable(Vec3 normal) const { return normal.y >= least_cosine_; }
    /// It pushes a lighter body out of its way, and climbs only others.
    [[nodiscard]] bool is_firm(const CachedBody& other) const {
        return other.frame.inverse_mass <= body_.frame.inverse_mass;
    }

    /// The highest that a step may be at that place.
    [[nodiscard]] float step_top_m(Vec3 point_m) const {
        const float uphill_m = highest(glm::dot(slope_, point_m - record_.ground_point_m), 0);
        return record_.ground_point_m.y + uphill_m + tuning_.step_height_m + near_m_;
    }

    [[nodiscard]] bool is_underfoot(const Encounter& met) const {
        if (is_character(*met.other)) return false;
        if (!is_walkable(met.normal)) return grounded_ && is_step(*met.other, met.point_m, met.normal);
        if (!grounded_ || met.point_m.y <= step_top_m(met.point_m) || !is_firm(*met.other)) return true;
        // A wide capsule meets the edge of a step at a gentle angle, even one that is too high. A ramp's own
        // normal is the contact's.
        const float out_m = 0.5F * tuning_.radius_m;
        const std::optional<Foothold> face =
            terrain_.ray(met.point_m + met.normal * out_m, -met.normal, 2 * out_m);
        return face && glm::dot(face->normal, met.normal) > kSameFaceCosine;
    }

    /// For something steep that it meets at this point.
    [[nodiscard]] bool is_step(const CachedBody& other, Vec3 point_m, Vec3 normal) const {
        const float top_m = step_top_m(point_m);
        if (normal.y < -kUprightSine || point_m.y > top_m || !is_firm(other) ||
            length_squared(level(normal)) < 1e-6F)
            return false;
        const Vec3 ahead = -glm::normalize(level(normal));
        const Vec3 edge_m(point_m.x, top_m, point_m.z);
        const float tread_m = kTreadShare * tuning_.radius_m;
        if (terrain_.ray(edge_m - ahead * tread_m, ahead, 2 * tread_m)) return false;
        const std::optional<Foothold> tread =
            terrain_.ray(edge_m + ahead * tread_m, -kUp, top_m - point_m.y + near_m_);
        if (tread && !is_walkable(tread->normal)) return false;
        const float stands_at_m = tread ? tread->point_m.y : point_m.y;
        const float room_m = stands_at_m + tuning_.height_m - headroom_m(record_) - near_m_ - top_m;
        const std::optional<Foothold> ceiling =
            terrain_.ray(edge_m + ahead * tread_m, kUp, highest(room_m, 0));
        return !ceiling || !is_firm(*ceiling->body);
    }

    [[nodiscard]] float ground_acceleration() const {
        const Vec3 wanted = record_.walk + record_.ground_velocity;
        const bool presses = std::ranges::any_of(encounters_, [&](const Encounter& met) {
            return met.other->dynamic() && !met.underfoot &&
                   glm::dot(level(met.normal), wanted - met.other->velocity_at(met.point_m)) < 0;
        });
        if (!presses && record_.stagger_s <= 0) return tuning_.acceleration;
        return lowest(tuning_.acceleration, tuning_.push_force * body_.frame.inverse_mass);
    }

    /// How a level move, which also follows the slope, widens the gap to an obstacle.
    [[nodiscard]] Vec3 level_normal(const Encounter& met) const {
        return level(met.normal) + met.normal.y * slope_;
    }

    void predict_travel() {
        const Vec3 velocity = level(body_.motion.velocity + step_.carried_);
        const Vec3 wanted = record_.walk + level(record_.ground_velocity + step_.carried_) - velocity;
        // The mean over a tick of four substeps.
        const Vec3 change = cut_to(wanted, 0.625F * step_.acceleration_ * tick_s_);
        travel_m_ = cut_to(velocity + change, kMaxSpeed) * tick_s_;
        for (int pass = 0; pass < 3; ++pass) {
            for (const Encounter& met : encounters_) {
                const Vec3 normal = level_normal(met);
                if (met.underfoot || length_squared(normal) < 0.01F) continue;
                const float its_m =
                    glm::dot(cut_to(met.other->velocity_at(met.point_m), kMaxSpeed), met.normal) * tick_s_;
                const float left_m =
                    highest(met.gap_m, 0) + glm::dot(normal, travel_m_) + met.normal.y * rise_m_ - its_m;
                if (left_m < 0) travel_m_ -= normal * (left_m / length_squared(normal));
            }
        }
        travel_m_ = cut_to(travel_m_, kMaxSpeed * tick_s_);
    }

    [[nodiscard]] std::optional<Landing> land_by_probe() const {
        const float radius_m = tuning_.radius_m;
        const float steepest = std::sqrt(1 - least_cosine_ * least_cosine_) / least_cosine_;
        const Vec3 over_ground_m = travel_m_ - level(record_.ground_velocity + step_.carried_) * tick_s_;
        const float by_slope_m =
            lowest(glm::length(grounded_ ? over_ground_m : travel_m_) * steepest, tuning_.height_m / 2);
        const float above_m =
            highest(grounded_ ? tuning_.step_height_m : -rise_m_, by_slope_m) + 0.1F * radius_m;
        // Going down a step, the capsule first rolls round its edge.
        const float snap_m = highest(tuning_.step_height_m, radius_m) + 0.07F * radius_m;
        const float below_m =
            grounded_ ? highest(snap_m, by_slope_m) : (1 - kProbeShare) * radius_m / least_cosine_ + near_m_;
        const Vec3 origin_m = feet_m_ + travel_m_ + kUp * (rise_m_ + radius_m + above_m);
        std::optional<Foothold> hit = terrain_.cast({.origin_m = origin_m,
                                                     .direction = -kUp,
                                                     .length_m = above_m + below_m,
                                                     .radius_m = kProbeShare * radius_m,
                                                     .ahead_s = tick_s_});
        if (!hit) return {};

        // The capsule rests a little higher than the smaller sphere.
        const float cosine = hit->normal.y;
        const float higher = hit->on_edge ? std::sqrt(1 - kProbeShare * kProbeShare * (1 - cosine * cosine)) -
                                                kProbeShare * cosine
                                          : (1 - kProbeShare) / highest(cosine, lowest(least_cosine_, 0.3F));
        const float rise_m = rise_m_ + above_m - hit->distance_m + higher * radius_m;
        if (!grounded_ && rise_m < rise_m_ - near_m_) return {};
        const Vec3 foot_m = feet_m_ + (kUp - hit->normal) * radius_m;
        if (!hit->on_edge && is_walkable(hit->normal)) return Landing{*hit, foot_m, rise_m};

        // On an edge, it goes by what is under its middle.
        const Vec3 centre_m = hit->point_m + hit->normal * (kProbeShare * radius_m);
        const std::optional<Foothold> under =
            terrain_.ray(centre_m, -kUp, centre_m.y - hit->point_m.y + leg_reach_m(tuning_));
        if (is_walkable(hit->normal)) {
            if (!under && rise_m < rise_m_ + glm::dot(slope_, over_ground_m) - kCliffShare * radius_m)
                return {};
        } else if (!grounded_ || !under || !is_step(*hit->body, hit->point_m, hit->normal)) {
            return {};
        }
        hit->normal = under && is_walkable(under->normal) ? under->normal : kUp;
        return Landing{*hit, foot_m, rise_m};
    }

    /// The probe has met something steep first, but it may still be touching a floor.
    [[nodiscard]] std::optional<Landing> land_by_contact() const {
        for (const Encounter& met : encounters_) {
            if (!met.underfoot || !is_walkable(met.normal) || met.gap_m > near_m_ || met.other->dynamic())
                continue;
            const Vec3 its_m = met.other->velocity_at(met.point_m) * tick_s_;
            const float rise_m =
                its_m.y + glm::dot(slope_of(met.normal), travel_m_ - its_m) - met.gap_m / met.normal.y;
            if (!grounded_ && rise_m < rise_m_ - near_m_) continue;
            // Past an edge, that floor does not go on.
            const Vec3 point_m = met.point_m + travel_m_ - level(its_m);
            if (!terrain_.ray(point_m + kUp * tuning_.radius_m, -kUp, 1.5F * tuning_.radius_m)) continue;
            return Landing{{met.other, 0, point_m, met.normal, part_of(met)}, met.point_m, rise_m};
        }
        return {};
    }

    [[nodiscard]] std::uint32_t part_of(const Encounter& met) const {
        const Contact& contact = met.active->contact;
        return contact.owner == body_.id() ? contact.other_part : contact.owner_part;
    }

    void note_ground(const Foothold& hold) {
        record_.ground = hold.body->id();
        record_.ground_part = hold.part;
        record_.ground_point_m = hold.point_m;
        record_.ground_normal = hold.normal;
    }

    void land(const Landing& landing) {
        const Foothold& hold = landing.hold;
        const float rise_m = landing.rise_m;
        const Vec3 velocity = hold.body->velocity_at(hold.point_m);
        const Vec3 over_ground_m = travel_m_ - level(velocity) * tick_s_;
        if (hold.body->id() != record_.ground || !grounded_) record_.leg_impulse = 0;
        note_ground(hold);
        step_.stance_.ground = hold.body;
        step_.foot_m_ = landing.foot_m;
        step_.slope_ = slope_of(hold.normal);
        const float lift_m = rise_m - velocity.y * tick_s_ - glm::dot(step_.slope_, over_ground_m);
        // Rounding must not keep one that stands still from sleeping.
        const bool settled = std::fabs(lift_m) < 0.1F * near_m_ && record_.walk == Vec3(0);
        step_.lift_speed_ = settled ? 0 : std::clamp(lift_m / tick_s_, -kMaxSpeed, kMaxSpeed);
        if (!grounded_) step_.acceleration_ = ground_acceleration();
        slope_ = step_.slope_;
        for (const Encounter& met : encounters_) adapt(met, hold);
        rise_m_ = std::clamp(rise_m, -kMaxSpeed * tick_s_, kMaxSpeed * tick_s_);
    }

    /// Its height is no longer the contacts' business.
    void adapt(const Encounter& met, const Foothold& hold) {
        if (is_character(*met.other)) return;
        if (met.underfoot) {
            set_idle(*met.active, met.gap_m);
            if (met.other != hold.body || step_.support_ != nullptr) return;
            step_.support_ = met.active;
            met.active->least_separation_m = 0;
            met.active->approach_speed = highest(
                glm::dot(hold.body->velocity_at(hold.point_m) - body_.motion.velocity, hold.normal), 0);
            return;
        }
        // What can move may rest on its head, or be lifted by it.
        const float length = glm::length(level_normal(met));
        if (length < 0.02F || (met.other->dynamic() && met.normal.y < 0)) return;
        Contact& contact = met.active->contact;
        const bool owned = contact.owner == body_.id();
        const Quat back = glm::conjugate((owned ? *met.other : body_).pose().orientation);
        contact.normal = back * (level_normal(met) / (owned ? length : -length));
        for (std::size_t i = 0; i < contact.point_count; ++i) contact.points[i].separation_m /= length;
    }

    void stay_in_air() {
        step_.acceleration_ = tuning_.air_acceleration;
        record_.ground_velocity += step_.carried_;
        const Encounter* support = nullptr;
        for (const Encounter& met : encounters_) {
            const bool holds = met.normal.y > kUprightSine && met.gap_m <= 3 * near_m_;
            if (holds && (support == nullptr || met.normal.y > support->normal.y)) support = &met;
        }
        if (support == nullptr) return;
        note_ground({support->other, 0, support->point_m, support->normal, part_of(*support)});
        step_.support_ = support->active;
        if (!is_walkable(support->normal)) step_.downhill_ = glm::normalize(level(support->normal));
        step_.wedged_ =
            is_walkable(support->normal) || std::ranges::any_of(encounters_, [&](const Encounter& met) {
                return met.gap_m <= 3 * near_m_ && glm::dot(met.normal, step_.downhill_) < -0.2F;
            });
    }

    [[nodiscard]] bool has_headroom(Vec3 moved_m) const {
        const float head_m = crouch_height_m(tuning_) - tuning_.radius_m;
        const std::optional<Foothold> hit =
            terrain_.cast({.origin_m = feet_m_ + moved_m + kUp * head_m,
                           .direction = kUp,
                           .length_m = headroom_m(record_) + (1 - kProbeShare) * tuning_.radius_m - near_m_,
                           .radius_m = kProbeShare * tuning_.radius_m});
        return !hit || !is_firm(*hit->body);
    }

    CharacterStep& step_;
    Character& record_;
    const CharacterTuning& tuning_;
    const CachedBody& body_;
    const Terrain& terrain_;
    std::span<Encounter> encounters_;
    float tick_s_;
    Vec3 feet_m_;
    float near_m_;
    float least_cosine_;
    bool grounded_;  ///< At the start of the tick.
    Vec3 slope_;
    Vec3 travel_m_{};   ///< Level, in this tick.
    float rise_m_ = 0;  ///< With its ground, or by falling.
};

void CharacterStep::plan(const Character& record, CachedBody& body, const Settings& settings,
                         const Terrain& terrain, std::span<Encounter> encounters) {
    record_ = record;
    stance_.body = &body;
    if (record.walk != Vec3(0)) body.motion.rest_ticks = 0;
    Planner(*this, settings, terrain, encounters).run();
}

}  // namespace backstep::physics
