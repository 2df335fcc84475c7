#include "described_state.hpp"

#include <backstep/archive.hpp>

namespace backstep::capi {

DescribedState::DescribedState(std::shared_ptr<const Rules> rules)
    : rules_(std::move(rules)), words_(rules_->layout.size() / sizeof(Word) + 1) {
    if (rules_->def.has_world != 0) world.emplace();
}

backstep_state DescribedState::show(backstep_world& handle) const {
    handle.readable = world ? &*world : nullptr;
    return {words_.data(), world ? &handle : nullptr};
}

std::string DescribedState::body_name(std::uint32_t id) const {
    backstep_world handle;
    return ask_text(rules_->def.body_name, rules_->def.user, show(handle), id);
}

std::string DescribedState::named_body(std::uint32_t id) const {
    const std::string own = body_name(id);
    return own.empty() ? "body " + std::to_string(id) : own;
}

bool DescribedState::valid() const {
    backstep_world handle;
    return rules_->def.valid == nullptr || rules_->def.valid(rules_->def.user, show(handle)) != 0;
}

void DescribedState::assign(const GameState& other) {
    const DescribedState& theirs = of(other);
    tick = theirs.tick;
    tick_rate = theirs.tick_rate;
    world = theirs.world;
    words_ = theirs.words_;
}

std::uint64_t DescribedState::hash() const {
    auto chain = hash_chain(static_cast<std::uint64_t>(tick), static_cast<std::uint64_t>(tick_rate));
    if (world) chain = hash_chain(chain, world->hash());
    for (const Layout::Field& part : rules_->layout.parts())
        chain = hash_bytes(bytes().subspan(part.offset, part.size), chain);
    return chain;
}

void DescribedState::save(std::vector<std::byte>& out) const {
    Writer writer(out);
    writer(tick, tick_rate);
    if (world) world->save(writer);
    writer.write(bytes().data(), bytes().size());
}

void DescribedState::load(std::span<const std::byte> saved) {
    DescribedState loaded(rules_);
    Reader reader(saved);
    reader(loaded.tick, loaded.tick_rate);
    if (loaded.world) loaded.world->load(reader);
    reader.read(loaded.bytes().data(), loaded.bytes().size());
    reader.expect_end();
    Reader::require(loaded.tick >= 0 && loaded.tick < Tick{1} << 62 && loaded.tick_rate >= kMinTickRate &&
                        loaded.tick_rate <= kMaxTickRate,
                    "the tick or the tick rate is out of range");
    if (const std::string problem = loaded.find_invalid(nullptr); !problem.empty())
        throw DecodeError(problem);
    assign(loaded);
}

void DescribedState::diff(const GameState& theirs, std::size_t limit,
                          std::vector<FieldDifference>& out) const {
    const DescribedState& other = of(theirs);
    Differ differ(limit, out);
    if (tick != other.tick) differ.add({{"match", "tick"}, field_value(tick), field_value(other.tick)});
    if (tick_rate != other.tick_rate)
        differ.add({{"match", "tick_rate"}, field_value(tick_rate), field_value(other.tick_rate)});
    if (world)
        world->diff(*other.world, differ,
                    [&](std::uint32_t id) { return (world->has_body(id) ? *this : other).named_body(id); });
    rules_->layout.for_each_difference(bytes(), other.bytes(), [&](const Layout::Scalar& scalar) {
        if (out.size() < limit)
            differ.add({scalar.name(), scalar.value_in(bytes()), scalar.value_in(other.bytes())});
    });
}

float DescribedState::distance_m(const GameState& other) const {
    return world ? world->distance_m(*of(other).world) : 0;
}

/// Prefers the number that does least harm: a body's velocity, then a float in use, any float, an integer.
std::optional<FieldName> DescribedState::inject_desync() {
    std::optional<FieldName> flipped;
    if (world) flipped = world->inject_desync([&](std::uint32_t id) { return named_body(id); });
    for (int harm = 0; harm < 3 && !flipped; ++harm) {
        rules_->layout.for_each_scalar(bytes(), [&](const Layout::Scalar& scalar) {
            const FieldValue value = scalar.value_in(bytes());
            const int its_harm = value.kind == FieldValue::Kind::integer ? 2 : value.number == 0 ? 1 : 0;
            if (flipped || its_harm != harm || scalar.type == BACKSTEP_FIELD_BOOL) return;
            bytes()[scalar.offset] ^= std::byte{1};
            if (valid()) flipped = scalar.name();
            if (!flipped) bytes()[scalar.offset] ^= std::byte{1};
        });
    }
    return flipped;
}

std::string DescribedState::find_invalid(const GameState* before) const {
    std::string found;
    const std::span<const std::byte> earlier =
        before != nullptr ? of(*before).bytes() : std::span<const std::byte>();
    rules_->layout.for_each_difference(bytes(), earlier, [&](const Layout::Scalar& scalar) {
        const char* problem = scalar.problem_in(bytes());
        if (problem != nullptr && found.empty())
            found = scalar.name().object + ' ' + scalar.name().field + " is " + problem;
    });
    return found.empty() && !valid() ? "the state's valid() is false" : found;
}

void DescribedState::list_assets(std::vector<AssetRef>& out) const {
    if (world) world->list_assets(out);
}

}  // namespace backstep::capi
