#include <nlohmann/json.hpp>

#include <fstream>

#include "toml/text.hpp"
#include "toml/wording.hpp"

#define TINYGLTF_IMPLEMENTATION
#include "model/gltf_library.hpp"

namespace backstep::model {
namespace {

using Json = nlohmann::json;

constexpr int kMaxNesting = 64;
constexpr std::size_t kMaxValues = 8'000'000;
/// An object takes tinygltf up to a kilobyte, however short its text.
constexpr std::size_t kMaxObjects = 1'000'000;
constexpr std::size_t kHeaderBytes = 20;

/// Counts without keeping anything.
class LimitCheck final : public nlohmann::json_sax<Json> {
public:
    explicit LimitCheck(const File& file) : file_(file) {}

    bool null() override { return value(); }
    bool boolean(bool /*value*/) override { return value(); }
    bool number_integer(number_integer_t /*value*/) override { return value(); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return value(); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return value(); }
    bool string(string_t& /*value*/) override { return value(); }
    bool binary(binary_t& /*value*/) override { return value(); }
    bool key(string_t& /*name*/) override { return true; }
    bool start_object(std::size_t size) override {
        if (++objects_ > kMaxObjects) file_.refuse("its JSON may have at most 1,000,000 objects");
        return start_array(size);
    }
    bool end_object() override { return end_array(); }
    bool start_array(std::size_t /*size*/) override {
        if (++depth_ > kMaxNesting) file_.refuse("its JSON may have at most 64 levels of nesting");
        return value();
    }
    bool end_array() override { return depth_-- > 0; }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const Json::exception& error) override {
        const std::string_view text = error.what();
        file_.refuse("this is not glTF: " + printable(text.substr(text.find(' ') + 1), 160));
    }

private:
    bool value() {
        if (++values_ > kMaxValues) file_.refuse("its JSON may have at most 8,000,000 values");
        return true;
    }

    const File& file_;
    int depth_ = 0;
    std::size_t values_ = 0;
    std::size_t objects_ = 0;
};

std::string_view json_of_binary(const File& file) {
    std::array<std::uint32_t, 5> header{};  // magic, version, length; the first chunk's length and type
    const std::string_view bytes = file.bytes();
    std::memcpy(header.data(), bytes.data(), std::min(bytes.size(), kHeaderBytes));
    if (header[1] == 1) file.refuse("this is glTF 1; export it as glTF 2");
    std::size_t end = kHeaderBytes + header[3];
    if (std::uint32_t length = 0; end < header[2] && end + sizeof length <= bytes.size()) {
        std::memcpy(&length, bytes.data() + end, sizeof length);
        end += std::size_t{8} + length;
    }
    if (std::max<std::size_t>(end, header[2]) > bytes.size()) file.refuse("the file is cut short");
    return bytes.substr(kHeaderBytes, header[3]);
}

bool is_supported(const std::string& extension) {
    return extension.starts_with("KHR_materials_") || extension == "KHR_mesh_quantization" ||
           extension == "KHR_texture_transform" || extension == "KHR_lights_punctual" ||
           extension == "EXT_mesh_gpu_instancing";
}

/// What tinygltf would word badly, or trust.
void check_document(const File& file, const Json& document) {
    const auto list = [&](const char* name) { return document.value(name, Json::array()); };
    const Json version = document.value("asset", Json::object()).value("version", Json());
    if (!version.is_string() || !version.get<std::string>().starts_with('2'))
        file.refuse("this is not glTF 2; export it as that");
    for (const Json& extension : list("extensionsRequired")) {
        if (!is_supported(extension))
            file.refuse("it requires the extension " + in_quotes(extension.get<std::string>()) +
                        ", which is not supported; export it without that");
    }
    std::vector<std::uint64_t> lengths;
    for (const Json& buffer : list("buffers")) {
        if (!lengths.empty() && buffer.value("uri", "").empty()) file.refuse("only buffer 0 may lack a uri");
        lengths.push_back(buffer.at("byteLength"));
        if (lengths.back() == 0) file.refuse("a buffer is empty");
    }
    for (const Json& view : list("bufferViews")) {
        const std::uint64_t length = item_at(file, lengths, view.at("buffer"), "buffer");
        const std::uint64_t offset = view.value("byteOffset", std::uint64_t{0});
        if (offset > length || view.at("byteLength").get<std::uint64_t>() > length - offset)
            file.refuse("a buffer view reaches past the end of its buffer");
    }
}

bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
    if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
    return true;
}

bool read_buffer(std::vector<unsigned char>* out, std::string* /*error*/, const std::string& name,
                 void* file) {
    const std::string bytes = static_cast<File*>(file)->read_neighbour(name);
    out->assign(bytes.begin(), bytes.end());
    return true;
}

}  // namespace

tinygltf::Model parse_gltf(File& file) {
    const bool binary = file.bytes().starts_with("glTF");
    const std::string_view json = binary ? json_of_binary(file) : file.bytes();
    if (json.starts_with("\xFF\xFE") || json.starts_with("\xFE\xFF"))
        file.refuse("this is UTF-16; save the file as UTF-8");
    LimitCheck limits(file);
    Json::sax_parse(json, &limits);

    tinygltf::TinyGLTF library;
    library.SetImageLoader(keep_image, nullptr);
    library.SetFsCallbacks({[](const std::string&, void*) { return true; },
                            [](const std::string& name, void*) { return name; }, read_buffer, nullptr,
                            &file});
    tinygltf::Model model;
    std::string error;
    std::string warning;
    const auto size = static_cast<unsigned>(file.bytes().size());
    bool loaded = false;
    try {
        check_document(file, Json::parse(json));
        const auto* bytes = reinterpret_cast<const unsigned char*>(file.bytes().data());
        loaded = binary ? library.LoadBinaryFromMemory(&model, &error, &warning, bytes, size)
                        : library.LoadASCIIFromString(&model, &error, &warning, json.data(), size, "");
    } catch (const Json::exception& fault) {
        error = fault.what();
        error.erase(0, error.find(' ') + 1);
    } catch (const std::out_of_range&) {
        error = "it has an empty image";
    }
    if (!loaded) file.refuse("the glTF is malformed: " + printable(error.substr(0, error.find('\n')), 160));
    for (tinygltf::Image& image : model.images) image.uri = tinygltf::dlib::urldecode(image.uri);
    return model;
}

}  // namespace backstep::model
