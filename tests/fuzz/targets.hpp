// One target for each decoder of untrusted bytes. A target returns for any input, unless it has found a bug.
#pragma once

#include <string_view>

#include "netcode/protocol/protocol.hpp"

namespace backstep::fuzz {

using netcode::Bytes;
using netcode::ByteView;

struct Target {
    std::string_view name;
    /// True if the input got past the decoder.
    bool (*run)(ByteView input);
    /// Valid inputs, for a fuzzer to start from.
    std::vector<Bytes> (*seeds)();
};

extern const Target kHandshake;
extern const Target kSeals;
extern const Target kMessages;
extern const Target kSnapshots;
extern const Target kPatches;
extern const Target kScenes;
extern const Target kModels;
extern const Target kAssets;
extern const Target kRecordings;
extern const Target kReports;
extern const Target kAdmin;
extern const Target kBans;

inline const std::array kTargets{&kHandshake, &kSeals,  &kMessages,   &kSnapshots, &kPatches, &kScenes,
                                 &kModels,    &kAssets, &kRecordings, &kReports,   &kAdmin,   &kBans};

}  // namespace backstep::fuzz
