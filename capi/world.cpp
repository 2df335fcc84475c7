#include <backstep/rules.hpp>

#include "handles.hpp"

using namespace backstep;
using namespace backstep::capi;
using namespace backstep::physics;

namespace {

constexpr std::uint32_t kSaveMark = 0x575342;  // "BSW"

struct WorldOptions {
    Settings settings{.tick_rate_hz = 0};
    std::uint32_t threads = 1;
};

struct WorldLinks {
    using Theirs = backstep_world_def;
    using Ours = WorldOptions;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.gravity, def.settings.gravity);
        link(c.tick_rate, def.settings.tick_rate_hz);
        link(c.substeps, def.settings.substeps);
        link(c.sleep, def.settings.sleep);
        link(c.threads, def.threads);
    }
};
using WorldDefinition = Definition<WorldLinks>;

void configure(backstep_world& world, const backstep_world_def* def) {
    WorldOptions options = WorldDefinition::from(def);
    const std::uint16_t rate = world.writable->settings().tick_rate_hz;
    if (options.settings.tick_rate_hz == 0 || !world.owned) options.settings.tick_rate_hz = rate;
    require(options.threads >= 1 && options.threads <= kMaxThreads, "threads must be from 1 to 64");
    world.writable->set_settings(options.settings);
    if (std::exchange(world.threads, options.threads) != options.threads) world.stepper.reset();
}

}  // namespace

Stepper& backstep_world::own_stepper() const {
    return stepper ? *stepper : stepper.emplace(StepOptions{.threads = threads});
}

Queries backstep_world::queries() const {
    return step != nullptr ? step->queries(*readable) : Queries(*readable, own_stepper());
}

backstep_status backstep_default_world_def(backstep_world_def* def) {
    return WorldDefinition::give_defaults(def);
}

backstep_status backstep_world_create(const backstep_world_def* def, backstep_world** world) {
    return guarded([&] {
        given(world, "world") = nullptr;
        auto made = std::make_unique<backstep_world>(backstep_world{std::make_unique<World>()});
        made->readable = made->writable = made->owned.get();
        if (def != nullptr) configure(*made, def);
        *world = made.release();
    });
}

void backstep_world_destroy(backstep_world* world) {
    if (world != nullptr && world->owned) delete world;
}

backstep_status backstep_world_configure(backstep_world* world, const backstep_world_def* def) {
    return edit(world, [&](World&) { configure(*world, def); });
}

backstep_status backstep_world_step(backstep_world* world) {
    return edit(world, [&](World& ours) {
        if (world->step != nullptr) {
            const std::span events = world->step->advance(ours);
            world->events.assign(events.begin(), events.end());
        } else {
            world->own_stepper().step(ours, world->events, ours.tick() + 1);
        }
    });
}

backstep_status backstep_world_get_events(const backstep_world* world, backstep_contact_event* events,
                                          size_t capacity, size_t* count) {
    return guarded([&] {
        Listing out(events, capacity, count, "events");
        for (const ContactEvent& event : given(world, "world").events) {
            out.add([&] {
                return backstep_contact_event{0,
                                              static_cast<std::uint32_t>(event.kind),
                                              event.sensor,
                                              event.a,
                                              event.b,
                                              to_c(event.point_m),
                                              to_c(event.normal),
                                              event.approach_speed,
                                              event.part_a,
                                              event.part_b,
                                              event.joint};
            });
        }
    });
}

backstep_status backstep_world_get_tick(const backstep_world* world, int64_t* tick) {
    return guarded([&] { given(tick, "tick") = view(world).tick(); });
}

backstep_status backstep_world_hash(const backstep_world* world, uint64_t* hash) {
    return guarded([&] { given(hash, "hash") = view(world).hash(); });
}

backstep_status backstep_world_copy(backstep_world* to, const backstep_world* from) {
    return edit(to, [&](World& ours) {
        ours = view(from);
        to->events.clear();
    });
}

backstep_status backstep_world_save(const backstep_world* world, void* bytes, size_t capacity, size_t* size) {
    return guarded([&] {
        std::vector<AssetRef> assets;
        view(world).list_assets(assets);
        assets = with_needs(assets);
        std::vector<std::byte> all;
        Writer writer(all);
        writer(kSaveMark, World::kRevision, static_cast<std::uint32_t>(assets.size()));
        for (const AssetRef& asset : assets) {
            writer(static_cast<std::uint32_t>(asset->bytes().size()));
            writer.write(asset->bytes().data(), asset->bytes().size());
        }
        view(world).save(writer);
        given(size, "size") = all.size();
        if (capacity >= all.size()) std::ranges::copy(all, &given(static_cast<std::byte*>(bytes), "bytes"));
    });
}

backstep_status backstep_world_load(backstep_world* world, const void* bytes, size_t size) {
    return edit(world, [&](World& ours) {
        Reader reader(given(static_cast<const std::byte*>(bytes), size, "bytes"));
        std::uint32_t mark = 0;
        std::uint32_t revision = 0;
        reader(mark, revision);
        Reader::require(mark == kSaveMark, "the bytes are no saved world");
        Reader::require(revision == World::kRevision,
                        "the world was saved by another revision of the physics");
        const std::size_t asset_count = reader.read_count(sizeof(std::uint32_t));
        Reader::require(asset_count <= kMaxAssets, "there are too many assets");
        std::vector<AssetRef> assets(asset_count);
        for (AssetRef& asset : assets) {
            std::vector<std::byte> contents;
            reader(contents);
            asset = Asset::from_bytes(std::move(contents));
        }
        World loaded;
        loaded.load(reader);
        reader.expect_end();
        ours = std::move(loaded);
        world->events.clear();
    });
}
