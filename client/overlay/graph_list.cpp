#include "overlay/graph_list.hpp"

#include "overlay/palette.hpp"

namespace backstep::client {
namespace {

using namespace palette;

const Graph kDepth{
    "Rollback depth",
    "ticks",
    "Ticks simulated again. Blue follows a wrong guess about someone's input, which is normal. Yellow "
    "follows a snapshot that repaired a desync.",
    Scale::linear,
    0,
    10,
    {{"misprediction", "Misprediction rollback", &Period::rollback_ticks, Mark::bars, kMisprediction},
     {"repair", "Repair rollback", &Period::repair_ticks, Mark::spikes, kRepaired}}};

const Graph kCost{"Rollback cost",
                  "ms",
                  "The time that simulating those ticks again took.",
                  Scale::square_root,
                  2,
                  4,
                  {{"misprediction", "Misprediction cost", &Period::rollback_ms, Mark::bars, kMisprediction},
                   {"repair", "Repair cost", &Period::repair_ms, Mark::spikes, kRepaired}},
                  true};

const Graph kWork{
    "Rollback work",
    "bodies",
    "The awake bodies in each tick of a rollback. Only those that the wrong guess can have reached are "
    "simulated again.",
    Scale::linear,
    1,
    10,
    {{"reused", "Awake in the rollback", &Period::awake_bodies, Mark::bars, kReused},
     {"simulated", "Simulated again", &Period::simulated_bodies, Mark::bars, kMisprediction}}};

const Graph kCorrection{
    "Correction",
    "cm",
    "How far a rollback moved the most displaced body.",
    Scale::square_root,
    1,
    20,
    {{"misprediction", "Misprediction correction", &Period::correction_cm, Mark::bars, kMisprediction},
     {"repair", "Repair correction", &Period::repair_correction_cm, Mark::spikes, kRepaired}}};

const Graph kRoundTrip{"Round trip",
                       "ms",
                       "To the server and back. Jitter is how far a single trip is from that, on average.",
                       Scale::linear,
                       0,
                       20,
                       {{"mean", "Round trip", &Period::rtt_ms, Mark::line, kFirstLine},
                        {"jitter", "Jitter", &Period::jitter_ms, Mark::line, kSecondLine}}};

const Graph kLoss{"Loss",
                  "%",
                  "Recent packets that had not arrived half a second after their turn. Up is to the server.",
                  Scale::linear,
                  1,
                  4,
                  {{"up", "Lost, up", &Period::lost_up_percent, Mark::line, kFirstLine},
                   {"down", "Lost, down", &Period::lost_down_percent, Mark::line, kSecondLine}}};
const Graph kReordering{
    "Reordering",
    "%",
    "Recent packets that arrived after a later one. Jitter of more than a tick causes that.",
    Scale::linear,
    1,
    4,
    {{"up", "Reordered, up", &Period::reordered_up_percent, Mark::line, kFirstLine},
     {"down", "Reordered, down", &Period::reordered_down_percent, Mark::line, kSecondLine}}};
const Graph kKinds{
    "Bandwidth",
    "kB/s",
    "Messages by kind, both ways together and without headers. Snapshots flow only to join or to repair.",
    Scale::square_root,
    1,
    20,
    {{"snapshots", "Snapshots", &Period::snapshots_kb_per_s, Mark::bars, kRepaired},
     {"inputs", "Inputs", &Period::inputs_kb_per_s, Mark::line, kFirstLine},
     {"hashes", "Hashes", &Period::hashes_kb_per_s, Mark::line, kSecondLine}}};

const Graph kWire{"On the wire",
                  "kB/s",
                  "All that goes each way, with the headers of ENet, UDP and IP.",
                  Scale::square_root,
                  1,
                  20,
                  {{"received", "Received", &Period::received_kb_per_s, Mark::line, kFirstLine},
                   {"sent", "Sent", &Period::sent_kb_per_s, Mark::line, kSecondLine}}};

const Graph kMargin{
    "Input margin",
    "ms",
    "How early this client's inputs reach the server. Below zero they are late, and the server repeats the "
    "last ones.",
    Scale::centred,
    0,
    40,
    {{"now", "Input margin", &Period::input_margin_ms, Mark::line, kFirstLine}}};

const Graph kClock{"Clock adjustment",
                   "%",
                   "How much faster than real time this client runs, to keep its input margin.",
                   Scale::centred,
                   1,
                   6,
                   {{"now", "Clock adjustment", &Period::clock_percent, Mark::line, kFirstLine}}};

const Graph kStepTime{
    "Step time",
    "ms",
    "All that the simulation did for a tick, its rollback included; and that divided by its steps.",
    Scale::square_root,
    2,
    4,
    {{"whole tick", "Whole tick", &Period::pass_ms, Mark::bars, kPending},
     {"one step", "One step", &Period::step_ms, Mark::line, kFirstLine}},
    true};

const Graph kBacklog{
    "Backlog",
    "ticks",
    "Ticks that were due and had to wait; and how much less far the client predicts for lack of time, which "
    "its player feels as input delay.",
    Scale::linear,
    0,
    4,
    {{"waiting", "Backlog", &Period::backlog_ticks, Mark::bars, kReused},
     {"not predicted", "Not predicted", &Period::overload_ticks, Mark::line, kSecondLine}}};

}  // namespace

std::span<const GraphPage> graph_pages() {
    static const std::array<GraphPage, 5> kPages{{
        {"Overview", {&kDepth, &kCorrection, &kRoundTrip, &kKinds}},
        {"Rollback", {&kDepth, &kCost, &kWork, &kCorrection}},
        {"Network", {&kRoundTrip, &kLoss, &kReordering, &kKinds, &kWire}},
        {"Timing", {&kMargin, &kClock, &kStepTime, &kBacklog}},
        {"All",
         {&kDepth, &kCost, &kWork, &kCorrection, &kRoundTrip, &kLoss, &kReordering, &kKinds, &kWire, &kMargin,
          &kClock, &kStepTime, &kBacklog}},
    }};
    return kPages;
}

}  // namespace backstep::client
