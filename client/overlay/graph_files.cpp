#include "overlay/graph_files.hpp"

#include <fmt/format.h>

#include <numeric>

#include "overlay/wording.hpp"
#include "runtime/output/output_file.hpp"

namespace backstep::client {
namespace {

std::string write_new(const std::string& folder, const char* suffix, std::string_view contents) {
    runtime::OutputFile file({"the folder", folder + '/', runtime::OutputFile::Mode::archive, suffix});
    file.write(contents);
    file.close();
    return file.path();
}

}  // namespace

std::string graphs_csv(const SampleLog& log) {
    std::vector<PeriodValue> columns{{"input_margin_ms", &Period::input_margin_ms},
                                     {"clock_percent", &Period::clock_percent}};
    columns.insert(columns.begin(), peak_values().begin(), peak_values().end());
    std::string text = "tick,verdict";
    for (const PeriodValue& column : columns) text += fmt::format(",{}", column.name);
    for (Tick tick = log.oldest(); tick <= log.newest(); ++tick) {
        const Period period = log.period(tick, tick);
        text += fmt::format("\n{},{}", tick, period.verdict ? verdict_name(*period.verdict) : "");
        for (const PeriodValue& column : columns)
            text += period.sampled ? fmt::format(",{:.5g}", period.*column.value) : ",";
    }
    return text + '\n';
}

std::string phase_trace(const SampleLog& log) {
    constexpr std::array kPhases{"receive", "snapshot", "send", "rollback", "predict", "present"};
    static_assert(kPhases.size() == static_cast<std::size_t>(netcode::PassPhase::count));
    std::string text = R"({"traceEvents":[
{"name":"thread_name","ph":"M","pid":1,"tid":1,"args":{"name":"simulation"}})";
    const auto add = [&](const char* name, Micros start, Micros length, const std::string& arguments) {
        text +=
            ",\n" + fmt::format(R"({{"name":"{}","ph":"X","pid":1,"tid":1,"ts":{},"dur":{},"args":{{{}}}}})",
                                name, start - log.passes().front().times.start, length, arguments);
    };
    for (const TimedPass& pass : log.passes()) {
        const auto& lengths = pass.times.phase_us;
        Micros time = pass.times.start;
        add("tick", time, std::accumulate(lengths.begin(), lengths.end(), Micros{0}),
            fmt::format(R"("tick":{},"rollback_ticks":{},"steps":{})", pass.tick, pass.rollback_ticks,
                        pass.steps));
        for (std::size_t phase = 0; phase < kPhases.size(); time += lengths[phase++]) {
            if (lengths[phase] > 0) add(kPhases[phase], time, lengths[phase], "");
        }
    }
    return text + "\n]}\n";
}

std::string save_graphs(const SampleLog& log, const std::string& folder) {
    const std::string table = write_new(folder, ".csv", graphs_csv(log));
    const std::filesystem::path trace = write_new(folder, ".trace.json", phase_trace(log));
    return fmt::format("Saved {} and {}", table, trace.filename().string());
}

}  // namespace backstep::client
