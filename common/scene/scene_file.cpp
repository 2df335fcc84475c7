#include <backstep/scene_file.hpp>

#include <filesystem>
#include <vector>

#include "model/model.hpp"
#include "scene/reader.hpp"
#include "toml/text.hpp"
#include "toml/wording.hpp"

namespace backstep {

SceneFile parse_scene(std::string_view text, const std::string& file, int tick_rate,
                      const SceneFormat& format) {
    return scene::read_scene(text, file, tick_rate, format, scene::Origin::text);
}

SceneFile load_scene(const std::string& name_or_path, int tick_rate, const SceneFormat& format) {
    const std::string name = lower_case(name_or_path);
    std::vector<std::string_view> names;
    for (const BuiltInScene& scene : format.built_in) {
        if (scene.name == name)
            return scene::read_scene(scene.text, name_or_path, tick_rate, format, scene::Origin::built_in);
        names.push_back(scene.name);
    }
    if (std::error_code error; !std::filesystem::exists(name_or_path, error) && !error && !names.empty()) {
        refuse_file(name_or_path, "no such file, and not one of the built-in scenes " + alternatives(names));
    }
    if (model::is_model_path(name))
        return scene::read_scene("", name_or_path, tick_rate, format, scene::Origin::model);
    if (name.ends_with(".blend") || name.ends_with(".fbx"))
        refuse_file(name_or_path, "export it as glTF 2 (.glb)");
    return parse_scene(read_text_file(name_or_path, "scene"), name_or_path, tick_rate, format);
}

MeshDef load_model(const std::string& path) {
    model::File file = model::File::open(path);
    return model::read_model(file).mesh;
}

Table<SceneLook> SceneFile::look_table() const {
    Table<SceneLook> table;
    for (physics::BodyId id = 0; id < looks.size(); ++id) table.put({id, looks[id]});
    return table;
}

Table<SceneName> SceneFile::name_table() const {
    Table<SceneName> table;
    for (physics::BodyId id = 0; id < names.size(); ++id) {
        SceneName entry{id};
        std::copy_n(names[id].begin(), std::min(names[id].size(), kMaxBodyNameBytes), entry.letters.begin());
        if (!names[id].empty()) table.put(entry);
    }
    return table;
}

std::string name_in(const Table<SceneName>& names, physics::BodyId id) {
    const SceneName* entry = names.find(id);
    if (entry == nullptr) return {};
    // The table may have come over the network.
    const std::string name(entry->letters.begin(), std::ranges::find(entry->letters, 0));
    return find_body_name_problem(name) == nullptr ? name : "";
}

void apply_looks(const Table<SceneLook>& looks, SceneView& view) {
    for (BodyView& body : view.bodies) {
        if (const SceneLook* entry = looks.find(body.id)) entry->look.apply_to(body);
    }
}

const char* find_body_name_problem(std::string_view name) {
    constexpr std::string_view kDigits = "0123456789";
    if (name.empty() || name.size() > kMaxBodyNameBytes) return "must have from 1 to 100 bytes";
    if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; })) {
        return "must have no control characters";
    }
    if (name.find_first_not_of(kDigits) == std::string_view::npos) {
        return "must not be a number, which in a trace means a body without a name";
    }
    bool reserved = name == "match" || name == "physics";
    for (const std::string_view noun : {"body ", "player ", "joint "}) {
        reserved = reserved || (name.starts_with(noun) && name.find_first_of(kDigits) == noun.size());
    }
    return reserved ? "is what desync reports call something else; choose another" : nullptr;
}

}  // namespace backstep
