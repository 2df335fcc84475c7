#include "runtime/hash_log.hpp"

#include <stdexcept>

#include "base/hash.hpp"

namespace backstep::runtime {

void write_hash_line(OutputFile& file, Tick tick, std::uint64_t hash) {
    file.write(std::to_string(tick) + ' ' + hash_text(hash) + '\n');
}

HashLog::HashLog(std::string path) : file_(std::move(path)) {}

void HashLog::add(Tick tick, std::uint64_t hash) {
    if (file_.is_open() && !pending_.push(Line{tick, hash})) ++lost_lines_;
}

void HashLog::write_pending() {
    for (Line line; pending_.pop(line);) write_hash_line(file_, line.tick, line.hash);
    file_.flush();
}

void HashLog::close() {
    write_pending();
    file_.close();
    if (lost_lines_ != 0) {
        throw std::runtime_error("the disk was too slow for the hash log, which lacks " +
                                 std::to_string(lost_lines_) + " lines");
    }
}

}  // namespace backstep::runtime
