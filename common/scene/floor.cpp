// It tries points that are spread evenly over all that is roughly level, keeps the most inviting, and of
// those the storey that has the most.
#include "scene/floor.hpp"

#include "geometry/surface.hpp"

namespace backstep::scene {
namespace {

constexpr std::size_t kMaxSurfaces = 16;
constexpr std::size_t kSamples = 1024;
constexpr std::size_t kMaxPoints = 16;
constexpr float kLevelCosine = 0.8F;
constexpr float kStoreyM = 2;
constexpr float kApartM = 3;
constexpr Vec3 kUp{0, 1, 0};

struct Sample {
    Vec3 at_m;
    bool faces_up;  ///< Its front does, unlike a ceiling's.
    int merit = 0;
};

/// The widest first.
std::vector<physics::BodyId> static_surfaces(const physics::World& world) {
    std::vector<physics::BodyId> ids;
    world.properties().for_each([&](const physics::Properties& body) {
        if (is_surface(body.shape) && body.type == physics::BodyType::fixed && !body.sensor)
            ids.push_back(body.id);
    });
    std::ranges::stable_sort(ids, std::greater(),
                             [&](physics::BodyId id) { return world.properties(id).outer_radius_m; });
    ids.resize(std::min(ids.size(), kMaxSurfaces));
    return ids;
}

std::vector<Sample> spread_samples(const physics::World& world, std::span<const physics::BodyId> ids) {
    const auto for_each_level = [&](const auto& visit) {
        for (const physics::BodyId id : ids) {
            const geometry::Surface& surface = geometry::surface_of(*world.geometry(id));
            const physics::Pose pose = world.motion(id).pose();
            const Vec3 up = glm::conjugate(pose.orientation) * kUp;
            surface.search(surface.bounds(), [&](const geometry::Triangle& triangle) {
                const auto& [a, b, c] = triangle.corners_m;
                const Vec3 area = glm::cross(b - a, c - a);
                const float rise = glm::dot(area, up);
                if (std::fabs(rise) > kLevelCosine * glm::length(area)) visit(pose, triangle, rise);
            });
        }
    };
    double total = 0;
    for_each_level(
        [&](const auto& /*pose*/, const auto& /*triangle*/, float rise) { total += std::fabs(rise); });
    std::vector<Sample> samples;
    double due = 0.5;
    Random random(0);
    for_each_level([&](const physics::Pose& pose, const geometry::Triangle& triangle, float rise) {
        due += std::fabs(rise) / total * kSamples;
        while (static_cast<double>(samples.size() + 1) <= due) {
            const float across = std::sqrt(random.unit());
            const float along = random.unit();
            const auto& [a, b, c] = triangle.corners_m;
            samples.push_back({pose.to_parent(a + (b - a + (c - b) * along) * across), rise > 0});
        }
    });
    return samples;
}

int merit_of(const Sample& sample, const physics::Queries& queries, std::vector<physics::BodyId>& scratch) {
    queries.overlaps(physics::Shape::capsule(0.5F, 0.4F), {sample.at_m + 1.1F * kUp}, scratch);
    const bool has_room = scratch.empty();
    bool surrounded = true;
    for (const Vec3 step_m : {Vec3(1, 1, 0), Vec3(-1, 1, 0), Vec3(0, 1, 1), Vec3(0, 1, -1)})
        surrounded = surrounded && queries.closest_hit({sample.at_m + step_m, -2.0F * kUp}).has_value();
    return (has_room ? 4 : 0) + (sample.faces_up ? 2 : 0) + (surrounded ? 1 : 0);
}

/// A roof is as wide as the floor under it, so a higher storey must be clearly wider to win.
std::span<Sample> main_storey(std::span<Sample> samples) {
    std::ranges::stable_sort(samples, {}, [](const Sample& sample) { return sample.at_m.y; });
    std::span<Sample> best;
    for (std::size_t first = 0, end = 0; first < samples.size(); ++first) {
        while (end < samples.size() && samples[end].at_m.y <= samples[first].at_m.y + kStoreyM) ++end;
        if (2 * (end - first) > 3 * best.size()) best = samples.subspan(first, end - first);
    }
    return best;
}

}  // namespace

std::vector<Vec3> find_floor(const physics::World& world) {
    const std::vector<physics::BodyId> ids = static_surfaces(world);
    if (ids.empty()) return {};
    std::vector<Sample> samples = spread_samples(world, ids);
    if (samples.empty()) {
        const physics::Aabb box = world.bounds(ids.front());
        return {{(box.low.x + box.high.x) / 2, box.high.y, (box.low.z + box.high.z) / 2}};
    }
    physics::Stepper stepper;
    std::vector<physics::BodyId> scratch;
    for (Sample& sample : samples) sample.merit = merit_of(sample, {world, stepper}, scratch);
    const int best = std::ranges::max(samples, {}, &Sample::merit).merit;
    std::erase_if(samples, [&](const Sample& sample) { return sample.merit < best; });

    const std::span<Sample> storey = main_storey(samples);
    Vec3 middle_m{};
    for (const Sample& sample : storey) middle_m += sample.at_m / static_cast<float>(storey.size());
    std::ranges::stable_sort(storey, {},
                             [&](const Sample& sample) { return glm::distance(sample.at_m, middle_m); });
    std::vector<Vec3> points_m;
    for (const Sample& sample : storey) {
        const auto is_near = [&](Vec3 taken_m) { return glm::distance(taken_m, sample.at_m) < kApartM; };
        if (points_m.size() < kMaxPoints && std::ranges::none_of(points_m, is_near))
            points_m.push_back(sample.at_m);
    }
    return points_m;
}

}  // namespace backstep::scene
