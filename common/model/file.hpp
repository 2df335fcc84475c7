#pragma once

#include <functional>
#include <optional>
#include <string>

namespace backstep::model {

/// Of a model together with the files that it names.
inline constexpr std::size_t kMaxModelBytes = std::size_t{512} << 20;

using Warn = std::function<void(const std::string&)>;

/// A model or a picture in memory, and the only way to the files that it names. Every fault is a UsageError
/// of one line that starts with its path.
class File {
public:
    static File open(const std::string& path, Warn warn = {});
    /// One that has no folder.
    File(std::string path, std::string bytes, Warn warn = {});

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

    /// Refuses a name that leads out of the folder, also through a link, before it opens anything.
    std::string read_neighbour(const std::string& name);
    /// For what only changes the look. Exporters often write a path of the artist's machine, so it also tries
    /// the name's last part; and then only warns.
    std::optional<std::string> find_neighbour(const std::string& name);

    [[noreturn]] void refuse(const std::string& cause) const;
    void warn(const std::string& cause) const;

private:
    /// Why the neighbour cannot be read; or null, with its path in `found`.
    const char* locate(std::string name, std::string& found) const;

    std::string path_;
    std::string bytes_;
    Warn warn_;
    bool has_folder_ = false;
    std::size_t total_bytes_ = 0;
};

}  // namespace backstep::model
